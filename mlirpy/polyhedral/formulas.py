"""From IR to isl: each `index` value as a formula, and each place as the set of its iterations.

A formula is over the coordinates `i0, i1, ...` of the loops, and over parameters `p0, p1, ...`:
values that no loop of the nest changes. What has no formula is None.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from mlirpy.dialects import affine, arith, classic, memref
from mlirpy.dialects.affine.bindings import Binding
from mlirpy.dialects.shapes.queries import Sized
from mlirpy.graphs import postorder
from mlirpy.ir import AffineExpr, AffineMap, Block, MemRefType, Operation, Value, index, integer_of
from mlirpy.ir import affine_exprs as exprs
from mlirpy.ir.affine_maps import AffineAttr
from mlirpy.polyhedral.places import AFFINE_CONTROL, Place, Range, ranges_of
from mlirpy.polyhedral.solver import CONTEXT, isl, number

Formula = isl.PwAff

_X, _Y = exprs.Dim(0), exprs.Dim(1)
_ARITHMETIC: dict[type[Operation], AffineExpr] = {
    arith.AddI: _X + _Y,
    arith.SubI: _X - _Y,
    arith.MulI: exprs.Mul(_X, _Y),
}


class Size(NamedTuple):
    """A parameter that is no value: the size of an axis where the type has a `?`."""

    memref: Value
    axis: int

    def __str__(self) -> str:
        return f"dim({self.memref}, {self.axis})"


class Domain(NamedTuple):
    """Iterations. If there is a `doubt`, it says why some of them may never run."""

    points: isl.Set
    doubt: str = ""


class Formulas:
    """All sets and formulas have `width` coordinates; a shallow place leaves the last ones free.

    `facts` is what is known of the parameters met so far, such as that one is the least of two.
    """

    def __init__(self, places: dict[Block, Place], width: int) -> None:
        self.width = width
        self.parameters: dict[str, Value | Size] = {}
        self._places = places
        self._point = f"[{', '.join(f'i{at}' for at in range(width))}]"
        self.everything = self.facts = isl.Set(f"{{ {self._point} }}", CONTEXT)
        self._names: dict[Value | Size, str] = {}
        self._formulas: dict[Value, Formula | None] = {}
        self._depths: dict[Value, int] = {}
        self._domains: dict[Place, Domain] = {}

    def constant(self, value: int) -> Formula:
        return isl.PwAff.val_on_domain(self.everything, number(value))

    def coordinate(self, at: int) -> Formula:
        return isl.PwAff(f"{{ {self._point} -> [(i{at})] }}", CONTEXT)

    def parameter(self, subject: Value | Size) -> Formula:
        name = self._names.setdefault(subject, f"p{len(self._names)}")
        self.parameters[name] = subject
        return isl.PwAff(f"[{name}] -> {{ {self._point} -> [({name})] }}", CONTEXT)

    # Values.

    def depth_of(self, value: Value) -> int:
        """How many of the outer loops may change the value. A parameter has 0."""
        for node in postorder(value, self._pure_sources):
            if node not in self._depths:
                place, op = node.block and self._places.get(node.block), node.defining_op
                depth = place.depth if place else 0
                if depth and op is not None and is_computation(op):
                    depth = max((self._depths.get(v, depth) for v in op.operands), default=0)
                self._depths[node] = depth
        return self._depths[value]

    def _pure_sources(self, value: Value) -> Sequence[Value]:
        op = value.defining_op
        is_open = value not in self._depths and value.block in self._places
        return op.operands if is_open and op is not None and is_computation(op) else ()

    def of(self, value: Value) -> Formula | None:
        for node in postorder(value, self._sources):
            if node not in self._formulas:
                self._formulas[node] = self._translate(node)
        return self._formulas[value]

    def _sources(self, value: Value) -> Sequence[Value]:
        if value in self._formulas:
            return ()
        if binding := _definition(value):
            return binding[1]
        size = _size_asked_by(value)
        return [known] if size and isinstance(known := _known_size(size), Value) else ()

    def _translate(self, value: Value) -> Formula | None:
        """The formulas of the value's sources are at hand, unless it is its own source."""
        if (constant := integer_of(value)) is not None:
            return self.constant(constant)
        place = value.block and self._places.get(value.block)
        if place and value in place.variables:
            return self.coordinate(place.variables.index(value))
        formula, is_fixed = None, self.depth_of(value) == 0
        if all(source in self._formulas for source in self._sources(value)):
            if binding := _definition(value):
                results = self.bound(binding)
                choose = isl.PwAff.max if isinstance(value.owner, affine.Max) else isl.PwAff.min
                formula = results and reduce(choose, results)
                if formula and (len(binding[0].results) == 1 or not is_fixed):
                    return formula
            elif size := _size_asked_by(value):
                formula = self.size(size)
        if not is_fixed:
            return formula or None
        # The value stays a parameter, so that a new loop bound can name it.
        parameter = self.parameter(value)
        if formula:
            self.facts &= parameter.eq_set(formula)
        return parameter

    def size(self, size: Size) -> Formula | None:
        if (known := _known_size(size)) is not None:
            return self.constant(known) if isinstance(known, int) else self.of(known)
        if self.depth_of(size.memref):
            return None
        parameter = self.parameter(size)
        self.facts &= parameter.nonneg_set()
        return parameter

    def is_known(self, size: Size) -> bool:
        """Whether the type or the allocation gives a size, or a value met so far stands for it."""
        return _known_size(size) is not None or size in map(_size_asked_by, self._formulas)

    def is_free(self, parameter: Value | Size) -> bool:
        """Whether a parameter can be anything that `facts` allows. A loaded value may not."""
        if isinstance(parameter, Size):
            return self.is_free(parameter.memref)
        if parameter.defining_op:
            return bool(_size_asked_by(parameter)) or isinstance(
                parameter.owner, affine.Min | affine.Max
            )
        return is_function_argument(parameter)

    # Maps and sets.

    def each(self, attribute: AffineAttr, operands: Sequence[Value]) -> list[Formula | None]:
        """A formula for each of the expressions of a map or set."""
        return self.applied(attribute, [self.of(operand) for operand in operands])

    def applied(
        self, attribute: AffineAttr, inputs: Sequence[Formula | None]
    ) -> list[Formula | None]:
        dims, symbols = attribute.split(inputs)

        def leaf(expr: AffineExpr) -> Formula | None:
            if isinstance(expr, exprs.Variable):
                return (dims if isinstance(expr, exprs.Dim) else symbols)[expr.position]
            return self.constant(expr.evaluate())

        return [expr.fold(leaf, _combine) for expr in attribute.exprs]

    def bound(self, binding: Binding) -> list[Formula] | None:
        """The results of a map, if all of them are affine."""
        results = [result for result in self.each(*binding) if result]
        return results if len(results) == len(binding[0].results) else None

    # Iterations.

    def between(self, range: Range, variable: Formula) -> Domain:
        """Where the variable lies between the bounds of a range, whatever its step."""
        lowers, uppers = self.each(*range.lower), self.each(*range.upper)
        tests = [variable.ge_set(lower) for lower in lowers if lower]
        tests += [variable.lt_set(upper) for upper in uppers if upper]
        is_exact = len(tests) == len(lowers) + len(uppers)
        doubt = "" if is_exact else f"a bound of `{range.variable}` is not affine"
        return Domain(reduce(isl.Set.intersect, tests, self.everything), doubt)

    def start(self, range: Range) -> Formula | None:
        lowers = self.bound(range.lower)
        return reduce(isl.PwAff.max, lowers) if lowers else None

    def within(self, range: Range, variable: Formula) -> Domain:
        """Where the variable has a value that the loop takes."""
        points, doubt = self.between(range, variable)
        return Domain(points & self.on_step(range, variable), doubt)

    def on_step(self, range: Range, variable: Formula) -> isl.Set:
        if range.step > 1 and (start := self.start(range)):
            return variable.sub(start).mod_val(number(range.step)).zero_set()
        return self.everything

    def domain(self, place: Place) -> Domain:
        found = Domain(self.everything)
        for step in reversed(list(place.outwards())):
            if step not in self._domains:
                points, doubt = self._condition(step)
                self._domains[step] = Domain(found.points & points, found.doubt or doubt)
            found = self._domains[step]
        return found

    def _condition(self, place: Place) -> Domain:
        """What must hold for control to get to a place from the one round it."""
        op = place.block and place.block.parent_op
        assert op and place.block and place.parent
        if not isinstance(op, AFFINE_CONTROL):
            is_sure = op.is_function and place.block.is_entry
            doubt = "" if is_sure else f"the control flow of `{op.op_name}` is not affine"
            return Domain(self.everything, doubt)
        points, doubt = self.everything, ""
        for at, range in enumerate(ranges_of(op), place.parent.depth):
            part = self.within(range, self.coordinate(at))
            points, doubt = points & part.points, doubt or part.doubt
        if isinstance(op, affine.If):
            sides = self.each(op.condition, op.map_operands)
            for side, (_, is_equality) in zip(sides, op.condition.constraints, strict=True):
                if side is None:
                    doubt = "the condition of an `affine.if` is not affine"
                else:
                    points &= side.zero_set() if is_equality else side.nonneg_set()
            if place.block.region is op.else_region:
                points = self.everything if doubt else points.complement()
        return Domain(points, doubt)


def is_function_argument(value: Value) -> bool:
    return value.function is not None and value in value.function.arguments


def is_computation(op: Operation) -> bool:
    """Whether the op does nothing but compute its results from its operands."""
    return op.effects == () and not (op.regions or op.is_terminator)


def _definition(value: Value) -> Binding | None:
    """A map with one result, or with several of which the op takes the least or the greatest."""
    op = value.defining_op
    if isinstance(op, affine.Min | affine.Max):
        return op.map, op.operands
    if isinstance(op, affine.Apply | classic.MultiApply):
        return op.map.with_results([op.map.results[value.index]]), op.operands
    if op is not None and value.type is index and type(op) in _ARITHMETIC:
        return AffineMap(2, 0, (_ARITHMETIC[type(op)],)), op.operands
    return None


def _size_asked_by(value: Value) -> Size | None:
    """What a `dim` op, classic or modern, asks for."""
    op = value.defining_op
    if isinstance(op, memref.Dim | classic.Dim) and isinstance(op.source.type, MemRefType):
        return None if op.axis is None else Size(op.source, op.axis)
    return None


def _known_size(size: Size) -> int | Value | None:
    type, maker = size.memref.type, size.memref.owner
    static = type.shape[size.axis] if isinstance(type, MemRefType) else None
    return maker.mixed_shape[size.axis] if static is None and isinstance(maker, Sized) else static


def _combine(operator: exprs.Binary, lhs: Formula | None, rhs: Formula | None) -> Formula | None:
    if lhs is None or rhs is None:
        return None
    if isinstance(operator, exprs.Add):
        return lhs.add(rhs)
    if isinstance(operator, exprs.Mul):
        return lhs.mul(rhs) if lhs.is_cst() or rhs.is_cst() else None
    if not (rhs.is_cst() and rhs.n_piece() == 1 and (divisor := rhs.max_val()).is_pos()):
        return None
    if isinstance(operator, exprs.Mod):
        return lhs.mod_val(divisor)
    quotient = lhs.scale_down_val(divisor)
    return quotient.floor() if isinstance(operator, exprs.FloorDiv) else quotient.ceil()
