"""How strings and names are written.

A string in the IR is bytes. Here it is a `str` in which a byte that is not UTF-8 appears as a lone
surrogate (Python's `surrogateescape`), so that any bytes survive.
"""

from __future__ import annotations

import re

_BARE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_$.]*")
_NEEDS_ESCAPE = re.compile(r'[^ -~]|["\\]')


def quoted(text: str) -> str:
    """A string literal in printable ASCII."""
    return '"' + _NEEDS_ESCAPE.sub(_escape, text) + '"'


def bare_or_quoted(name: str) -> str:
    """A symbol or attribute name, in quotes only if it needs them."""
    return name if _BARE_NAME.fullmatch(name) else quoted(name)


def _escape(match: re.Match[str]) -> str:
    return "".join(f"\\{byte:02X}" for byte in match[0].encode(errors="surrogateescape"))
