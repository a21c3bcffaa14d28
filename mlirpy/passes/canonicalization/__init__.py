"""`canonicalize`: local rewrites, block clean-up and dead code elimination, until none helps."""

from __future__ import annotations

from itertools import count

from mlirpy.ir import Operation
from mlirpy.passes.canonicalization import algebra, branches, maps, regions
from mlirpy.passes.canonicalization.blocks import clean_up_blocks
from mlirpy.passes.dead_code import dce
from mlirpy.passes.structure import mend_structure
from mlirpy.rewrite import apply_patterns, register_pass

PATTERNS = (*algebra.PATTERNS, *branches.PATTERNS, *maps.PATTERNS, *regions.PATTERNS)


@register_pass("canonicalize")
def canonicalize(root: Operation, *, max_iterations: int = 10) -> None:
    """Fold constants, apply identities, compose affine and tidy branches and blocks.

    Each iteration sweeps the ops once, then the blocks. A negative `max-iterations` sets no limit.
    Floats get only the identities that hold for NaN and for signed zero.
    """
    for _ in range(max_iterations) if max_iterations >= 0 else count():
        changed = apply_patterns(root, PATTERNS, max_iterations=1)
        changed |= clean_up_blocks(root)
        changed |= dce(root)
        if not changed:
            break
    for op in root.walk():
        for region in op.regions:
            mend_structure(region)
