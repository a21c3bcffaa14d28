"""May two memrefs, or two elements of one, be the same memory?"""

from __future__ import annotations

from functools import lru_cache

from mlirpy.dialects import memref as memrefs
from mlirpy.ir import AffineMap, Allocates, MemRefType, Type, Value
from mlirpy.ir.affine_exprs import Constant, Dim
from mlirpy.ir.interfaces import LoadLike, StoreLike, ViewLike
from mlirpy.ir.shaped_types import AnyMemRefType, StridedLayout
from mlirpy.polyhedral.formulas import Formulas
from mlirpy.polyhedral.solver import isl


class Overlaps:
    def __init__(self, arguments_may_overlap: bool) -> None:
        self._arguments_may_overlap = arguments_may_overlap
        self._answers: dict[tuple[Value, Value], bool] = {}

    def is_same(self, first: Value, second: Value) -> bool:
        """Whether equal subscripts name one element in both."""
        return first is second or _global_of(first) == (_global_of(second) or "")

    def may_overlap(self, first: Value | None, second: Value | None) -> bool:
        """None stands for any memory."""
        if first is None or second is None or first is second:
            return True
        if (first, second) not in self._answers:
            self._answers[first, second] = self._decide(first, second)
        return self._answers[first, second]

    def _decide(self, first: Value, second: Value) -> bool:
        roots = _base(first), _base(second)
        if self.is_same(*roots):
            return True
        if all(map(_is_argument, roots)):
            return self._arguments_may_overlap
        if all(map(_global_of, roots)):
            return False
        known = all(_is_allocation(r) or _is_argument(r) or _global_of(r) for r in roots)
        return not (known and any(map(_is_allocation, roots)))


def _base(memref: Value) -> Value:
    seen = {memref}  # In unreachable code, a view may be of itself.
    while isinstance(view := memref.owner, ViewLike) and view.source not in seen:
        seen.add(memref := view.source)
    return memref


def _global_of(memref: Value) -> str | None:
    op = memref.owner
    return str(op.name) if isinstance(op, memrefs.GetGlobal) else None


def _is_argument(memref: Value) -> bool:
    function = memref.function
    is_memref = isinstance(memref.type, AnyMemRefType)
    return is_memref and function is not None and memref in function.arguments


def _is_allocation(memref: Value) -> bool:
    op = memref.defining_op
    effects = op.effects or () if op else ()
    return any(isinstance(e, Allocates) and op and e.value(op) is memref for e in effects)


def is_fresh(memref: Value) -> bool:
    """Whether it is newly allocated, and there is no other way to that memory than this value."""
    return _is_allocation(memref) and all(
        isinstance(user, memrefs.Dealloc | memrefs.Dim | memrefs.Copy | LoadLike)
        or (isinstance(user, StoreLike) and user.value is not memref)
        for user in memref.users
    )


@lru_cache(maxsize=256)
def has_distinct_elements(type: Type) -> bool:
    """Whether the layout is sure to give each element its own address. A stride of 0 does not."""
    if not isinstance(type, MemRefType) or (layout := type.layout) is None:
        return True
    if isinstance(layout, StridedLayout) and None not in layout.strides:
        terms = (Dim(at) * (stride or 0) for at, stride in enumerate(layout.strides))
        layout = AffineMap(type.rank, 0, (sum(terms, Constant(0)),))
    if not isinstance(layout, AffineMap):
        return False
    # The symbols of a layout are coordinates too, but the same for both elements.
    formulas = Formulas({}, layout.input_count)
    inputs = [formulas.coordinate(at) for at in range(layout.input_count)]
    elements = formulas.everything
    for subscript, size in zip(inputs, type.shape, strict=False):
        elements &= subscript.nonneg_set()
        if size is not None:
            elements &= subscript.lt_set(formulas.constant(size))
    clashes = isl.Map.from_domain_and_range(elements, elements)
    for part in [*formulas.applied(layout, inputs), *inputs[type.rank :]]:
        if part:
            clashes &= part.eq_map(part)
    return clashes.is_subset(elements.identity())
