"""Tidy a CFG: drop needless arguments, jump past empty blocks, and join blocks that always follow
one another. Part of `canonicalize`."""

from __future__ import annotations

from mlirpy.dialects import cf
from mlirpy.ir import Block, Operation, Region, Value, merge_blocks
from mlirpy.passes.dead_code import erase_unreachable_blocks
from mlirpy.passes.structure import mend_structure
from mlirpy.rewrite.replacing import may_stand_for


def clean_up_blocks(root: Operation) -> bool:
    """Returns whether anything changed."""
    changed = erase_unreachable_blocks(root)
    for region in [r for op in root.walk() for r in op.regions if r.block_count > 1]:
        if _clean_up(region):
            mend_structure(region)
            changed = True
    return changed


def _clean_up(region: Region) -> bool:
    changed = False
    for block in region:
        changed |= _replace_uniform_arguments(block)
        while _absorb_successor(block):
            changed = True
    for block in region:
        changed |= _bypass(block)
    return changed


def _replace_uniform_arguments(block: Block) -> bool:
    """An argument that gets one value on every edge, or else itself, is that value."""
    edges = block.incoming_edges if block.arguments else []
    if not edges or not all(edge.passes_operands for edge in edges):
        return False
    changed = False
    for argument in reversed(block.arguments):
        passed: set[Value] = {edge.arguments[argument.index] for edge in edges} - {argument}
        if len(passed) == 1 and may_stand_for(only := passed.pop(), argument):
            argument.replace_all_uses_with(only)
            block.erase_argument(argument.index)
            changed = True
    return changed


def _absorb_successor(block: Block) -> bool:
    jump = block.last_op
    if not isinstance(jump, cf.Br) or (target := jump.dest.block) is block:
        return False
    if not target.has_one_edge_in:
        return False
    if not all(map(may_stand_for, jump.dest.arguments, target.arguments)):
        return False
    merge_blocks(block, target)
    return True


def _bypass(block: Block) -> bool:
    """Lead the edges into a block that only jumps straight to where it jumps."""
    jump = block.first_op
    if not isinstance(jump, cf.Br) or jump.attributes or block.is_entry:
        return False
    target = jump.dest.block
    if isinstance(target.first_op, cf.Br):  # Its turn comes first; a ring of them must not spin.
        return False
    if any(user is not jump for argument in block.arguments for user in argument.users):
        return False
    edges = [edge for edge in block.incoming_edges if edge.passes_operands]
    for edge in edges:
        given: dict[Value, Value] = dict(zip(block.arguments, edge.arguments, strict=True))
        edge.redirect(target, [given.get(value, value) for value in jump.dest.arguments])
    return bool(edges)
