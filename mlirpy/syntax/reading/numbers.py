"""From number literals to the values of a given type."""

from __future__ import annotations

from typing import NamedTuple

from mlirpy.ir.attribute import Type
from mlirpy.ir.types import FloatType, IndexType, IntegerType, IntegralType


class Number(NamedTuple):
    """A literal: the magnitude is a float exactly if it was written with a `.`."""

    magnitude: int | float
    is_negative: bool
    is_hex: bool

    def __str__(self) -> str:
        return "-" * self.is_negative + str(self.magnitude)


def bit_pattern(number: Number, type: Type) -> int:
    """Raises `ValueError` if the literal is not one of this type."""
    if isinstance(type, IntegralType):
        return _integer(number, type) & type.mask
    if not isinstance(type, FloatType):
        raise ValueError(f"a number cannot have the type `{type}`")
    magnitude = number.magnitude
    if isinstance(magnitude, float):
        return type.format.encode(-magnitude if number.is_negative else magnitude)
    if not number.is_hex:
        raise ValueError(f"`{number}` is an integer; as an `{type}` it is written `{number}.0`")
    if number.is_negative or magnitude >> type.width:
        raise ValueError(f"a float in hex is a pattern of {type.width} bits, with no sign")
    return magnitude


def _integer(number: Number, type: IntegralType) -> int:
    magnitude = number.magnitude
    if isinstance(magnitude, float):
        raise ValueError(f"`{number}` is a float, but the type is `{type}`")
    signedness = type.signedness if isinstance(type, IntegerType) else "signed"
    half = 1 << type.width >> 1
    if number.is_negative:
        fits = signedness != "unsigned" and 0 < magnitude <= half
    else:
        is_signed = signedness == "signed" or isinstance(type, IndexType)
        fits = magnitude < max(half, 1) if is_signed else magnitude <= type.mask
    if not fits:
        raise ValueError(f"`{number}` is out of range for `{type}`")
    return -magnitude if number.is_negative else magnitude
