"""The `tensor` dialect: arrays that are values, and so never change."""

from mlirpy.dialects.tensor.access import Dim, Extract, Insert, Rank
from mlirpy.dialects.tensor.casts import Bitcast, Cast
from mlirpy.dialects.tensor.creation import Empty, FromElements, Generate, Pad, Splat, Yield
from mlirpy.dialects.tensor.gathering import Gather, Scatter
from mlirpy.dialects.tensor.reshapes import CollapseShape, Concat, ExpandShape, Reshape
from mlirpy.dialects.tensor.slices import ExtractSlice, InsertSlice, ParallelInsertSlice

__all__ = [
    "Bitcast",
    "Cast",
    "CollapseShape",
    "Concat",
    "Dim",
    "Empty",
    "ExpandShape",
    "Extract",
    "ExtractSlice",
    "FromElements",
    "Gather",
    "Generate",
    "Insert",
    "InsertSlice",
    "Pad",
    "ParallelInsertSlice",
    "Rank",
    "Reshape",
    "Scatter",
    "Splat",
    "Yield",
]
