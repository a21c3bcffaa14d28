"""Print each affine loop nest with its dependences, and say which transformations it allows.

`tile` is about tiles of any size, and `unroll_and_jam` about a factor of 2. Skewing and unrolling
keep the order, so they are always allowed, and are not listed.
"""

from __future__ import annotations

import argparse
import json
from typing import TYPE_CHECKING, Any

from mlirpy.cli import console, files
from mlirpy.cli.console import Exit
from mlirpy.diagnostics.rendering import visible
from mlirpy.dialects import affine
from mlirpy.ir import Operation

if TYPE_CHECKING:
    from mlirpy.polyhedral import Dependence
    from mlirpy.polyhedral.survey import Verdict

_LOOPS: tuple[type[Operation], ...] = (affine.For, affine.Parallel)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="FILE", help="a file, or - for standard input")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    summary = "do not assume that two memref arguments are apart"
    parser.add_argument("--arguments-may-overlap", action="store_true", help=summary)


def run(args: argparse.Namespace) -> Exit:
    from mlirpy.polyhedral import dependences  # Here, so that `--help` works without islpy.
    from mlirpy.polyhedral.survey import outermost, verdicts

    overlap = args.arguments_may_overlap
    nests = (
        (nest, dependences(nest, arguments_may_overlap=overlap), list(verdicts(nest, overlap)))
        for nest in outermost(files.load(args.path), _LOOPS)
    )
    if args.format == "json":
        report = {"file": files.display_name(args.path), "nests": [_json(*n) for n in nests]}
        console.show(json.dumps(report, indent=2))
    else:
        console.show("\n\n".join(_text(*nest) for nest in nests) or "no affine loops")
    return Exit.OK


def _name(loop: Operation) -> str:
    from mlirpy.polyhedral.places import name_of

    return name_of(loop)


def _text(nest: Operation, dependences: list[Dependence], verdicts: list[Verdict]) -> str:
    owner = f" in @{nest.function.name}" if nest.function else ""
    lines = [f"nest{owner} at {nest.location}", "  loops:"]
    for loop in nest.walk(_LOOPS):
        depth = sum(isinstance(op, _LOOPS) for op in loop.ancestors())
        lines.append(f"    {'  ' * depth}{_name(loop)} (line {loop.location.line})")
    lines.append("  dependences:" if dependences else "  no dependences")
    lines += [f"    {dependence}" for dependence in dependences]
    lines += ["  transformations:"] * bool(verdicts)
    for name, loops, refusal in verdicts:
        call = f"{name}({', '.join(map(_name, loops))}) at line {loops[0].location.line}"
        lines.append(f"    {call}: {f'no, {refusal.reason}' if refusal else 'yes'}")
    return "\n".join(map(visible, lines))


def _json(nest: Operation, dependences: list[Dependence], verdicts: list[Verdict]) -> Any:
    return {
        "function": nest.function.name if nest.function else None,
        "line": nest.location.line,
        "loops": [_loop(loop) for loop in nest.walk(_LOOPS)],
        "dependences": [
            {
                "kind": d.kind,
                "memref": str(d.memref) if d.memref else None,
                "source": {"op": d.source.op_name, "line": d.source.location.line},
                "sink": {"op": d.sink.op_name, "line": d.sink.location.line},
                "loop": _loop(d.loop) if d.loop else None,
                "distance": d.distance,
                "direction": d.direction,
                "doubt": d.doubt or None,
            }
            for d in dependences
        ],
        "transformations": [
            {
                "name": name,
                "loops": [_loop(loop) for loop in loops],
                "allowed": refusal is None,
                "reason": refusal.reason if refusal else None,
            }
            for name, loops, refusal in verdicts
        ],
    }


def _loop(loop: Operation) -> dict[str, Any]:
    return {"name": _name(loop), "line": loop.location.line}
