"""`canonicalize,cse` beside xDSL's, and how each pass's time grows with its input."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any

from benchmarks import probes, workloads
from benchmarks.frame import Bench, Table, cpu_time
from benchmarks.reading import AFFINE_IF

COMPARED = ("straight", "cfg", "kernels")
# The workload on which each pass has most to do, and the passes that prepare it.
SCALED = {
    "canonicalize": [("straight", ""), ("cfg", ""), ("kernels", ""), ("chain", "")],
    "cse": [("straight", ""), ("cfg", "reg2mem"), ("kernels", "")],
    "sccp": [("straight", ""), ("cfg", ""), ("kernels", "")],
    "dce": [("straight", ""), ("cfg", "")],
    "mem2reg": [("cfg", "reg2mem")],
    "reg2mem": [("cfg", "")],
    "forward-stores": [("cfg", "reg2mem"), ("kernels", "")],
    "sroa": [("cfg", "reg2mem")],
    "loop-invariant-code-motion": [("cfg", ""), ("kernels", "")],
    "inline": [("calls", "")],
    "symbol-dce": [("calls", "")],
    "lower-affine": [("kernels", ""), ("chain", "")],
    "convert-scf-to-cf": [("kernels", "lower-affine")],
    "convert-to-cfg": [("classic", "")],
    "merge-returns": [("cfg", "")],
}


def calls(n: int) -> str:
    """One function that calls each of N/4 others, of two blocks each."""
    body = "(%x: i32) -> i32 { cf.br ^b ^b: %y = arith.muli %x, %x : i32 return %y : i32 }"
    callees = "".join(f"func.func private @f{k}{body}\n" for k in range(n // 4))
    chain = "".join(f"%v{k + 1} = call @f{k}(%v{k}) : (i32) -> i32\n" for k in range(n // 4))
    return f"{callees}func.func @main(%v0: i32) -> i32 {{\n{chain}return %v{n // 4} : i32 }}"


def text_of(kind: str, n: int) -> str:
    return calls(n) if kind == "calls" else workloads.generate(kind, n)


def growth_of(pipeline: str, kind: str, before: str, size: int, rounds: int) -> float:
    """Ten small copies take turns with one large one, so that both clocks run about as long."""
    import mlirpy

    def work(clones: list[Any]) -> None:
        for clone in clones:
            mlirpy.run_passes(clone, pipeline, verify=False)

    def seconds(module: Any, copies: int) -> float:
        return cpu_time(partial(work, [module.clone() for _ in range(copies)]), 1)

    small, large = (mlirpy.parse(text_of(kind, n)) for n in (size, 10 * size))
    for module in (small, large):
        mlirpy.run_passes(module, before)
    times = [(seconds(small, 10), seconds(large, 1)) for _ in range(rounds)]
    ten_small, one_large = map(min, zip(*times, strict=True))
    return 10 * one_large / ten_small


def our_result(warm_up: str, text: str) -> tuple[float, int]:
    """The time, and the number of ops left."""
    import mlirpy

    work = partial(mlirpy.run_passes, pipeline="canonicalize,cse", verify=False)
    work(mlirpy.parse(warm_up))
    module = mlirpy.parse(text)
    return cpu_time(partial(work, module), 1), len(list(module.walk()))


def xdsl_result(warm_up: str, text: str) -> tuple[float, int]:
    from xdsl.parser import Parser
    from xdsl.transforms.canonicalize import CanonicalizePass
    from xdsl.transforms.common_subexpression_elimination import CommonSubexpressionElimination

    context = probes.xdsl_context()

    def work(module: Any) -> None:
        CanonicalizePass().apply(context, module)
        CommonSubexpressionElimination().apply(context, module)

    work(Parser(context, warm_up).parse_module())
    module = Parser(context, text).parse_module()
    return cpu_time(partial(work, module), 1), len(list(module.walk()))


def run(bench: Bench) -> Iterator[Table]:
    size = 300 if bench.is_quick else 1000
    rows, speed_ups = [], []
    for kind in COMPARED:
        # A small program loads the code. Each process then meets the real one for the first time,
        # so that no cache has seen its maps.
        texts = [workloads.generate(kind, 100, seed=1), workloads.generate(kind, 3 * size)]
        texts = [AFFINE_IF.sub("", text) for text in texts]  # xDSL cannot read it.
        rounds = [
            (bench.call("mlirpy", our_result, *texts), bench.call("xdsl", xdsl_result, *texts))
            for _ in range(bench.rounds)
        ]
        (ours, our_ops), (theirs, their_ops) = map(min, zip(*rounds, strict=True))
        speed_ups.append(theirs / ours)
        times = f"{ours:.3f} s", f"{theirs:.3f} s", f"{speed_ups[-1]:.1f}×"
        rows.append((kind, *times, f"{our_ops:,} against {their_ops:,}"))
    rows.append(("geometric mean", "", "", f"{geometric_mean(speed_ups):.1f}×", ""))
    header = ("Input", "mlirpy", "xDSL", "Speed-up", "Ops left")
    yield Table(f"`canonicalize,cse` on {3 * size:,} ops", header, rows)

    growth = []
    for name, inputs in SCALED.items():
        ratios = {
            kind: growth_of(name, kind, before, size, bench.rounds) for kind, before in inputs
        }
        growth.append((f"`{name}`", ", ".join(f"{k} {r:.1f}×" for k, r in ratios.items())))
    yield Table(f"Time on {10 * size:,} ops, against {size:,}", ("Pass", "Growth"), growth)
