"""The `affine` dialect: loops, conditions and memory accesses that can be analysed exactly.

Their operands must be valid dims and symbols; `mlirpy.is_valid_dim` says why one is or is not.
"""

from mlirpy.dialects.affine.conditionals import If
from mlirpy.dialects.affine.loops import For
from mlirpy.dialects.affine.maps import Apply, Max, Min
from mlirpy.dialects.affine.memory import Load, Store
from mlirpy.dialects.affine.parallel import Parallel
from mlirpy.dialects.affine.regions import Yield

__all__ = ["Apply", "For", "If", "Load", "Max", "Min", "Parallel", "Store", "Yield"]
