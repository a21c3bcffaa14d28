"""Checks that the core verifier leaves out, as passes. They change nothing."""

from __future__ import annotations

from mlirpy.decorations import DecorationManager
from mlirpy.decorations.entries import nearest_module
from mlirpy.ir import Operation
from mlirpy.rewrite import register_pass


@register_pass("verify-structure")
def verify_structure(root: Operation) -> None:
    """Check the declared selections and loops of each CFG against the ten rules."""
    from mlirpy import flow

    flow.verify_structure(root)


@register_pass("verify-decorations")
def verify_decorations(root: Operation) -> None:
    """Check that the stored decorations of the module are well formed."""
    DecorationManager(nearest_module(root)).verify()
