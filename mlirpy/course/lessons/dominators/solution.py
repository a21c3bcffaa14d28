"""A solution to lesson 5."""

from mlirpy import ir

BlockSets = dict[ir.Block, set[ir.Block]]


def dominator_sets(region: ir.Region) -> BlockSets:
    entry, *others = region
    dom = {entry: {entry}} | {block: set(region) for block in others}
    has_changed = True
    while has_changed:
        has_changed = False
        for block in others:
            new = {block} | set.intersection(*(dom[p] for p in block.predecessors))
            if new != dom[block]:
                dom[block], has_changed = new, True
    return dom


def immediate_dominators(dom: BlockSets) -> dict[ir.Block, ir.Block]:
    # They form a chain, so the nearest is the one that has most dominators itself.
    return {
        block: max(above - {block}, key=lambda other: len(dom[other]))
        for block, above in dom.items()
        if not block.is_entry
    }


def frontiers(dom: BlockSets) -> BlockSets:
    found: BlockSets = {block: set() for block in dom}
    for join in dom:
        strictly_above = dom[join] - {join}
        for predecessor in join.predecessors:
            for block in dom[predecessor] - strictly_above:
                found[block].add(join)
    return found
