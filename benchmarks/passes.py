"""`canonicalize,cse` beside xDSL's, and how each pass's time grows with its input."""

from __future__ import annotations

import gc
import time
from collections.abc import Callable, Iterator
from typing import Any

from benchmarks import probes, workloads
from benchmarks.frame import Bench, Table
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


def least_time(prepare: Callable[[], Any], work: Callable[[Any], object]) -> float:
    times = []
    for _ in range(3):
        module = prepare()
        gc.collect()
        start = time.process_time()
        work(module)
        times.append(time.process_time() - start)
    return min(times)


def our_time(text: str, pipeline: str, before: str = "", copies: int = 1) -> float:
    """For one copy. Ten small copies keep the clock running as long as one large one does."""
    import mlirpy

    mlirpy.run_passes(module := mlirpy.parse(text), before)
    total = least_time(
        lambda: [module.clone() for _ in range(copies)],
        lambda clones: [mlirpy.run_passes(clone, pipeline, verify=False) for clone in clones],
    )
    return total / copies


def xdsl_time(text: str) -> float:
    from xdsl.parser import Parser
    from xdsl.transforms.canonicalize import CanonicalizePass
    from xdsl.transforms.common_subexpression_elimination import CommonSubexpressionElimination

    context = probes.xdsl_context()
    passes = (CanonicalizePass(), CommonSubexpressionElimination())
    return least_time(
        lambda: Parser(context, text).parse_module(),
        lambda module: [each.apply(context, module) for each in passes],
    )


def run(bench: Bench) -> Iterator[Table]:
    size = 300 if bench.is_quick else 1000
    rows = []
    for kind in COMPARED:
        text = AFFINE_IF.sub("", text_of(kind, 3 * size))  # xDSL cannot read it.
        rounds = [
            (
                bench.call("mlirpy", our_time, text, "canonicalize,cse"),
                bench.call("xdsl", xdsl_time, text),
            )
            for _ in range(3)
        ]
        ours, theirs = map(min, zip(*rounds, strict=True))
        rows.append((kind, f"{ours:.3f} s", f"{theirs:.3f} s", f"{theirs / ours:.1f}×"))
    header = ("Input", "mlirpy", "xDSL", "Speed-up")
    yield Table(f"`canonicalize,cse` on {3 * size:,} ops", header, rows)

    growth = []
    for name, inputs in SCALED.items():
        ratios = {
            kind: our_time(text_of(kind, 10 * size), name, before)
            / our_time(text_of(kind, size), name, before, copies=10)
            for kind, before in inputs
        }
        growth.append((f"`{name}`", ", ".join(f"{k} {r:.1f}×" for k, r in ratios.items())))
    yield Table(f"Time on {10 * size:,} ops, against {size:,}", ("Pass", "Growth"), growth)
