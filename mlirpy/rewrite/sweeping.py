"""Clearing up after a rewrite: what only the erased ops used goes with them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from mlirpy.ir import Operation


def erase_with_producers(ops: Iterable[Operation]) -> list[Operation]:
    """Erase those of the ops that are trivially dead, and whatever that leaves so.

    Returns the ops that have lost a user and stay.
    """
    pending, spared = list(ops), []
    while pending:
        op = pending.pop()
        if op.is_erased:
            continue
        if op.is_trivially_dead:
            pending += op.outside_producers()
            op.erase()
        else:
            spared.append(op)
    return [op for op in spared if not op.is_erased]


def erase_unused(ops: Sequence[Operation]) -> list[Operation]:
    """Erase the dead ones among ops without regions, users first. Returns the ops that stay."""
    kept = []
    for op in reversed(ops):
        if not op.regions and op.is_trivially_dead:
            op.erase()
        else:
            kept.append(op)
    return kept[::-1]
