"""From IR to text."""

from __future__ import annotations

from mlirpy.ir.operation import Operation
from mlirpy.syntax.printing.modern import ModernPrinter


def display(op: Operation) -> str:
    """What `str(op)` shows: the op in the syntax that it was read in."""
    return ModernPrinter(op).print()
