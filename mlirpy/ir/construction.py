"""The constructor that every op class gets from its fields."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from mlirpy.ir.attribute import Attribute, Type
from mlirpy.ir.blocks import Block, Region
from mlirpy.ir.errors import EditError, require, require_each
from mlirpy.ir.fields import Field, RegionField, ResultField
from mlirpy.ir.values import Value, require_usable

if TYPE_CHECKING:
    from mlirpy.ir.operation import Operation


def initialize(op: Operation, positional: tuple[Any, ...], named: dict[str, Any]) -> None:
    """An edge is given as a block, or as a block and its arguments. A region left out is empty."""
    if not op.op_name:
        raise TypeError(f"`{type(op).__name__}` is a family of ops; only one with a name is built")
    schema = op.schema
    given = _bind(op, positional, named)
    properties: dict[str, Attribute] = {}
    for attr in schema.attrs.values():
        attr.store(properties, given.get(attr.name))
    groups = [_as_tuple(field, given.get(field.name)) for field in schema.operands]
    edges = [
        _edge(e) for field in schema.successors for e in _as_tuple(field, given.get(field.name))
    ]
    groups += [arguments for _, arguments in edges]
    operands = tuple(value for group in groups for value in group)
    for value in operands:
        require_usable(value)
    regions = tuple(
        region
        for field in schema.regions
        for region in _as_tuple(field, given.get(field.name)) or [Region()] * (field.arity == "one")
    )
    if regions:
        require_free(regions, op.op_name)
    types: dict[str, Any] = {f.name: given[f.name] for f in schema.results if f.name in given}
    for field, group in zip(schema.operands, groups, strict=False):
        types[field.name] = group[0].type if field.arity == "one" else [v.type for v in group]
    schema.infer(schema.inferences(types), types, properties)
    result_types = [type for field in schema.results for type in _result_types(op, field, types)]
    segments = tuple(map(len, groups)) if schema.has_segments else ()
    successors = tuple(block for block, _ in edges)
    op._fill(operands, result_types, properties, None, regions, successors, segments)


def require_free(given: Iterable[Region], op_name: str) -> tuple[Region, ...]:
    regions = require_each(given, Region, "regions")
    if len(set(regions)) < len(regions) or any(region.parent_op for region in regions):
        raise EditError(f"`{op_name}` takes regions that belong to no other op, each once")
    return regions


def _bind(op: Operation, positional: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
    fields = op.schema.fields
    ordered = [f for f in fields.values() if not isinstance(f, ResultField)]
    ordered.sort(key=lambda field: field.is_optional and field.arity == "one")  # Options go last.
    given = {field.name: value for field, value in zip(ordered, positional, strict=False)}
    required = [f.name for f in ordered if not f.is_optional and not isinstance(f, RegionField)]
    wrong = [name for name in named if name not in fields or name in given]
    given |= named
    missing = [name for name in required if given.get(name) is None]
    if wrong or missing or len(positional) > len(ordered):
        problem = f"cannot take `{wrong[0]}`" if wrong else "got too many arguments"
        problem = f"needs `{missing[0]}`" if missing and not wrong else problem
        names = ", ".join(field.name for field in (*ordered, *op.schema.results))
        hint = "; an edge is given as `(block, [values])`" if op.schema.successors else ""
        raise TypeError(f"`{op.op_name}` {problem}; its fields are: {names}{hint}")
    return given


def _as_tuple(field: Field, value: Any) -> tuple[Any, ...]:
    if field.arity == "many" and value is not None and not isinstance(value, Value | Type):
        return require_each(value, object, f"items for `{field.name}`")
    return () if value is None else (value,)


def _edge(edge: Any) -> tuple[Block, tuple[Value, ...]]:
    edge = (edge.block, edge.arguments) if hasattr(edge, "redirect") else edge
    block, arguments = edge if isinstance(edge, tuple | list) and len(edge) == 2 else (edge, ())
    require(block, Block, "a block, or a pair of a block and its arguments")
    if block.is_erased:
        raise EditError(f"cannot branch to `{block}`: it has been erased", block.location)
    return block, require_each(arguments, Value, "values")


def _result_types(op: Operation, field: ResultField, types: dict[str, Any]) -> tuple[Type, ...]:
    found = _as_tuple(field, types.get(field.name))
    if not all(isinstance(type, Type) for type in found) or not (found or field.is_optional):
        raise TypeError(f"`{op.op_name}` needs the type of its result: pass `{field.name}=...`")
    return found
