"""Cut text into tokens with the one regex that was made from the grammar's terminals."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping

from mlirpy.ir.formats.draft import Token
from mlirpy.syntax.engine.tables import END, WORD, Tables

Refiner = Callable[[Token], Token]
"""Decides what a regex cannot. It returns the token that really starts there, of any length."""


def tokens(
    tables: Tables, text: str, op_terminal: Callable[[str], str], refiners: Mapping[str, Refiner]
) -> Iterator[Token]:
    """The last token is `END`. A word's terminal lists all that it could be, best first."""
    terminals = tables.group_terminals
    known = {mark: name for mark, name in tables.literals.items() if not mark[0].isidentifier()}
    position = 0
    while True:
        for match in tables.token_regex.finditer(text, position):
            group: int = match.lastindex  # type: ignore[assignment]
            spelling = match[group]
            if terminal := known.get(spelling):
                yield spelling, match.start(group), terminal
                continue
            terminal = terminals[group]
            if terminal == WORD:
                terminal = known[spelling] = _word_terminals(tables, spelling, op_terminal)
            token = spelling, match.start(group), terminal
            if terminal in refiners:
                token = refiners[terminal](token)
                if len(token[0]) != len(spelling):
                    yield token
                    position = token[1] + len(token[0])
                    break
            yield token
            if terminal == END:
                return


def _word_terminals(tables: Tables, word: str, op_terminal: Callable[[str], str]) -> str:
    classes = (name for name, regex in tables.word_classes if regex.fullmatch(word))
    return " ".join(filter(None, (tables.literals.get(word), *classes, op_terminal(word), WORD)))
