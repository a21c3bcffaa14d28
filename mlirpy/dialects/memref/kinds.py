"""What the operands and attributes of several `memref` ops must be."""

from __future__ import annotations

from mlirpy.dialects.shapes.rules import narrowed
from mlirpy.dialects.shapes.strides import has_identity_layout, strided_layout
from mlirpy.ir.constraints import Constraint
from mlirpy.ir.kinds import I64
from mlirpy.ir.shaped_types import MemRefType


def is_power_of_two(number: int) -> bool:
    return number > 0 and number.bit_count() == 1


ALIGNMENT = I64.where("a power of two of type `i64`", is_power_of_two)

Strided: Constraint[MemRefType] = narrowed(
    MemRefType, "whose layout is strided", lambda type: strided_layout(type) is not None
)
RowMajor: Constraint[MemRefType] = narrowed(MemRefType, "without a layout", has_identity_layout)
