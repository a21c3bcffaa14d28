"""The `memref` dialect: memory, and views of it."""

from mlirpy.dialects.memref.access import Dim, Load, Rank, Store
from mlirpy.dialects.memref.allocation import Alloc, Alloca, Dealloc
from mlirpy.dialects.memref.casts import Cast
from mlirpy.dialects.memref.dma import DmaStart, DmaWait
from mlirpy.dialects.memref.views import SubView, View

__all__ = [
    "Alloc",
    "Alloca",
    "Cast",
    "Dealloc",
    "Dim",
    "DmaStart",
    "DmaWait",
    "Load",
    "Rank",
    "Store",
    "SubView",
    "View",
]
