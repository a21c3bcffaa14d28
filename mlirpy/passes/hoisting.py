"""Loop-invariant code motion: compute once, before a loop, what is the same on every trip.

An op is invariant if its operands are defined outside the loop. It may be hoisted only if running
it early is harmless even when the loop would not have run it: a division may trap, and a load may
be out of bounds or read what the loop writes.
"""

from __future__ import annotations

from functools import cache

from mlirpy.analysis import dominators, natural_loops
from mlirpy.analysis.effects import EffectSummary
from mlirpy.ir import IsolatedFromAbove, Loop, Operation, Reads, Region, RegionBranch, Value
from mlirpy.ir.effects import Effect
from mlirpy.passes.clobbering import Addresses, changed_by, may_overlap, read_by
from mlirpy.rewrite import register_pass
from mlirpy.rewrite.affine_symbols import mend_symbols


@register_pass("loop-invariant-code-motion")
def loop_invariant_code_motion(root: Operation) -> None:
    """Hoist invariant ops out of loop ops and out of the natural loops of a CFG, innermost first.

    A division or a load leaves only a loop op that is sure to run, and a load only if the loop
    writes nothing that it may read.
    """
    effects = EffectSummary(root)
    for op in reversed([op for op in root.walk() if op.regions]):
        for region in op.regions:
            if region.block_count > 1:
                _hoist_from_natural_loops(region)
        if isinstance(op, Loop) and op is not root and not isinstance(op, IsolatedFromAbove):
            _hoist_from_loop_op(op, effects)
    mend_symbols(root)


def _hoist_from_loop_op(loop: Loop, effects: EffectSummary) -> None:
    def is_outside(value: Value) -> bool:
        return value.block is None or value.block.parent_op is not loop

    @cache
    def changed() -> Addresses:
        return changed_by(loop) if effects.changes_memory(loop) else ()

    # An unknown effect may be a check that stops the program before the op is reached.
    is_sure = loop.runs_at_least_once and Effect not in effects.kinds(loop)
    for op in [op for region in loop.regions for block in region for op in block]:
        if op.is_terminator or not all(map(is_outside, op.operands)):
            continue
        if _is_harmless(op, effects):
            can_leave = not op.regions or all(map(is_outside, op.outside_values()))
        else:
            is_reached = is_sure and op.block is loop.regions[0].entry
            can_leave = is_reached and not op.regions and effects.kinds(op) <= {Reads}
            can_leave = can_leave and not (op.effects and may_overlap(read_by(op), changed()))
        if can_leave:
            op.move_before(loop)


def _is_harmless(op: Operation, effects: EffectSummary) -> bool:
    if not op.regions:
        return op.is_speculatable
    return not effects.kinds(op) and all(
        inner.is_speculatable or (isinstance(inner, RegionBranch) and not isinstance(inner, Loop))
        for inner in op.walk()
    )


def _hoist_from_natural_loops(region: Region) -> None:
    """The header's immediate dominator serves as the preheader, so the CFG stays as it is."""
    tree = dominators(region)
    order = {block: number for number, block in enumerate(tree.nodes)}
    for loop in reversed(natural_loops(region)):
        preheader = tree.parent(loop.header)
        assert preheader and preheader.last_op
        inside = set(loop.blocks)
        for op in [op for block in sorted(loop.own_blocks, key=order.__getitem__) for op in block]:
            blocked = (v.block in inside or v.owner is preheader.last_op for v in op.operands)
            if op.is_speculatable and not op.is_terminator and not any(blocked):
                op.move_before(preheader.last_op)
