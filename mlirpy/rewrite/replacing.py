"""When one value takes another's place, no decoration may be lost."""

from __future__ import annotations

from collections.abc import Sequence

from mlirpy.decorations import DecorationManager
from mlirpy.decorations.entries import nearest_module
from mlirpy.decorations.moving import carry_over, stored_entries
from mlirpy.ir import Operation, Value


def may_stand_for(new: Value, old: Value) -> bool:
    """Whether an existing value has all the decorations of the one that it would replace."""
    if not stored_entries(old):
        return True
    holder = old.block and old.block.parent_op
    return bool(holder and DecorationManager(nearest_module(holder)).is_subset(old, new))


def hand_over(old: Operation, values: Sequence[Value], created: Sequence[Operation]) -> bool:
    """Prepare for these values to replace an op's results, or return False if they may not.

    A value of a newly created op gets the decorations; one that existed must have them already.
    """
    if not old.attributes:
        return True
    pairs = list(zip(old.results, values, strict=False))
    if not all(new.owner in created or may_stand_for(new, result) for result, new in pairs):
        return False
    for result, new in pairs:
        if new.owner in created:
            carry_over(result, new)
    # The op's own notes go to the one that gives all its results or, without results, to the last.
    heirs = [op for op in created if all(new.owner is op for new in values)]
    if heirs:
        carry_over(old, heirs[-1])
    return True
