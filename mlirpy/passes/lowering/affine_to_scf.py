"""Lower each op of `affine` to its counterpart in `scf` or `memref`, with its maps spelt out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import singledispatch

from mlirpy.decorations.moving import carry_over
from mlirpy.dialects import affine, classic, memref, scf
from mlirpy.ir import (
    Builder,
    FunctionLike,
    Operation,
    Region,
    Value,
    erase_ops,
    index,
    inline_block,
)
from mlirpy.ir.interfaces import AffineUser
from mlirpy.passes.lowering.affine_arithmetic import ClassicExpander, Expander
from mlirpy.rewrite.language import is_allowed_at

Lowered = Operation | Sequence[Value]


def lower_affine_ops(root: Operation) -> None:
    ops = list(root.descendants())
    staying = _needed_by(op for op in ops if isinstance(op, AffineUser) and not _can_go(op))
    for op in ops:
        if _has_lowering(op) and op not in staying:
            builder = Builder.before(op, op.location)
            new = _lowered(op, Expander(builder))
            if all(is_allowed_at(created, op) for created in builder.inserted):
                _replace(op, new, builder)
            else:
                erase_ops(builder.inserted)


def lower_classic_statements(function: FunctionLike) -> None:
    """The result is not classic until the `scf` ops have become branches."""
    for op in list(function.walk((affine.For, affine.If))):
        builder = Builder.before(op, op.location)
        _replace(op, _lowered(op, ClassicExpander(builder)), builder)


def _has_lowering(op: Operation) -> bool:
    return _lowered.dispatch(type(op)) is not _lowered.registry[object]


def _can_go(op: Operation) -> bool:
    function = op.function
    return _has_lowering(op) and not (function and function.is_classic)


def _needed_by(users: Iterable[Operation]) -> set[Operation]:
    """These ops, and all that makes their operands valid dims and symbols."""
    pending = list(users)
    needed: set[Operation] = set()
    while pending:
        if (op := pending.pop()) not in needed:
            needed.add(op)
            for value in (value for value in op.operands if value.type is index):
                owner = value.defining_op or (value.block and value.block.parent_op)
                pending += [owner] if owner else []
    return needed


def _replace(op: Operation, new: Lowered, builder: Builder) -> None:
    if isinstance(new, Operation):
        builder.insert(new).attributes |= op.attributes
    for old, value in zip(
        op.results, new.results if isinstance(new, Operation) else new, strict=True
    ):
        if value.owner in builder.inserted:
            carry_over(old, value)
    op.replace_with(new)


def _move_body(old: Region, new: Region) -> None:
    """Fill a new op's block, which has the same arguments, and make its yield one of `scf`."""
    block, end = new.entry, old.entry.last_op
    assert end is not None
    erase_ops(block.ops)
    for before, after in zip(old.arguments, block.arguments, strict=True):
        after.name = before.name
    inline_block(old.entry, block, None, block.arguments)
    stand_in = scf.Yield(end.operands)
    stand_in.attributes |= end.attributes
    end.replace_with(stand_in)


@singledispatch
def _lowered(op: Operation, expand: Expander) -> Lowered:
    """What takes the op's place: a detached op, or values."""
    raise NotImplementedError


@_lowered.register
def _(op: affine.For, expand: Expander) -> Lowered:
    lower = expand.greatest(op.lower_map, op.lower_operands)
    upper = expand.least(op.upper_map, op.upper_operands)
    loop = scf.For(lower, upper, expand.builder.constant(op.step, index), op.inits)
    _move_body(op.body, loop.body)
    return loop


@_lowered.register
def _(op: affine.If, expand: Expander) -> Lowered:
    condition = expand.holds(op.condition, op.map_operands)
    choice = scf.If(condition, [result.type for result in op.results], not op.else_region.is_empty)
    for old, new in zip(op.regions, choice.regions, strict=True):
        if not old.is_empty:
            _move_body(old, new)
    return choice


@_lowered.register(affine.Apply)
@_lowered.register(classic.MultiApply)
def _(op: affine.Apply | classic.MultiApply, expand: Expander) -> Lowered:
    return expand.results(op.map, op.operands)


@_lowered.register
def _(op: affine.Min, expand: Expander) -> Lowered:
    return [expand.least(op.map, op.operands)]


@_lowered.register
def _(op: affine.Max, expand: Expander) -> Lowered:
    return [expand.greatest(op.map, op.operands)]


@_lowered.register
def _(op: affine.Load, expand: Expander) -> Lowered:
    return memref.Load(op.memref, expand.results(op.map, op.indices))


@_lowered.register
def _(op: affine.Store, expand: Expander) -> Lowered:
    return memref.Store(op.value, op.memref, expand.results(op.map, op.indices))
