"""The `affine` dialect: loops, conditions and memory accesses that can be analysed exactly.

Their operands must be valid dims and symbols; `mlirpy.is_valid_dim` says why one is or is not.
"""

from mlirpy.dialects.affine.conditionals import If
from mlirpy.dialects.affine.dma import DmaStart, DmaWait
from mlirpy.dialects.affine.linearization import DelinearizeIndex, LinearizeIndex
from mlirpy.dialects.affine.loops import For
from mlirpy.dialects.affine.maps import Apply, Max, Min
from mlirpy.dialects.affine.memory import Load, Prefetch, Store
from mlirpy.dialects.affine.parallel import Parallel
from mlirpy.dialects.affine.regions import Yield
from mlirpy.dialects.affine.vectors import VectorLoad, VectorStore

__all__ = [
    "Apply",
    "DelinearizeIndex",
    "DmaStart",
    "DmaWait",
    "For",
    "If",
    "LinearizeIndex",
    "Load",
    "Max",
    "Min",
    "Parallel",
    "Prefetch",
    "Store",
    "VectorLoad",
    "VectorStore",
    "Yield",
]
