"""The one door to isl, the integer set library, and the bound on the work that it may do.

isl counts its own steps, so the bound gives the same verdict on every machine.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from mlirpy import limits
from mlirpy.diagnostics import Location
from mlirpy.extras import require
from mlirpy.polyhedral.errors import TooHard

if TYPE_CHECKING:
    import islpy as isl
else:
    isl = require("islpy", "analysing loops")

__all__ = ["CONTEXT", "DIM", "PARAM", "SINK", "SOURCE", "bounded_work", "isl"]

CONTEXT = isl.Context()  # Our own, so that the bound does not touch a script's use of islpy.

PARAM, DIM, DIV = isl.dim_type.param, isl.dim_type.set, isl.dim_type.div
SOURCE, SINK = isl.dim_type.in_, isl.dim_type.out

_SMALL = 1 << 20


@contextmanager
def bounded_work(location: Location) -> Iterator[None]:
    """Put one question to the solver. If it runs out of steps, raise `TooHard`. Do not nest."""
    CONTEXT.reset_operations()
    CONTEXT.set_max_operations(limits.MAX_SOLVER_STEPS)
    try:
        yield
        if _has_run_out():  # Then no answer is to be trusted, even if isl has not complained.
            raise isl.Error
    except isl.Error:
        if not _has_run_out():
            raise
        message = f"the solver gave up after {limits.MAX_SOLVER_STEPS:,} steps"
        raise TooHard(message, location) from None
    finally:
        CONTEXT.set_max_operations(0)


def _has_run_out() -> bool:
    """isl has no call that tells. But from then on, it cannot even make a number."""
    try:
        number(0)
    except isl.Error:
        return True
    return False


def number(value: int) -> isl.Val:
    """By way of text, as the other ways take no more than a C `long`."""
    return isl.Val(str(value), CONTEXT)


def first_point(points: isl.Set) -> tuple[dict[str, int], list[int]]:
    """The parameters and coordinates of a point of a set that is not empty.

    For an example that is easy to follow, it is the least with no negative parameter, if any is.
    """
    names = [points.get_dim_name(PARAM, at) or "" for at in range(points.dim(PARAM))]
    points = small = points.move_dims(DIM, 0, PARAM, 0, len(names))
    for at in range(points.dim(DIM)):
        small = small.lower_bound_val(DIM, at, number(0 if at < len(names) else -_SMALL))
    found = coordinates((points if small.is_empty() else small.lexmin()).sample_point())
    return dict(zip(names, found, strict=False)), found[len(names) :]


def coordinates(point: isl.Point) -> list[int]:
    count = point.get_space().dim(DIM)
    return [point.get_coordinate_val(DIM, at).to_python() for at in range(count)]
