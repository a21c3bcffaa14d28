"""Say in plain words why the parser stopped."""

from __future__ import annotations

from mlirpy.diagnostics import Diagnostic, Location
from mlirpy.diagnostics.messages import shorten
from mlirpy.ir.formats.rules import SELECTOR_PREFIX
from mlirpy.syntax.engine.driver import Stuck
from mlirpy.syntax.engine.tables import END, WORD, Tables
from mlirpy.syntax.reading import unknown_ops
from mlirpy.syntax.reading.base import Reader

# Where a state can start one of these rules, that says more than a list of its first tokens.
_RULES = {
    "op": "an op",
    "attribute": "an attribute",
    "type": "a type",
    "result_types": "a type",
    "signature": "a function type",
    "affine_factor": "an affine expression",
    "location": "a location",
    "element": "a number",
}
_TERMINALS = {
    "VALUE": "a value such as `%x`",
    "LABEL": "a block such as `^next`",
    "SYMBOL": "a symbol such as `@name`",
    "HASH_NAME": "an alias such as `#map`",
    "STRING": "a string",
    "INT": "an integer",
    "FLOAT": "a float",
    WORD: "a name",
}
_CODES = {"type": "bad-type", "affine_term": "non-affine", "attribute": "bad-attribute"}


def explain(stuck: Stuck, tables: Tables, reader: Reader) -> Diagnostic:
    if isinstance(stuck.__cause__, OverflowError):
        return Diagnostic("limit", str(stuck.__cause__), reader.locate(stuck.previous))
    if stuck.rule:
        code = next((code for part, code in _CODES.items() if part in stuck.rule), "syntax")
        return Diagnostic(code, str(stuck.__cause__), reader.locate(stuck.previous))
    text, _, terminal = stuck.token
    location = reader.locate(stuck.token)
    if stuck.row is None:
        return Diagnostic("limit", "this is nested too deeply", location)
    if "op" in stuck.row and terminal.endswith(WORD):
        return unknown_ops.custom(text, location)
    expected = _expectation(stuck.row, tables)
    found = "the end of the file" if terminal == END else f"`{shorten(text, 60)}`"
    error = Diagnostic("syntax", f"expected {expected}, found {found}", location)
    before = reader.locate(stuck.previous)
    if "op" not in stuck.row and before.line < location.line:  # The line ends too soon.
        error.location = Location(before.source, before.end, before.end)
    return error


def _expectation(row: dict[str, int], tables: Tables) -> str:
    if rule := next((rule for rule in _RULES if rule in row), None):
        return _RULES[rule]
    spellings = {name: f"`{text}`" for text, name in tables.literals.items()} | _TERMINALS
    names = (name for name in tables.expected(row) if not name.startswith(SELECTOR_PREFIX))
    *others, last = sorted({spellings[name] for name in names if name in spellings}) or ["more"]
    return f"{', '.join(others)} or {last}" if others else last
