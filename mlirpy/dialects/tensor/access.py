"""A tensor's elements one at a time, and its shape."""

from __future__ import annotations

from collections.abc import Iterator

from mlirpy.diagnostics import Diagnostic
from mlirpy.dialects.shapes.queries import AnyDim, AnyRank, with_axes
from mlirpy.dialects.shapes.rules import check_indices
from mlirpy.ir.constraints import element_of, same_as
from mlirpy.ir.fields import Operand, Operands, Result
from mlirpy.ir.operation import Operation
from mlirpy.ir.shaped_types import AnyTensorType, TensorType
from mlirpy.ir.types import IndexType


class Extract(Operation, name="tensor.extract"):
    """One element: `%x = tensor.extract %t[%i, %j] : tensor<4x4xf32>`."""

    tensor = Operand(TensorType)
    indices = Operands(IndexType)
    result = Result(element_of(tensor))
    effects = ()
    syntax = "$tensor[$indices] : type($tensor)"

    def verify(self) -> Iterator[Diagnostic]:
        return check_indices(self, self.tensor, self.indices)


class ScalarIntoDest(Operation):
    """Fixes the order of two operands, of which the first takes its type from the second."""

    scalar = Operand()
    dest = Operand(TensorType)


class Insert(ScalarIntoDest, name="tensor.insert"):
    """A copy with one element replaced: `tensor.insert %x into %t[%i] : tensor<4xf32>`."""

    indices = Operands(IndexType)
    result = Result(same_as(ScalarIntoDest.dest))
    scalar = Operand(element_of(ScalarIntoDest.dest))
    effects = ()
    syntax = "$scalar into $dest[$indices] : type($dest)"

    def verify(self) -> Iterator[Diagnostic]:
        return check_indices(self, self.dest, self.indices)


class Dim(AnyDim, name="tensor.dim"):
    """The size of one axis: `%n = tensor.dim %t, %c0 : tensor<?xf32>`."""

    source = Operand(with_axes(AnyTensorType))


class Rank(AnyRank, name="tensor.rank"):
    """The number of axes: `%r = tensor.rank %t : tensor<*xf32>`."""

    source = Operand(AnyTensorType)
