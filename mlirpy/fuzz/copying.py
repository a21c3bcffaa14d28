"""The copy of a module on which transformations work."""

from __future__ import annotations

from mlirpy.dialects.builtin import Module
from mlirpy.syntax.classic.conversion import to_modern
from mlirpy.verifier import verify


def modern_copy(module: Module) -> Module:
    """A verified copy. A classic module is converted, as it could not print most variants."""
    if not isinstance(module, Module):
        raise TypeError(f"expected a module, found `{type(module).__name__}`; parse it first")
    verify(module)
    return to_modern(module)
