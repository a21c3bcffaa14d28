"""What the loops' headers share: they name the arguments of the body, as in `(%sum = %zero)`."""

from __future__ import annotations

from collections.abc import Sequence

from mlirpy.diagnostics.messages import plural
from mlirpy.ir.attribute import Type
from mlirpy.ir.formats.draft import Argument, Draft, Token
from mlirpy.ir.formats.writer import Writer
from mlirpy.ir.values import BlockArgument, Value

ASSIGNMENTS = """
    scf_assignments: "(" [commas{scf_assignment}] ")" -> or_empty
    scf_assignment: VALUE "=" VALUE"""
VALUE_LIST = """
    scf_values: "(" [commas{VALUE}] ")" -> or_empty"""


def read_assignments(draft: Draft, pairs: Sequence[list[Token]], types: Sequence[Type]) -> None:
    """Record the op's `inits`, and the arguments that start as them."""
    if len(pairs) != len(types):
        counts = f"{plural(len(pairs), 'value')}, but gives {plural(len(types), 'type')}"
        draft.fail(f"the loop carries {counts}", "operand-count")
    draft.fields["inits"] = [init for _, init in pairs]
    draft.types["inits"] = list(types)
    draft.entry_arguments += [Argument(name, t) for (name, _), t in zip(pairs, types, strict=True)]


def write_assignments(
    out: Writer, arguments: Sequence[BlockArgument], inits: Sequence[Value]
) -> str:
    if [argument.type for argument in arguments] != [init.type for init in inits]:
        raise ValueError("the arguments take their types from the initial values")
    pairs = zip(arguments, inits, strict=True)
    return f"({', '.join(f'{out.declare(name)} = {out.value(init)}' for name, init in pairs)})"


def check_rank(draft: Draft, counters: Sequence[Token], *lists: Sequence[object]) -> None:
    for items in lists:
        if len(items) != len(counters):
            counts = f"{plural(len(counters), 'induction variable')}, but a list of {len(items)}"
            draft.fail(f"the loop has {counts}", "operand-count")
