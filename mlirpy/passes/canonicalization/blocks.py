"""Tidy a CFG: drop needless arguments, join blocks that always follow one another, and jump past
empty ones. Each is a pattern on a branch, so one change leads to the next within a sweep."""

from __future__ import annotations

from mlirpy.dialects import cf
from mlirpy.ir import BlockArgument, Branch, Operation, Value, erase_blocks, merge_blocks
from mlirpy.rewrite import pattern
from mlirpy.rewrite.patterns import Rewriter
from mlirpy.rewrite.replacing import may_stand_for


@pattern(Branch)
def replace_uniform_arguments(op: Branch, rewriter: Rewriter) -> Operation | None:
    """An argument that gets one value on every edge, or else itself, is that value. One that
    nothing uses goes."""
    changed = False
    for block in op.successors:
        for argument in reversed(block.arguments):
            if argument.is_used:
                only = _only_value_passed(argument)
                if only is None or not may_stand_for(only, argument):
                    continue
                rewriter.replace_uses(argument, only)
            edges = block.incoming_edges
            if all(edge.passes_operands for edge in edges):
                rewriter.revisit(edge.arguments[argument.index].defining_op for edge in edges)
                rewriter.revisit(edge.op for edge in edges)
                block.erase_argument(argument.index)
                changed = True
    return op if changed else None


@pattern(cf.Br)
def absorb_successor(jump: cf.Br, rewriter: Rewriter) -> Operation | None:
    """br ^a; ^a: X  ->  X, if nothing else leads to ^a."""
    block, (target,) = jump.block, jump.successors
    if block is None or target is block or target.arguments or not target.has_one_edge_in:
        return None
    rewriter.revisit([target.last_op])
    merge_blocks(block, target)
    return jump


@pattern(cf.Br)
def bypass_empty_block(jump: cf.Br, rewriter: Rewriter) -> Operation | None:
    """Lead the edges into a block that only jumps straight to where it jumps."""
    block, (target,) = jump.block, jump.successors
    if block is None or block.first_op is not jump or block.is_entry or jump.attributes:
        return None
    if isinstance(target.first_op, cf.Br):  # Its turn comes first; a ring of them must not spin.
        return None
    if any(user is not jump for argument in block.arguments for user in argument.users):
        return None
    edges = block.incoming_edges
    if not edges or not all(edge.passes_operands for edge in edges):
        return None
    for edge in edges:
        given: dict[Value, Value] = dict(zip(block.arguments, edge.arguments, strict=True))
        edge.redirect(target, [given.get(value, value) for value in jump.operands])
    rewriter.revisit(edge.op for edge in edges)
    erase_blocks([block])
    return jump


def _only_value_passed(argument: BlockArgument) -> Value | None:
    only = None
    for edge in argument.owner.each_incoming_edge():  # Lazily: a block may have very many.
        if not edge.passes_operands:
            return None
        value = edge.op.operands[edge.first_operand + argument.index]
        if value is not argument:
            if only is not None and only is not value:
                return None
            only = value
    return only


PATTERNS = (replace_uniform_arguments, absorb_successor, bypass_empty_block)
