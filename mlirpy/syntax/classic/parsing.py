"""From a classic source to a module, without verifying it."""

from __future__ import annotations

from mlirpy.diagnostics import IRError
from mlirpy.diagnostics.source import Source
from mlirpy.syntax.classic.errors import explain_classic
from mlirpy.syntax.classic.reader import ClassicReader
from mlirpy.syntax.engine.driver import Stuck, drive
from mlirpy.syntax.engine.lexer import tokens
from mlirpy.syntax.parsing import Parsed
from mlirpy.syntax.reading.tables import fixed_tables


def parse_classic(source: Source, allow_unregistered: bool) -> Parsed:
    """Raises `IRError` at a mistake after which reading cannot go on."""
    tables, reader = fixed_tables("common", "classic"), ClassicReader(source, allow_unregistered)
    try:
        stream = tokens(tables, source.text, lambda word: "", {"STRING": reader.mark_return})
        return Parsed(drive(tables, stream, reader), reader.errors, reader.suspects)
    except Stuck as stuck:
        raise IRError(*reader.errors, explain_classic(stuck, tables, reader)) from None
    except IRError as error:
        raise IRError(*reader.errors, *error.diagnostics) from None
