"""What each reader is timed on. Every function here runs in a process of its own."""

from __future__ import annotations

import gc
import io
import tracemalloc
from collections.abc import Callable
from typing import Any, NamedTuple

from benchmarks.frame import Bench, cpu_time

TASKS = ("parse", "verify", "print")


class Reader(NamedTuple):
    parse: Callable[[str], Any]
    parse_and_verify: Callable[[str], Any]
    print: Callable[[Any], str]


def xdsl_context() -> Any:
    """With every dialect on offer, as in `xdsl-opt --allow-unregistered-dialect`."""
    from xdsl.context import Context
    from xdsl.dialects import get_all_dialects

    context = Context(allow_unregistered=True)
    for name, load in get_all_dialects().items():
        context.register_dialect(name, load)
    return context


def _xdsl() -> Reader:
    from xdsl.parser import Parser
    from xdsl.printer import Printer

    context = xdsl_context()

    def parse(text: str) -> Any:
        return Parser(context, text).parse_module()

    def parse_and_verify(text: str) -> Any:
        (module := parse(text)).verify()
        return module

    def show(module: Any) -> str:
        Printer(stream := io.StringIO()).print_op(module)
        return stream.getvalue()

    return Reader(parse, parse_and_verify, show)


def _mlirpy() -> Reader:
    import mlirpy

    return Reader(lambda text: mlirpy.parse(text, verify=False), mlirpy.parse, str)


READERS = {"mlirpy": _mlirpy, "xdsl": _xdsl}


def times(tool: str, texts: list[str], repeats: int) -> dict[str, float]:
    """Seconds for each task over all the texts, once the tool's imports and tables are loaded."""
    reader = READERS[tool]()
    printing = _print_time(reader, list(map(reader.parse_and_verify, texts)), repeats + 1)
    return {
        "parse": cpu_time(lambda: list(map(reader.parse, texts)), repeats),
        "verify": cpu_time(lambda: list(map(reader.parse_and_verify, texts)), repeats),
        "print": printing,
    }


def least_times(bench: Bench, runs: list[tuple[str, list[str]]]) -> list[dict[str, float]]:
    """For each tool and its texts. They take turns, so a slow spell of the machine hits all."""
    rounds = [
        [bench.call(tool, times, tool, texts, 1) for tool, texts in runs]
        for _ in range(bench.rounds)
    ]
    return [
        {task: min(seconds[task] for seconds in of_run) for task in TASKS}
        for of_run in zip(*rounds, strict=True)
    ]


def _print_time(reader: Reader, modules: list[Any], repeats: int) -> float:
    return cpu_time(lambda: list(map(reader.print, modules)), repeats)


def parse_time(tool: str, warm_up: str, text: str) -> float:
    reader = READERS[tool]()
    reader.parse(warm_up)
    return cpu_time(lambda: reader.parse(text), 1)


def peak_memory(tool: str, text: str) -> int:
    """The most bytes that parsing and verifying hold at once, imports and tables aside."""
    reader = READERS[tool]()
    reader.parse_and_verify(text)
    gc.collect()
    tracemalloc.start()
    reader.parse_and_verify(text)
    return tracemalloc.get_traced_memory()[1]


def op_count(texts: list[str]) -> int:
    import mlirpy

    return sum(1 for text in texts for _ in mlirpy.parse(text).walk())


def pymlir_time(text: str) -> float:
    from mlir.parser import Parser

    parser = Parser()
    return cpu_time(lambda: parser.parse(text), 1)
