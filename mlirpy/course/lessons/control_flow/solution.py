"""A solution to lesson 2."""

from mlirpy import ir
from mlirpy.dialects import cf


def reachable(region: ir.Region) -> set[ir.Block]:
    found = {region.entry}
    pending = [region.entry]
    while pending:
        for successor in pending.pop().successors:
            if successor not in found:
                found.add(successor)
                pending.append(successor)
    return found


def reverse_postorder(region: ir.Region) -> list[ir.Block]:
    seen: set[ir.Block] = set()
    finished: list[ir.Block] = []

    def visit(block: ir.Block) -> None:  # For a huge function, keep a stack instead of recursing.
        seen.add(block)
        for successor in block.successors:
            if successor not in seen:
                visit(successor)
        finished.append(block)

    visit(region.entry)
    return finished[::-1]


def split_critical_edges(module: ir.Operation) -> None:
    for branch in module.walk(ir.Branch):
        for edge in branch.edges:
            target = edge.block
            if len(branch.edges) > 1 and len(target.incoming_edges) > 1:
                assert target.region is not None
                middle = target.region.insert(ir.Block(), before=target)
                middle.append(cf.Br((target, edge.arguments)))
                edge.redirect(middle, [])
