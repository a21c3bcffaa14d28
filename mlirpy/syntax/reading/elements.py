"""The actions for `dense`, `sparse`, `dense_resource` and `array`."""

from __future__ import annotations

from typing import Any, NamedTuple

from mlirpy.ir.attribute import Attribute, Type
from mlirpy.ir.elements import (
    DenseArrayAttr,
    DenseElementsAttr,
    DenseResourceAttr,
    DenseStringsAttr,
    SparseElementsAttr,
    pack_bits,
)
from mlirpy.ir.formats.draft import Token
from mlirpy.ir.shaped_types import RankedType, TensorType
from mlirpy.ir.types import ComplexType, FloatType, IntegerType, IntegralType, i64
from mlirpy.syntax.reading.attributes import AttributeReader
from mlirpy.syntax.reading.numbers import Number, bit_pattern


class Elements(NamedTuple):
    """A literal before its type is known: numbers, booleans or string tokens in row-major order."""

    shape: tuple[int, ...]
    items: list[Any]


class ElementsReader(AttributeReader):
    def one_element(self, item: Any) -> Elements:
        return Elements((), [item])

    def complex_element(self, real: Any, imaginary: Any) -> Elements:
        return Elements((), [real, imaginary])

    def nested_elements(self, rows: list[Elements] | None) -> Elements:
        if not rows:
            return Elements((0,), [])
        if any(row.shape != rows[0].shape for row in rows):
            raise ValueError("the rows of this literal differ in shape")
        return Elements((len(rows), *rows[0].shape), [item for row in rows for item in row.items])

    def dense_array(self, element: Type, items: list[Any] | None) -> Attribute:
        if (
            not isinstance(element, IntegerType | FloatType)
            or (element.width % 8
            and element.width != 1)
        ):
            raise ValueError(f"an array holds `i1` or whole bytes, not `{element}`")
        return DenseArrayAttr(element, _packed(items or [], element))

    def dense_elements(self, literal: Elements | None, type: Type) -> Any:
        shaped = _static(type)
        if literal is None and shaped.element_count:
            raise ValueError(f"`{type}` has {shaped.element_count} elements, but none are given")
        shape, items = literal or Elements((), [])
        if shape and shape != shaped.shape:
            raise ValueError(f"the literal has the shape {list(shape)}, but the type is `{type}`")
        element = shaped.element
        if not isinstance(element, IntegralType | FloatType | ComplexType):
            if any(isinstance(item, Number | bool) for item in items):
                raise ValueError(f"elements of type `{element}` are written as strings")
            return DenseStringsAttr(shaped, tuple(map(self.string, items)))
        if not shape and items and not isinstance(items[0], Number | bool):
            return DenseElementsAttr(shaped, _from_hex(self.string(items[0])))
        scalar = element.element if isinstance(element, ComplexType) else element
        return DenseElementsAttr(shaped, _packed(items, scalar))

    def sparse_elements(
        self, at: Elements | None, values: Elements | None, type: Type
    ) -> Attribute:
        shaped = _static(type)
        index_shape = (at.shape or (1, shaped.rank)) if at else (0, shaped.rank)
        value_shape = (values and values.shape) or index_shape[:1]
        indices = self.dense_elements(at, TensorType(index_shape, i64))
        stored = self.dense_elements(values, TensorType(value_shape, shaped.element))
        return SparseElementsAttr(shaped, indices, stored)

    def dense_resource(self, key: Token, type: Type) -> Attribute:
        return DenseResourceAttr(_static(type), self.key_text(key))


def _static(type: Type) -> RankedType:
    if not (isinstance(type, RankedType) and type.is_static):
        raise ValueError(f"elements need a type of static shape, not `{type}`")
    return type


def _packed(items: list[Any], element: Type) -> bytes:
    def pattern(item: Any) -> int:
        if isinstance(item, Number):
            return bit_pattern(item, element)
        if isinstance(item, bool) and isinstance(element, IntegerType) and element.width == 1:
            return item
        raise ValueError(f"expected numbers of type `{element}`")

    return pack_bits(element, list(map(pattern, items)))


def _from_hex(text: str) -> bytes:
    if not (text.startswith("0x") and text.isalnum()):
        raise ValueError("expected a string of hex digits that starts with `0x`")
    return bytes.fromhex(text[2:])
