"""A solution to lesson 4."""

from mlirpy import ir
from mlirpy.analysis import Dataflow, Step

Stores = frozenset[ir.StoreLike]


def live_in(region: ir.Region) -> dict[ir.Block, set[ir.Value]]:
    facts: dict[ir.Block, set[ir.Value]] = {block: set() for block in region}
    worklist = list(region)
    while worklist:
        block = worklist.pop()
        live = {value for successor in block.successors for value in facts[successor]}
        for op in reversed(block.ops):
            live.difference_update(op.results)
            live.update(op.operands)
        live.difference_update(block.arguments)
        if live != facts[block]:
            facts[block] = live
            worklist += block.predecessors  # Only their facts were computed from this one.
    return facts


class ReachingStores(Dataflow[Stores]):
    direction = "forward"

    def start(self) -> Stores:
        return frozenset()

    def merge(self, left: Stores, right: Stores) -> Stores:
        return left | right

    def transfer(self, step: Step, fact: Stores) -> Stores:
        if not isinstance(step.op, ir.StoreLike):
            return fact
        survivors = [store for store in fact if store.memref is not step.op.memref]
        return frozenset([*survivors, step.op])
