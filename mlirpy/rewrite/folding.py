"""Folding: find, without building anything but constants, values that equal an op's results."""

from __future__ import annotations

from collections.abc import Sequence

from mlirpy.ir import (
    Attribute,
    ConstantLike,
    DeclarationError,
    FloatAttr,
    FloatType,
    IndexType,
    IntegerAttr,
    IntegerType,
    Operation,
    Value,
    constant_of,
    erase_ops,
)
from mlirpy.rewrite.constants import ConstantPool
from mlirpy.runtime.constants import evaluate_constants


def fold(op: Operation) -> Sequence[Value | Attribute] | None:
    """Evaluate the op if all its operands are constant; failing that, ask its own `fold`."""
    for operand in op.operands:
        if not isinstance(operand.owner, ConstantLike):
            break
    else:
        if computed := evaluate_constants(op, [constant_of(operand) for operand in op.operands]):
            return computed
    found = op.fold()
    if found is None:
        return None
    items = found if isinstance(found, Sequence) else [found]
    if len(items) != len(op.results) or not all(map(_can_be, items, op.results)):
        wanted = "None, or for each result a value of its type or an attribute"
        raise DeclarationError(type(op), f"`fold` must return {wanted}, not {found!r}")
    return items


def _can_be(item: object, result: Value) -> bool:
    return item.type is result.type if isinstance(item, Value) else isinstance(item, Attribute)


def _refuse_mistyped(item: Attribute, result: Value, op: Operation) -> None:
    """`IntegerAttr(0)` is an `i64`. Its author would wonder why an `i32` is never folded."""
    is_scalar = isinstance(result.type, IntegerType | IndexType | FloatType)
    if is_scalar and isinstance(item, IntegerAttr | FloatAttr) and item.type is not result.type:
        raise DeclarationError(type(op), f"`fold` gave `{item}` for a result of `{result.type}`")


def folded_values(op: Operation, constants: ConstantPool) -> list[Value] | None:
    found = fold(op)
    if found is None:
        return None
    values: list[Value] = []
    for result, item in zip(op.results, found, strict=True):
        if isinstance(item, Attribute):
            if (constant := constants.get(item, result.type, op)) is None:
                _refuse_mistyped(item, result, op)
                erase_ops(
                    v.owner for v in values if isinstance(v.owner, ConstantLike) and not v.is_used
                )
                return None
            values.append(constant.results[0])
        elif item.owner is op:  # In unreachable code an op may be its own operand.
            return None
        else:
            values.append(item)
    return values


def fold_in_bulk(ops: Sequence[Operation], constants: ConstantPool) -> bool:
    """Fold the ops that depend on constants alone, and build only the constants that others use.

    One op at a time, each step of a long calculation would be built, only to be erased again.
    """
    known: dict[Value, Attribute] = {}
    settled: dict[Operation, None] = {}
    for op in ops:
        if isinstance(op, ConstantLike):
            known[op.results[0]] = op.constant_value
        elif (operands := op.operands) and operands[0] in known and not op.attributes:
            results = evaluate_constants(op, [*map(known.get, operands)])
            if results:
                known.update(zip(op.results, results, strict=True))
                settled[op] = None
    for op in reversed(list(settled)):  # Users first: one that must stay needs its operands.
        for result in op.results:
            if all(map(settled.__contains__, result.users)):
                continue
            if (constant := constants.get(known[result], result.type, op)) is None:
                del settled[op]
                break
            constant.results[0].name = constant.results[0].name or result.name
            result.replace_all_uses_with(constant.results[0])
    erase_ops(settled)
    return bool(settled)
