"""Which ops are worth another look after a change?"""

from __future__ import annotations

from collections.abc import Sequence

from mlirpy.ir import Block, Operation, Value


def users_of(op: Operation) -> list[Operation]:
    return [user for result in op.results for user in result.users]


def and_their_users(ops: Sequence[Operation | None]) -> list[Operation | None]:
    """A pattern often looks one op up, so a change of operands concerns the next op down too."""
    return [user for op in ops if op for user in users_of(op)] + [*ops]


def left_behind(op: Operation) -> list[Operation | None]:
    """What may be simpler once the op has gone: its sources, and a branch that is then alone."""
    ops = list(map(source_of, op.outside_values() if op.regions else op.operands))
    if op.previous_op is None and (following := op.next_op) and following.successors:
        ops.append(following)
    return ops


def source_of(value: Value) -> Operation | None:
    """The op that defines the value; for an argument near its last use, a branch that passes it."""
    owner = value.owner
    if isinstance(owner, Operation):
        return owner
    return branch_into(owner) if value.has_at_most_one_user else None


def branch_into(block: Block) -> Operation | None:
    return next(iter(block._branches), None)
