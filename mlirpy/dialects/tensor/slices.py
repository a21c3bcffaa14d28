"""Taking a slice out of a tensor, and putting one in."""

from __future__ import annotations

from collections.abc import Iterator

from mlirpy.diagnostics import Diagnostic
from mlirpy.dialects.shapes.slices import SLICE, Sliced
from mlirpy.ir.constraints import same_as
from mlirpy.ir.fields import Operand, Result
from mlirpy.ir.operation import Operation
from mlirpy.ir.shaped_types import TensorType


class FromSource(Operation):
    source = Operand(TensorType)


class IntoDest(FromSource):
    dest = Operand(TensorType)


class ExtractSlice(Sliced, FromSource, name="tensor.extract_slice"):
    """A slice, by offsets, sizes and strides: `tensor.extract_slice %t[%i] [4] [2] : A to B`."""

    result = Result(TensorType)
    effects = ()
    syntax = f"${{source}}{SLICE} : type($source) to type($result)"

    def verify(self) -> Iterator[Diagnostic]:
        return self.check_slice(self.source.type, self.result.type)


class AnyInsertSlice(Sliced, IntoDest):
    syntax = f"$source into ${{dest}}{SLICE} : type($source) into type($dest)"

    def verify(self) -> Iterator[Diagnostic]:
        return self.check_slice(self.dest.type, self.source.type)


class InsertSlice(AnyInsertSlice, name="tensor.insert_slice"):
    """A copy with one slice replaced: `tensor.insert_slice %s into %t[%i] [4] [2] : A into B`."""

    result = Result(same_as(IntoDest.dest))
    effects = ()


class ParallelInsertSlice(AnyInsertSlice, name="tensor.parallel_insert_slice"):
    """One iteration's share of a result of `scf.forall`, written like `insert_slice`."""

    parents = ("scf.forall.in_parallel",)
