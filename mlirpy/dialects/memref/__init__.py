"""The `memref` dialect: memory, and views of it."""

from mlirpy.dialects.memref.access import Copy, Dim, Load, Prefetch, Rank, Store
from mlirpy.dialects.memref.allocation import (
    Alloc,
    Alloca,
    AllocaScope,
    AllocaScopeReturn,
    Dealloc,
    Realloc,
)
from mlirpy.dialects.memref.atomics import AtomicRMW, AtomicYield, GenericAtomicRMW
from mlirpy.dialects.memref.casts import AssumeAlignment, Cast, DistinctObjects, MemorySpaceCast
from mlirpy.dialects.memref.dma import DmaStart, DmaWait
from mlirpy.dialects.memref.globals import GetGlobal, Global
from mlirpy.dialects.memref.metadata import (
    ExtractAlignedPointerAsIndex,
    ExtractStridedMetadata,
    ReinterpretCast,
)
from mlirpy.dialects.memref.reshapes import CollapseShape, ExpandShape, Reshape
from mlirpy.dialects.memref.views import SubView, Transpose, View

__all__ = [
    "Alloc",
    "Alloca",
    "AllocaScope",
    "AllocaScopeReturn",
    "AssumeAlignment",
    "AtomicRMW",
    "AtomicYield",
    "Cast",
    "CollapseShape",
    "Copy",
    "Dealloc",
    "Dim",
    "DistinctObjects",
    "DmaStart",
    "DmaWait",
    "ExpandShape",
    "ExtractAlignedPointerAsIndex",
    "ExtractStridedMetadata",
    "GenericAtomicRMW",
    "GetGlobal",
    "Global",
    "Load",
    "MemorySpaceCast",
    "Prefetch",
    "Rank",
    "Realloc",
    "ReinterpretCast",
    "Reshape",
    "Store",
    "SubView",
    "Transpose",
    "View",
]
