"""The little that we know of ops of MLIR's other dialects, which we read only in generic form.

Our own ops stand inside these once a program is partly lowered, and whether they are valid there
depends on these traits. Any other unknown op has none, as in MLIR.
"""

from __future__ import annotations

from mlirpy.ir.operation import Operation
from mlirpy.ir.traits import AffineScope

_FUNCTIONS = {"gpu.func", "llvm.func", "shape.func", "wasmssa.func"}
_AFFINE_SCOPES = {*_FUNCTIONS, "gpu.launch", "shape.function_library", "wasmssa.global"}

ALLOCATION_SCOPES = {
    *_FUNCTIONS,
    *("acc.firstprivate.recipe", "acc.private.recipe", "acc.reduction.recipe"),
    *("acc.kernels", "acc.loop", "acc.parallel", "acc.serial", "async.execute", "gpu.launch"),
    *("omp.parallel", "omp.task", "omp.taskgroup", "omp.taskloop"),
    *("emitc.class", "emitc.func", "spirv.ARM.Graph", "spirv.func", "wasmssa.global"),
}
SYMBOL_TABLES = {
    "emitc.class",
    "emitc.file",
    "gpu.module",
    "shape.function_library",
    "spirv.module",
}


def is_affine_scope(op: Operation | None) -> bool:
    return op is not None and (isinstance(op, AffineScope) or op.op_name in _AFFINE_SCOPES)
