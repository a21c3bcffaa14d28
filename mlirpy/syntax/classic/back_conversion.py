"""From modern IR to classic IR, where the classic language can say the same.

Here ops are replaced or refused. Types and attributes are refused by the printer.
"""

from __future__ import annotations

from typing import TypeVar

from mlirpy.dialects import affine, classic, memref
from mlirpy.dialects.builtin import Module
from mlirpy.dialects.classic.building import GENERIC_WORDS
from mlirpy.dialects.classic.words import OTHER_SPELLINGS, word_of
from mlirpy.dialects.shapes.queries import AnyDim
from mlirpy.ir.affine_exprs import Variable
from mlirpy.ir.builder import Builder
from mlirpy.ir.functions import FunctionLike
from mlirpy.ir.operation import Operation
from mlirpy.ir.values import Value
from mlirpy.syntax.classic.printer import refusal

Op = TypeVar("Op", bound=Operation)


def to_classic(root: Op, keeps_locations: bool) -> Op:
    """A classic copy of a module or function. It may yet break a classic rule: verify it."""
    copy = root.clone()
    if keeps_locations:
        for op in copy.walk():
            arguments = (a for region in op.regions for block in region for a in block.arguments)
            if op.debug_location or any(argument.debug_location for argument in arguments):
                raise refusal("`loc(...)`", op)
    for function in [f for f in copy.walk(FunctionLike) if not f.is_classic]:
        for op in list(function.descendants()):
            if not op.is_erased:
                _convert(op)
        function.classic_kind = function.kind
    if isinstance(copy, Module):
        copy.is_classic = copy.is_implicit = True
    return copy


def _convert(op: Operation) -> None:
    match op:
        case AnyDim() if op.axis is not None:
            axis = op.operands[1].defining_op
            _replace(op, classic.Dim(op.source, op.axis))
            if axis and axis.is_trivially_dead and not axis.attributes:
                axis.erase()
        case affine.Load():
            _replace(op, memref.Load(op.memref, _subscripts(op)))
        case affine.Store():
            _replace(op, memref.Store(op.value, op.memref, _subscripts(op)))
        case _ if op.is_registered:
            # In generic form it would be read back as an op that means nothing.
            if not (word_of(op) or isinstance(op, affine.Yield)):
                raise refusal(f"`{op.op_name}`", op)
        case _ if op.properties:
            raise refusal("the properties `<{...}>` of an op", op)
        case _ if op.op_name in (*GENERIC_WORDS, *OTHER_SPELLINGS, "br", "cond_br"):
            raise refusal(f"an unknown op that is called `{op.op_name}`", op)


def _replace(old: Operation, new: Operation) -> None:
    new.attributes = old.attributes.copy()
    old.replace_with(new)


def _subscripts(access: affine.Load | affine.Store) -> list[Value]:
    """Each subscript as a value: an operand itself, or an `affine_apply` of the operands."""
    builder, (dims, symbols) = Builder.before(access, access.location), access.map.split(access.indices)
    return [
        (symbols if expr.is_symbolic else dims)[expr.position]
        if isinstance(expr, Variable)
        else builder.value(affine.Apply(access.map.with_results([expr]), access.indices))
        for expr in access.map.results
    ]
