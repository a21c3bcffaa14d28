"""Folding: find, without building anything but constants, values that equal an op's results."""

from __future__ import annotations

from collections.abc import Sequence

from mlirpy.ir import Attribute, ConstantLike, Operation, Value, constant_of, erase_ops
from mlirpy.rewrite.constants import ConstantPool
from mlirpy.runtime import evaluate_constants


def fold(op: Operation) -> Sequence[Value | Attribute] | None:
    """Evaluate the op if all its operands are constant; failing that, ask its own `fold`."""
    for operand in op.operands:
        if not isinstance(operand.owner, ConstantLike):
            break
    else:
        if computed := evaluate_constants(op, [constant_of(operand) for operand in op.operands]):
            return computed
    found = op.fold()
    return [found] if isinstance(found, (Value, Attribute)) else found


def folded_values(op: Operation, constants: ConstantPool) -> list[Value] | None:
    found = fold(op)
    if found is None:
        return None
    values: list[Value] = []
    for result, item in zip(op.results, found, strict=True):
        if isinstance(item, Attribute):
            if (constant := constants.get(item, result.type, op)) is None:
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
