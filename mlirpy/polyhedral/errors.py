"""The errors that say why a loop nest was left as it is."""

from __future__ import annotations

from mlirpy.diagnostics import Diagnostic, IRError, Location


class IllegalTransform(IRError):
    """A transformation was refused, and nothing was changed.

    The diagnostic's code says why: `reversed-dependence`, `possible-dependence`, `bad-nest` (the
    loops do not have the shape that the transformation needs) or `limit`.
    """

    @property
    def reason(self) -> str:
        return self.diagnostics[0].message


class TooHard(IllegalTransform):
    """A question needs more work than we allow."""

    def __init__(self, message: str, location: Location) -> None:
        super().__init__(Diagnostic("limit", message, location))


def bad_nest(message: str, location: Location, help: str = "") -> IllegalTransform:
    diagnostic = Diagnostic("bad-nest", message, location)
    return IllegalTransform(diagnostic.help(help) if help else diagnostic)
