"""Reading and printing, beside xDSL, pymlir and mlir-opt."""

from __future__ import annotations

import compileall
import re
import shutil
from collections.abc import Iterable, Iterator
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks import probes
from benchmarks.frame import POLYBENCH, ROOT, Bench, Table, command_time
from benchmarks.probes import TASKS
from benchmarks.workloads import generate

# xDSL recurses on the depth of a nest, and cannot read a deeper one.
SIZES = dict.fromkeys(("kernels", "straight", "cfg", "generic", "chain"), 3_000) | {"nested": 100}
MLIR_OPT = "mlir-opt-22"

AFFINE_IF = re.compile(r"^( *)affine\.if .*?^\1\}\n", re.MULTILINE | re.DOTALL)


class Rates(NamedTuple):
    """Ops a second, by task."""

    ours: dict[str, float]
    xdsl: dict[str, float]
    mlir_opt: float | None

    def speedup(self, task: str) -> float:
        return self.ours[task] / self.xdsl[task]


def run(bench: Bench) -> Iterator[Table]:
    compileall.compile_dir(ROOT / "mlirpy", quiet=1)  # As pip does for what it installs.
    scale = 5 if bench.is_quick else 1
    inputs = {kind: [generate(kind, size // scale)] for kind, size in SIZES.items()}
    inputs["nested"] *= 10
    if kernels := sorted(POLYBENCH.glob("*.mlir")):
        inputs["polybench"] = [path.read_text(encoding="utf-8") for path in kernels]
    inputs = {kind: [AFFINE_IF.sub("", text) for text in texts] for kind, texts in inputs.items()}
    rates = {kind: _rates(bench, texts) for kind, texts in inputs.items()}
    memory = {kind: _bytes_per_op(bench, texts[0]) for kind, texts in inputs.items()}
    memory.pop("polybench", None)  # One kernel is too small to say.
    rows = [
        _speed_row("Parse, with locations", rates, "parse", "6×; 4× on every kind"),
        ["Parse in pymlir", "", _pymlir_rate(bench), "", ""],
        _speed_row("Parse and verify", rates, "verify", "5×"),
        _speed_row("Print", rates, "print", "3×"),
        _dense_row(bench, 1_000_000 // scale**2),
        _start_row(bench),
        _memory_row(memory.values()),
    ]
    yield Table("Summary", ["Measure", "mlirpy", "Peer (xDSL)", "Ratio", "Target"], rows)
    yield Table(
        "Ops a second, and the ratio to xDSL",
        ["Kind", "Parse", "Parse and verify", "Print", "Times slower than mlir-opt"],
        [_kind_row(kind, rate) for kind, rate in rates.items()],
    )


def _rates(bench: Bench, texts: list[str]) -> Rates:
    ops = probes.op_count(texts)
    ours, xdsl = (
        {task: ops / seconds for task, seconds in times.items()}
        for times in probes.least_times(bench, [("mlirpy", texts), ("xdsl", texts)])
    )
    return Rates(ours, xdsl, ops / _mlir_opt_time(texts) if shutil.which(MLIR_OPT) else None)


def _mlir_opt_time(texts: list[str]) -> float:
    """To parse, verify and write bytecode (its quickest output), less its start-up."""
    flags = ("--allow-unregistered-dialect", "--mlir-disable-threading", "--emit-bytecode")
    text = "".join(_with_own_aliases(text, number) for number, text in enumerate(texts))
    command = [MLIR_OPT, *flags]
    idle = command_time(command, "", 3)
    once = command_time(command, text, 1) - idle
    if once > idle:
        return once
    copies = "".join(_with_own_aliases(text, number) for number in range(5))
    return (command_time(command, copies, 2) - idle) / 5


def _with_own_aliases(text: str, number: int) -> str:
    """So that texts can be joined into one file."""
    return re.sub(r"#(?=\w+\b(?!\.))", f"#text{number}_", text)


def _kind_row(kind: str, rates: Rates) -> list[str]:
    cells = [f"{rates.ours[task]:,.0f} ({rates.speedup(task):.1f}×)" for task in TASKS]
    return [kind, *cells, f"{rates.mlir_opt / rates.ours['verify']:.1f}" if rates.mlir_opt else "-"]


def _span(numbers: Iterable[float], unit: str) -> str:
    ordered = sorted(numbers)
    return f"{ordered[0]:,.0f} to {ordered[-1]:,.0f} {unit}"


def _speed_row(measure: str, rates: dict[str, Rates], task: str, target: str) -> list[str]:
    speedups = [rate.speedup(task) for rate in rates.values()]
    return [
        measure,
        _span((rate.ours[task] for rate in rates.values()), "ops/s"),
        _span((rate.xdsl[task] for rate in rates.values()), "ops/s"),
        f"{geometric_mean(speedups):.1f}×; least {min(speedups):.1f}×",
        target,
    ]


def _pymlir_rate(bench: Bench) -> str:
    """On plain arithmetic, and little of it: pymlir reads few ops, and takes long."""
    lines = "".join(f"%v{k + 1} = arith.addi %v{k}, %v0 : i32\n" for k in range(100))
    text = f"module {{\nfunc.func @f(%v0: i32) {{\n{lines}return\n}}\n}}"
    return f"{probes.op_count([text]) / bench.call('pymlir', probes.pymlir_time, text):,.0f} ops/s"


def _dense_row(bench: Bench, count: int) -> list[str]:
    texts = generate("dense", 10), generate("dense", count)
    ours, xdsl = (bench.call(tool, probes.parse_time, tool, *texts) for tool in probes.READERS)
    rates = (f"{count / seconds:,.0f} numbers/s" for seconds in (ours, xdsl))
    return [f"A dense literal of {count:,} numbers", *rates, f"{xdsl / ours:.0f}×", "20×"]


def _start_row(bench: Bench) -> list[str]:
    path = ROOT / "examples" / "sum.mlir"
    ours = command_time([bench.python("mlirpy"), "-m", "mlirpy", "verify", path], repeats=15)
    xdsl = command_time([bench.python("xdsl").with_name("xdsl-opt"), path], repeats=15)
    times = (f"{1000 * seconds:.0f} ms" for seconds in (ours, xdsl))
    return ["`mlirpy verify` on ten lines", *times, f"{xdsl / ours:.1f}×", "3×"]


def _bytes_per_op(bench: Bench, text: str) -> list[float]:
    ops = probes.op_count([text])
    return [bench.call(tool, probes.peak_memory, tool, text) / ops for tool in probes.READERS]


def _memory_row(by_kind: Iterable[list[float]]) -> list[str]:
    spans = (_span(of_tool, "B an op") for of_tool in zip(*by_kind, strict=True))
    return ["Peak memory", *spans, "", "under 1,400 B"]
