"""A block with all left out but its edges and declarations, and the checks that need no more."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any, NamedTuple

from mlirpy.flow.violations import Violation, mention
from mlirpy.ir import Operation


class Ending(Enum):
    """The kinds of terminator that the rules tell apart."""

    JUMP = "cf.br"
    CONDITIONAL = "cf.cond_br"
    SWITCH = "cf.switch"
    RETURN = "return"
    OTHER = "other"


class Outline(NamedTuple):
    """`selection` holds the merge, and `loop` the merge and the continue target, if declared."""

    ending: Ending
    successors: tuple[Any, ...]
    selection: tuple[Any, ...] = ()
    loop: tuple[Any, ...] = ()
    label: str | None = None
    terminator: Operation | None = None


def check_outlines(outlines: Mapping[Any, Outline]) -> Iterator[Violation]:
    """The part of the rule `declaration` that is not about spelling. The entry comes first."""
    entry = next(iter(outlines), None)
    for block, outline in outlines.items():
        strangers = [b for b in outline.selection + outline.loop if b not in outlines]
        if strangers:
            message = f"{mention(block)} names {mention(strangers[0])}, which is not in the graph"
            yield Violation("declaration", (block,), message)
        yield from check_header(block, outline, entry)


def check_header(block: Any, outline: Outline, entry: Any) -> Iterator[Violation]:
    selection, loop = outline.selection, outline.loop
    if selection and loop:
        problem = "declares both a selection and a loop"
    elif selection and outline.ending not in (Ending.CONDITIONAL, Ending.SWITCH):
        problem = "declares a selection, so it must end in `cf.cond_br` or `cf.switch`"
    elif loop and outline.ending not in (Ending.JUMP, Ending.CONDITIONAL):
        problem = "declares a loop, so it must end in `cf.br` or `cf.cond_br`"
    elif loop and loop[0] == loop[1]:
        problem = f"names {mention(loop[0])} as both its merge and its continue target"
    elif entry in selection + loop:
        problem = "names the entry block as its merge or continue target"
    else:
        return
    yield Violation("declaration", (block, *selection, *loop), f"{mention(block)} {problem}")
