"""The stock passes. Each is a function of a module, and has a name for pipelines."""

from mlirpy.passes.canonicalization import canonicalize
from mlirpy.passes.checks import verify_decorations, verify_structure
from mlirpy.passes.constant_propagation import sccp
from mlirpy.passes.dead_code import dce
from mlirpy.passes.dead_symbols import symbol_dce
from mlirpy.passes.demotion import reg2mem
from mlirpy.passes.hoisting import loop_invariant_code_motion
from mlirpy.passes.inlining import inline
from mlirpy.passes.loop_bounds import affine_check_bounds
from mlirpy.passes.loop_transforms import (
    affine_loop_distribute,
    affine_loop_fusion,
    affine_loop_interchange,
    affine_loop_skew,
    affine_loop_tile,
    affine_loop_unroll,
    affine_loop_unroll_jam,
    affine_parallelize,
)
from mlirpy.passes.lowering import convert_scf_to_cf, convert_to_cfg, lower_affine
from mlirpy.passes.promotion import mem2reg
from mlirpy.passes.returns import merge_returns
from mlirpy.passes.scalar_replacement import sroa
from mlirpy.passes.store_forwarding import forward_stores
from mlirpy.passes.value_numbering import cse

__all__ = [
    "affine_check_bounds",
    "affine_loop_distribute",
    "affine_loop_fusion",
    "affine_loop_interchange",
    "affine_loop_skew",
    "affine_loop_tile",
    "affine_loop_unroll",
    "affine_loop_unroll_jam",
    "affine_parallelize",
    "canonicalize",
    "convert_scf_to_cf",
    "convert_to_cfg",
    "cse",
    "dce",
    "forward_stores",
    "inline",
    "loop_invariant_code_motion",
    "lower_affine",
    "mem2reg",
    "merge_returns",
    "reg2mem",
    "sccp",
    "sroa",
    "symbol_dce",
    "verify_decorations",
    "verify_structure",
]
