"""Fusion: two loops become one."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from math import gcd

from mlirpy.dialects import affine
from mlirpy.ir import Operation
from mlirpy.polyhedral.bands import require_loops
from mlirpy.polyhedral.codegen import Condition, Translator, body_of, guard, move_ops, set_range
from mlirpy.polyhedral.errors import bad_nest
from mlirpy.polyhedral.formulas import Formula
from mlirpy.polyhedral.legality import require_nothing_carried, require_order_kept
from mlirpy.polyhedral.nests import Access, Nest
from mlirpy.polyhedral.places import Range, name_of, ranges_of
from mlirpy.polyhedral.solver import solve, watch

Guards = list[Condition] | None


def fuse(
    first: affine.For, second: affine.For, *, arguments_may_overlap: bool = False
) -> affine.For:
    """Run the bodies of two loops of one block in one loop, and return it.

    for i { S }  for j { T(j) }  ->  for i { S  T(i) }

    Iterations are matched by the value of the variable. If the ranges differ, the loop covers both
    and each body gets a condition. What stands between the loops moves in front of them.
    """
    return plan_fusion(first, second, arguments_may_overlap)()


def plan_fusion(
    first: affine.For, second: affine.For, arguments_may_overlap: bool
) -> Callable[[], affine.For]:
    require_loops(first, second)
    if first.block is not second.block or not first.is_before(second):
        message = f"the loop `{name_of(second)}` does not follow `{name_of(first)}` in one block"
        raise bad_nest(message, second.location)
    require_nothing_carried([first, second], "after the fusion")
    between: list[Operation] = []
    while (op := (between[-1] if between else first).next_op) is not second and op is not None:
        between.append(op)
    nest = Nest([first, *between, second], arguments_may_overlap)
    formulas, depth = nest.formulas, nest.top.depth

    def time(access: Access) -> list[Formula]:
        is_fused = not {first, second}.isdisjoint(access.place.loops)
        return (
            [formulas.constant(1), formulas.coordinate(depth)]
            if is_fused
            else [formulas.constant(0)]
        )

    def may_pass(source: Access, sink: Access) -> bool:
        return first in source.place.loops and first not in sink.place.loops

    require_order_kept(nest, time, "after the fusion", may_pass=may_pass)
    range, guards = solve(second.location, _cover, nest, first, second)

    def change() -> affine.For:
        for op in between:
            op.move_before(first)
        bodies = body_of(first), body_of(second)
        second.induction_variable.replace_all_uses_with(first.induction_variable)
        move_ops(bodies[1], first)
        set_range(first, range.lower, range.upper, range.step)
        second.erase()
        for body, conditions in zip(bodies, guards, strict=True):
            guard(body, conditions)
        return first

    return change


def _cover(nest: Nest, first: affine.For, second: affine.For) -> tuple[Range, list[Guards]]:
    """A range that holds both loops' iterations, and the conditions that pick out each one's."""
    ranges = [*ranges_of(first), *ranges_of(second)]
    if ranges[0][1:] == ranges[1][1:]:
        return ranges[0], [None, None]
    formulas = nest.formulas
    variable = formulas.coordinate(nest.top.depth)
    domains = [formulas.within(range, variable) for range in ranges]
    if doubt := domains[0].doubt or domains[1].doubt:
        raise bad_nest(f"{doubt}, so the ranges cannot be compared", second.location)
    outside = formulas.domain(nest.top).points & formulas.facts
    wanted = (domains[0].points | domains[1].points) & outside
    watch(wanted)
    out = Translator(first, formulas, dict(enumerate(nest.places[first.body.entry].variables)))
    # Try each pair of the bounds that are there, with the longest step first.
    for step in sorted({first.step, second.step, gcd(first.step, second.step), 1}, reverse=True):
        for starting, ending in product(ranges, repeat=2):
            range = Range(first.induction_variable, starting.lower, ending.upper, step)
            covered = formulas.within(range, variable).points & outside
            if wanted.is_subset(covered):
                return range, [out.conditions(domain.points, covered) for domain in domains]
    message = "no loop covers both ranges: which starts first, or ends last, is not always the same"
    raise bad_nest(message, second.location)
