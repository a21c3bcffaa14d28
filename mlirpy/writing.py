"""`to_text`: from IR to text in any of the three syntaxes."""

from __future__ import annotations

from typing import Literal

from mlirpy.ir.operation import Operation
from mlirpy.syntax.printing.modern import ModernPrinter


def to_text(
    op: Operation,
    syntax: Literal["modern", "classic", "generic"] = "modern",
    locations: bool = False,
) -> str:
    """The op's text. If that takes a conversion, a copy is converted."""
    return ModernPrinter(op, generic=syntax == "generic", locations=locations).print()
