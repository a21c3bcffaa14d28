"""Each extreme input at full size, in a process with a cap on memory and time. Needs Unix."""

from __future__ import annotations

import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.extremes import PROGRAMS, REFUSALS, exercise, refusal
from benchmarks.frame import Bench, Table

MAX_BYTES = 4_000_000_000
MAX_SECONDS = 300
CASES = PROGRAMS | REFUSALS


def run(bench: Bench) -> Iterator[Table]:
    header = ["Input", "Outcome", "Seconds", "Peak MB"]
    for title, cases in (("Parse, verify, print, clone, pickle", PROGRAMS), ("Refusals", REFUSALS)):
        yield Table(title, header, [_row(bench, name) for name in cases])


def _row(bench: Bench, name: str) -> list[str]:
    size = CASES[name].size
    size = min(size, 100_000) if bench.is_quick else size
    try:
        outcome, seconds, peak = bench.call("mlirpy", attempt, name, size)
    except subprocess.CalledProcessError as error:
        return [f"{size:,} {name}", f"FAILED with status {error.returncode}", "", ""]
    return [f"{size:,} {name}", outcome, f"{seconds:.2f}", f"{peak / 1e6:,.0f}"]


def attempt(name: str, size: int) -> tuple[str, float, int]:
    """What happened, the time that it took, and the bytes of the whole process."""
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_SECONDS, MAX_SECONDS))
    if sys.platform == "linux":  # Other systems do not enforce it.
        resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    text = CASES[name].text(size)
    start = time.process_time()
    if CASES[name].code:
        error = refusal(text)
        outcome = f"`{error.diagnostics[0].code}`, in {len(str(error)):,} characters"
    else:
        outcome = f"{exercise(text):,} ops"
    return outcome, time.process_time() - start, _peak_bytes()


def _peak_bytes() -> int:
    if sys.platform == "linux":  # There `ru_maxrss` starts at the size of the parent process.
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024)
