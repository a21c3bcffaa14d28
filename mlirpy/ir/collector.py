"""Keep Python's cycle collector from looking at IR again and again while it is being made."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Building IR makes many objects and no garbage, so collecting meanwhile only wastes time."""
    if not gc.isenabled():  # Perhaps by another thread, which will then restore it.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
