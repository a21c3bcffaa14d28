"""The `scf` dialect: loops and conditionals whose bodies are regions.

A constructor makes each body's block with its arguments. The block ends in a bare terminator if
there is nothing to hand on; otherwise it is empty, and the caller must end it.
"""

from mlirpy.dialects.scf.forall import Forall, InParallel
from mlirpy.dialects.scf.loops import Condition, For, While
from mlirpy.dialects.scf.parallel import Parallel, Reduce, ReduceReturn
from mlirpy.dialects.scf.selections import ExecuteRegion, If, IndexSwitch
from mlirpy.dialects.scf.yields import Yield

__all__ = [
    "Condition",
    "ExecuteRegion",
    "For",
    "Forall",
    "If",
    "InParallel",
    "IndexSwitch",
    "Parallel",
    "Reduce",
    "ReduceReturn",
    "While",
    "Yield",
]
