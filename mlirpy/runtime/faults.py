"""The two ways in which an op can lack a proper result: at once, or only if the result matters."""

from __future__ import annotations

from enum import Enum

from mlirpy.diagnostics import Diagnostic, IRError


class UndefinedBehavior(IRError):
    """Raised by `evaluate`. The folder then leaves the op alone; the executor says where it is."""

    def __init__(self, message: str, code: str = "undefined-behavior") -> None:
        super().__init__(Diagnostic(code, message))


class Poison(Enum):
    """A result that is harmless until a branch, an address or a divisor depends on it."""

    POISON = "poison"

    def __repr__(self) -> str:
        return "poison"

    __str__ = __repr__


POISON = Poison.POISON
