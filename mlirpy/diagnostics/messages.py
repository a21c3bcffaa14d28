"""Diagnostics as data, and the exception that carries them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from mlirpy.diagnostics.source import UNKNOWN, Location
from mlirpy.limits import MAX_DIAGNOSTICS

MAX_MESSAGE_LENGTH = 600


def shorten(text: str, limit: int = MAX_MESSAGE_LENGTH) -> str:
    """Cut the middle out of a long text: a message may quote a huge type or name."""
    if len(text) <= limit:
        return text
    return f"{text[: limit * 2 // 3]} ... {text[-(limit // 3) :]}"


def plural(count: int, noun: str, nouns: str = "") -> str:
    """`1 operand`, `2 operands`."""
    return f"1 {noun}" if count == 1 else f"{count} {nouns or noun + 's'}"


class Note(NamedTuple):
    """An addition to a diagnostic. One with a location is drawn as a label under that source."""

    message: str
    location: Location | None = None
    kind: Literal["note", "help"] = "note"

    def __str__(self) -> str:
        return self.message


class Diagnostic:
    """One finding: a headline that stands alone, the place, and notes that explain.

    `label` is written beside the marked span. `note` and `help` return the diagnostic, to chain.
    """

    def __init__(
        self,
        code: str,
        message: str,
        location: Location = UNKNOWN,
        label: str = "",
        severity: Literal["error", "warning", "remark"] = "error",
    ) -> None:
        self.code = code
        self.message = shorten(message)
        self.location = location
        self.label = shorten(label)
        self.severity = severity
        self.notes: list[Note] = []

    def note(self, message: str, location: Location | None = None) -> Diagnostic:
        self.notes.append(Note(shorten(message), location))
        return self

    def help(self, message: str) -> Diagnostic:
        self.notes.append(Note(shorten(message), None, "help"))
        return self

    def suggest(self, word: str, candidates: Iterable[str]) -> Diagnostic:
        """Add "did you mean" if one of the candidates is close to the misspelt word."""
        from difflib import get_close_matches  # Slow to import, and only mistakes need it.

        close = get_close_matches(word[:80], [c for c in candidates if len(c) <= 80], 1, 0.65)
        return self.help(f"did you mean `{close[0]}`?") if close else self

    def __str__(self) -> str:
        from mlirpy.diagnostics.rendering import render

        return render(self)

    def __repr__(self) -> str:
        return f"<Diagnostic {self.code} at {self.location}: {self.message}>"


def capped(diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
    """As many as anybody would read, then one that says where the rest begin."""
    if len(diagnostics) <= MAX_DIAGNOSTICS:
        return list(diagnostics)
    message = f"too many errors: only the first {MAX_DIAGNOSTICS} are shown"
    notice = Diagnostic("limit", message, diagnostics[MAX_DIAGNOSTICS].location, "the next is here")
    return [*diagnostics[:MAX_DIAGNOSTICS], notice]


class IRError(Exception):
    """The base of every error about a user's IR. `diagnostics` holds at least one finding."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__()
        self.diagnostics = capped(diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))

    def __reduce__(self) -> tuple[Any, ...]:
        # Subclasses have constructors of their own, so go round them.
        return Exception.__new__, (type(self),), self.__dict__
