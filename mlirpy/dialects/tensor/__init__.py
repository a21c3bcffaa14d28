"""The `tensor` dialect: arrays that are values, and so never change."""

from mlirpy.dialects.tensor.access import Dim, Extract, Rank
from mlirpy.dialects.tensor.casts import Cast
from mlirpy.dialects.tensor.slices import ExtractSlice, InsertSlice, ParallelInsertSlice

__all__ = ["Cast", "Dim", "Extract", "ExtractSlice", "InsertSlice", "ParallelInsertSlice", "Rank"]
