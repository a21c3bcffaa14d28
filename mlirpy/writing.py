"""`to_text`: from IR to text in any of the three syntaxes."""

from __future__ import annotations

from typing import Any, Literal

from mlirpy.diagnostics import IRError
from mlirpy.diagnostics.warning import Warn, python_warning
from mlirpy.dialects.builtin import Module
from mlirpy.ir.errors import require
from mlirpy.ir.functions import FunctionLike
from mlirpy.ir.operation import Operation
from mlirpy.syntax.printing.base import Printer
from mlirpy.syntax.printing.modern import ModernPrinter
from mlirpy.verifier import verify
from mlirpy.verifier.traversal import diagnose

Target = Literal["modern", "classic", "generic"]


def to_text(op: Operation, syntax: Target = "modern", locations: bool = False) -> str:
    """The op's text. If that takes a conversion, a copy is converted.

    Raises `IRError` where the syntax cannot say the same.
    """
    require(op, Operation, "a module or another op")
    if syntax not in ("modern", "classic", "generic"):
        raise ValueError(f"`syntax` is 'modern', 'classic' or 'generic', not {syntax!r}")
    ops = _converted(op, syntax, locations, python_warning)
    return "\n".join(_printer(new, syntax, locations).print() for new in ops)


def printer_for(module: Module, syntax: Target, locations: bool, warn: Warn) -> Printer:
    """The printer whose text `to_text` would give."""
    (root,) = _converted(module, syntax, locations, warn)
    return _printer(root, syntax, locations)


def _printer(op: Operation, syntax: Target, locations: bool) -> Printer:
    if syntax != "classic":
        return ModernPrinter(op, generic=syntax == "generic", locations=locations)
    from mlirpy.syntax.classic.printer import ClassicPrinter  # Modern IR need not load it.

    return ClassicPrinter(op)


def _converted(op: Operation, syntax: Target, locations: bool, warn: Warn) -> list[Operation]:
    """The op itself, or what stands for it in a converted copy of its module or function."""
    root = op if isinstance(op, Module | FunctionLike) else op.function
    functions = root.functions if isinstance(root, Module) else []
    if root is None or all(part.is_classic == (syntax == "classic") for part in (root, *functions)):
        return [op]
    from mlirpy.syntax.classic.back_conversion import make_classic
    from mlirpy.syntax.classic.conversion import make_modern

    copies: dict[Any, Any] = {}
    copy = root.clone(copies)
    try:
        replaced = make_classic(copy, locations) if syntax == "classic" else make_modern(copy, warn)
    except (AttributeError, LookupError, TypeError, ValueError):
        verify(root)  # A conversion relies on each op having its parts.
        raise
    # A function that was copied alone has lost sight of those that it calls.
    errors = [error for error in diagnose(copy) if error.code != "undefined-function"]
    if errors and not diagnose(root):
        note = f"this is valid as it stands, but not once converted to the {syntax} syntax"
        raise IRError(*(error.note(note) for error in errors))
    return replaced.get(copies[op], [copies[op]])
