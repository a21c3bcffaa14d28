"""How time and memory grow when each kind of input is made ten times as large."""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks import probes
from benchmarks.frame import Bench, Table
from benchmarks.workloads import KINDS, generate

SIZES = dict.fromkeys(KINDS, 1_000) | {"dense": 20_000, "nested": 100, "long_sum": 100}


def run(bench: Bench) -> Iterator[Table]:
    factors = {kind: _factors(bench, kind, size) for kind, size in SIZES.items()}
    factors["the worst"] = list(map(max, zip(*factors.values(), strict=True)))
    rows = [
        [name, f"{SIZES[name]:,}" if name in SIZES else "", *(f"{x:.1f}×" for x in of_kind)]
        for name, of_kind in factors.items()
    ]
    header = ["Kind", "From size", "Parse", "Parse and verify", "Print", "Memory"]
    yield Table("Ten times the input", header, [*rows, ["target", "", "13×", "13×", "13×", "11×"]])


def _factors(bench: Bench, kind: str, size: int) -> list[float]:
    """The small text is timed ten times over, so that both clocks run about as long."""
    small, large = generate(kind, size), generate(kind, 10 * size)
    runs = [("mlirpy", [small] * 10), ("mlirpy", [large])]
    ten_small, one_large = probes.least_times(bench, runs)
    less, more = (bench.call("mlirpy", probes.peak_memory, "mlirpy", t) for t in (small, large))
    return [*(10 * one_large[task] / ten_small[task] for task in probes.TASKS), more / less]
