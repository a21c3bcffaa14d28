"""What the suites share: the peers' environments, clocks and tables.

Every time is CPU time, which other work on the machine disturbs least. The peers' interpreters
import this module too, so it needs only the standard library.
"""

from __future__ import annotations

import gc
import json
import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
POLYBENCH = ROOT.parent / "shared" / "corpus" / "polybench"
PEERS = {"xdsl": "0.74.0", "pymlir": "0.5"}


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def __str__(self) -> str:
        lines = [self.header, *self.rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        text = "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
        return f"### {self.title}\n\n{text}"


class Bench(NamedTuple):
    """A tool is "mlirpy" or one of `PEERS`."""

    peers: Path
    is_quick: bool

    @property
    def rounds(self) -> int:
        """How often to repeat a timing. The least counts, and the first may pay for imports."""
        return 2 if self.is_quick else 9

    def python(self, tool: str) -> Path:
        """The interpreter that can import a tool. A peer is installed now if need be."""
        if tool == "mlirpy":
            return Path(sys.executable)
        home = self.peers / tool  # Not one for both: pymlir's old lark would replace ours.
        python = home / ("Scripts" if os.name == "nt" else "bin") / "python"
        if not (stamp := home / f"has-{PEERS[tool]}").exists():
            print(f"installing {tool} {PEERS[tool]} in {home}", file=sys.stderr)
            subprocess.run([sys.executable, "-m", "venv", home], check=True)
            install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
            subprocess.run([python, *install, f"{tool}=={PEERS[tool]}"], check=True)
            stamp.touch()
        return python

    def call(self, tool: str, function: Callable[..., Any], *arguments: Any) -> Any:
        """Run a top-level function in a new process of the tool's interpreter.

        Arguments and result travel as JSON. The function imports its tool inside its body.
        """
        done = subprocess.run(
            [self.python(tool), "-m", __name__, function.__module__, function.__name__],
            input=json.dumps(arguments).encode(),
            stdout=subprocess.PIPE,
            cwd=ROOT,
            check=True,
        )
        return json.loads(done.stdout.splitlines()[-1])


def cpu_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The least of several times, in seconds."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.process_time()
        result = work()
        gc.collect(0)  # Whoever put off the collector's look at the new objects pays for it.
        times.append(time.process_time() - start)
        del result
    return min(times)


def command_time(command: Sequence[str | Path], text: str = "", repeats: int = 7) -> float:
    """The least time of a whole process that is given `text` as its input. Needs Unix."""
    from resource import RUSAGE_CHILDREN, getrusage

    times = []
    for _ in range(repeats):
        before = sum(getrusage(RUSAGE_CHILDREN)[:2])
        subprocess.run(command, input=text.encode(), capture_output=True, cwd=ROOT, check=True)
        times.append(sum(getrusage(RUSAGE_CHILDREN)[:2]) - before)
    return min(times)


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", info.read_text()) if info.exists() else None
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {platform.system()},"
        f" {platform.python_implementation()} {platform.python_version()};"
        f" {', '.join(map(' '.join, PEERS.items()))}"
    )


if __name__ == "__main__":  # The far end of `Bench.call`.
    called = getattr(import_module(sys.argv[1]), sys.argv[2])
    print("\n" + json.dumps(called(*json.load(sys.stdin))))
