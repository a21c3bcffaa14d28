"""A grammar's parse tables, as plain data that JSON can hold."""

from __future__ import annotations

import re
from operator import itemgetter
from typing import Any

DEFAULT = ""
"""In a row, the key of the reduction to make when no other entry fits."""
END, STRAY, WORD, PUNCTUATION = "$END", "$STRAY", "NAME", "$PUNCTUATION"


class Tables:
    """`rows[state]` maps a terminal to a state to shift to, or to `~n` to reduce by rule `n`; and a
    rule's name to the state that follows it. State 0 is the start.

    A rule is its name, its length, its action's name, and where on the stack the action's arguments
    are (0, the bottom, always holds None).
    """

    def __init__(self, data: dict[str, Any]) -> None:
        self.rows: list[dict[str, int]] = data["rows"]
        self.final_state: int = data["final_state"]
        self.rules = [(name, size, action, _picker(at)) for name, size, action, at in data["rules"]]
        self.literals: dict[str, str] = data["literals"]
        """The terminal of each keyword and punctuation mark."""
        self.selectors = frozenset(data["selectors"])
        self.word_classes = [(name, re.compile(regex)) for name, regex in data["word_classes"]]
        self.token_regex = re.compile(data["token_regex"], re.ASCII)
        self.group_terminals: list[str] = ["", *data["group_terminals"]]

    def choose(self, row: dict[str, int], terminals: str) -> int | None:
        """The action for a token that could be any of several terminals, best first."""
        action = next((row[name] for name in (*terminals.split(), DEFAULT) if name in row), None)
        if action is not None:
            row[terminals] = action  # Next time the driver finds it at once.
        return action

    def expected(self, row: dict[str, int]) -> list[str]:
        """The terminals that a state can shift."""
        names = list(row)  # Another thread may add to the row.
        is_terminal = (name for name in names if name.isupper() and not set(name) & set(" {"))
        return [name for name in is_terminal if row[name] >= 0]


def _picker(positions: list[int]) -> Any:
    """A function from the stack to a sequence of arguments."""
    if len(positions) == 1:
        return itemgetter(slice(positions[0], positions[0] + 1 or None))
    return itemgetter(*positions) if positions else itemgetter(slice(0))
