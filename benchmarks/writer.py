"""Write synthetic IR line by line, with seeded choices."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")

STEMS = ("acc", "tmp", "v", "lhs", "rhs", "sum", "x", "t", "val", "elem")
INT_OPS = ("addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minsi")
FLOAT_OPS = ("addf", "subf", "mulf", "divf", "maximumf")
PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult")
MAX_INDENT = 16  # Keeps the text of a deep nest linear in its depth.


class Writer:
    """Collects lines, counts operations and makes the seeded choices."""

    def __init__(self, seed: int) -> None:
        self.lines: list[str] = []
        self.ops = 0
        self._depth = 0
        self._names = 0
        self._random = random.Random(seed)

    def between(self, low: int, high: int) -> int:
        """Return an integer from `low` to `high`, both included."""
        # Only random() promises the same sequence in every Python version.
        return low + int(self._random.random() * (high - low + 1))

    def pick(self, items: Sequence[T]) -> T:
        return items[self.between(0, len(items) - 1)]

    def name(self, stem: str = "") -> str:
        """Return an SSA name that has not been used before."""
        self._names += 1
        return f"%{stem or self.pick(STEMS)}_{self._names}"

    def line(self, text: str, outdent: int = 0) -> None:
        """Write a line that does not start an operation."""
        self.lines.append("  " * min(self._depth - outdent, MAX_INDENT) + text)

    def op(self, text: str) -> None:
        """Write an operation without results."""
        self.ops += 1
        self.line(text)

    def value(self, text: str) -> str:
        """Write an operation with one result and return the result's name."""
        result = self.name()
        self.op(f"{result} = {text}")
        return result

    def open(self, text: str) -> None:
        """Write the head of an operation and enter its region."""
        self.op(text + " {")
        self._depth += 1

    def close(self, tail: str = "") -> None:
        self._depth -= 1
        self.line("}" + tail)


def memref_type(w: Writer, rank: int, element: str) -> str:
    sizes = ("?" if w.between(0, 3) == 0 else 8 * w.between(16, 128) for _ in range(rank))
    return "memref<" + "".join(f"{size}x" for size in sizes) + element + ">"


def affine_expr(w: Writer) -> str:
    """Return an expression over d0, d1 and s0."""
    a, b = w.between(2, 9), w.between(1, 64)
    return w.pick(
        (
            f"d0 * {a} + d1 + {b}",
            f"d0 + s0 - d1 * {a}",
            f"(d0 + {b}) floordiv {a} + d1",
            f"(d0 + d1 * {a}) mod {b + 1}",
            f"d1 ceildiv {a} + s0 + {b}",
        )
    )
