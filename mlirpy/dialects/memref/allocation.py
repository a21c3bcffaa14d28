"""Getting memory and giving it back."""

from __future__ import annotations

from collections.abc import Iterator

from mlirpy.diagnostics import Diagnostic
from mlirpy.diagnostics.messages import plural
from mlirpy.dialects.memref.kinds import ALIGNMENT
from mlirpy.dialects.shapes.mixed import merge
from mlirpy.dialects.shapes.queries import Sized
from mlirpy.dialects.shapes.rules import check_dynamic_sizes
from mlirpy.ir.affine_maps import AffineMap
from mlirpy.ir.effects import Allocates, Frees
from mlirpy.ir.fields import Operand, Operands, OptionalAttr, Result
from mlirpy.ir.operation import Operation
from mlirpy.ir.shaped_types import AnyMemRefType, MemRefType, StridedLayout
from mlirpy.ir.types import IndexType
from mlirpy.ir.values import Value


class AllocLike(Sized):
    """`symbols` are those of the layout: of its map, or each `?` of its offset and strides."""

    sizes = Operands(IndexType)
    symbols = Operands(IndexType)
    alignment = OptionalAttr(ALIGNMENT)
    result = Result(MemRefType)
    effects = (Allocates(result),)
    syntax = "($sizes)([$symbols])? : type($result)"

    @property
    def mixed_shape(self) -> tuple[int | Value, ...]:
        return merge(self.result.type.shape, self.sizes)

    def verify(self) -> Iterator[Diagnostic]:
        type = self.result.type
        yield from check_dynamic_sizes(self, type, self.sizes)
        if len(self.symbols) != (count := _symbol_count(type)):
            wanted = f"{plural(count, 'symbol')} for the layout of `{type}`"
            yield self.error(f"expected {wanted}, found {len(self.symbols)}", "operand-count")


def _symbol_count(type: MemRefType) -> int:
    if isinstance(type.layout, StridedLayout):
        return (type.layout.offset, *type.layout.strides).count(None)
    return type.layout.symbol_count if isinstance(type.layout, AffineMap) else 0


class Alloc(AllocLike, name="memref.alloc", classic="alloc"):
    """Uninitialised memory that lasts until it is freed: `memref.alloc(%n) : memref<?x4xf32>`."""


class Alloca(AllocLike, name="memref.alloca"):
    """Like `alloc`, but freed on leaving the function or the `alloca_scope`."""


class Dealloc(Operation, name="memref.dealloc", classic="dealloc"):
    """Free what `alloc` gave: `memref.dealloc %m : memref<4xf32>`."""

    memref = Operand(AnyMemRefType)
    effects = (Frees(memref),)
    syntax = "$memref : type($memref)"
