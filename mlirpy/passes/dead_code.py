"""Dead code elimination, by mark and sweep.

Assume that everything is dead, then mark what has an effect and all that it needs. Unlike erasing
unused ops one by one, this also finds cycles: a counter that only feeds itself round a loop.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlirpy.graphs import postorder
from mlirpy.ir import (
    Allocates,
    BlockArgument,
    Operation,
    OpResult,
    Reads,
    RegionBranch,
    Use,
    Value,
    erase_blocks,
    erase_ops,
)
from mlirpy.passes.structure import mend_structure
from mlirpy.rewrite import register_pass


@register_pass("dce")
def dce(root: Operation) -> bool:
    """Erase what cannot affect the result: ops, unreachable blocks, block arguments, loop values.

    A branch stays even if nothing depends on it, and a function keeps its signature. A store is
    always kept; `forward-stores` removes those that nothing reads.
    """
    lost_blocks = erase_unreachable_blocks(root)
    return _Marker(root).sweep() or lost_blocks


def erase_unreachable_blocks(root: Operation) -> bool:
    changed = False
    for region in (r for op in root.walk() for r in op.regions if r.block_count > 1):
        reachable = set(postorder(region.entry, lambda block: block.successors))
        if len(reachable) < region.block_count:
            erase_blocks(block for block in region if block not in reachable)
            mend_structure(region)
            changed = True
    return changed


def links(op: Operation) -> Iterator[tuple[Use, Value]]:
    """The operands that an op and its terminators merely pass on, each with a receiver."""
    if isinstance(op, RegionBranch):
        for transfer in op.transfers():
            yield from transfer.links()
    for block in (block for region in op.regions for block in region if block.arguments):
        edges = block.incoming_edges
        if all(edge.passes_operands for edge in edges):
            for edge in edges:
                for argument in block.arguments:
                    yield Use(edge.op, edge.first_operand + argument.index), argument


class _Marker:
    """An operand that is passed on is live exactly when a value that gets it is."""

    def __init__(self, root: Operation) -> None:
        self._ops = list(root.walk())
        self._receivers: dict[Use, list[Value]] = {}
        self._senders: dict[Value, list[Use]] = {}
        for use, receiver in (link for op in self._ops if op.regions for link in links(op)):
            self._receivers.setdefault(use, []).append(receiver)
            self._senders.setdefault(receiver, []).append(use)
        self._live: set[Operation | Value] = set()
        self._mark([root, *root.results, *filter(_has_own_effect, self._ops)])

    def _mark(self, pending: list[Operation | Value]) -> None:
        while pending:
            item = pending.pop()
            if item not in self._live:
                self._live.add(item)
                pending += (
                    self._needed_by_op(item) if isinstance(item, Operation) else self._needed(item)
                )

    def _needed_by_op(self, op: Operation) -> Iterator[Operation | Value]:
        yield from (use.value for use in op.uses if use not in self._receivers)
        yield from (end for region in op.regions for b in region if (end := b.terminator))
        if op is not self._ops[0] and op.parent_op:
            yield op.parent_op

    def _needed(self, value: Value) -> Iterator[Operation | Value]:
        if value.defining_op:
            yield value.defining_op
        for use in self._senders.get(value, ()):
            yield use.value
            yield from self._receivers[use]  # A yield feeds the next trip and the result alike.

    def sweep(self) -> bool:
        live = self._live
        uses = [u for u, to in self._receivers.items() if u.op in live and to[0] not in live]
        for use in sorted(uses, key=lambda use: -use.index):
            use.op.erase_operand(use.index)
        ops = [op for op in self._ops if op not in live and op.parent_op in live]
        erase_ops(ops)
        for value in self._senders:
            if value not in live and not value.is_erased:
                if isinstance(value, BlockArgument):
                    value.owner.erase_argument(value.index)
                elif isinstance(value, OpResult):
                    value.owner.erase_result(value.index)
        return bool(uses or ops)


def _has_own_effect(op: Operation) -> bool:
    return op.effects is None or not all(isinstance(e, Reads | Allocates) for e in op.effects)
