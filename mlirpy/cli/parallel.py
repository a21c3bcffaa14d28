"""Spread work over processes, and get the results in order."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from mlirpy.cli.console import UsageError
from mlirpy.scripts import load_script, loaded_scripts

T = TypeVar("T")
R = TypeVar("R")

_MAX_BATCH = 16
_MAX_SECONDS = 1_000_000


def add_jobs_argument(parser: argparse.ArgumentParser) -> None:
    summary = "use N processes; 0 for one per core (default: 1)"
    parser.add_argument("-j", "--jobs", type=natural, default=1, metavar="N", help=summary)


def natural(text: str) -> int:
    """An argument type: 0, 1, 2, ..."""
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, found `{text}`")
    return int(text)


def positive(text: str) -> float:
    """An argument type for seconds."""
    if not (text.replace(".", "", 1).isdecimal() and 0 < float(text) <= _MAX_SECONDS):
        raise argparse.ArgumentTypeError(f"expected up to {_MAX_SECONDS} seconds, found `{text}`")
    return float(text)


def ordered_map(function: Callable[[T], R], items: Sequence[T], jobs: int) -> Iterator[R]:
    """Like `map`. The function, the items and the results must pickle."""
    cores = os.cpu_count() or 1
    jobs = min(jobs or cores, 4 * cores, len(items))
    if jobs <= 1:
        yield from map(function, items)
        return

    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    others = multiprocessing.active_children()
    size = max(1, min(len(items) // (4 * jobs), _MAX_BATCH))
    with ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(loaded_scripts,)) as pool:
        try:
            starts = range(0, len(items), size)
            batches = [pool.submit(_map_all, function, items[at : at + size]) for at in starts]
            for batch in batches:
                yield from batch.result()
        except BaseException as error:  # Ctrl-C too: do not wait for the work under way.
            for worker in multiprocessing.active_children():
                if worker not in others:
                    worker.terminate()
            if isinstance(error, BrokenExecutor):
                raise UsageError("a worker process died; out of memory? try `-j 1`") from None
            raise


def _start_worker(scripts: list[str]) -> None:
    import signal
    from threading import Thread

    Thread(target=_end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent alone answers Ctrl-C.
    for path in scripts:
        if path not in loaded_scripts:  # A forked worker has them already; a spawned one has not.
            load_script(path)


def _end_with_parent() -> None:
    """If the parent is killed, a worker would otherwise wait for more work for ever."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _map_all(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    return [function(item) for item in items]
