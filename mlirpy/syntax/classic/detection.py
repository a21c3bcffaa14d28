"""Which syntax is a text written in?

Every classic function starts with a word that modern MLIR lacks. A text without functions can hold
only aliases, and there the absence of `affine_map<...>` tells.
"""

from __future__ import annotations

import re

from mlirpy.ir.functions import CLASSIC_KEYWORDS

_COMMENT = re.compile(r"//.*")
_BEFORE_FIRST_BODY = re.compile(r'(?:[^{"/]+|//.*){1,1000}')  # Each turn takes memory.
_FIRST_WORD = re.compile(r"(?<![\w$.@%#^!<-])(?:(?:ext|cfg|ml)func(?![\w$.])|@@)")
_FUNCTION_LINE = re.compile(r"^[ \t]*((?:ext|cfg|ml)func)[ \t]+@", re.MULTILINE)
_BARE_ALIAS = re.compile(r"\s*#[\w$.-]+\s*=\s*\(")
_MODERN_SIGN = re.compile(
    r"[@!]|\w<|\(\s*\)\s*->\s*\(\s*\)|\b(?:[su]?i[0-9]+|b?f[0-9]+|index|none)\b"
)


def is_classic(text: str) -> bool:
    end = 0
    while found := _BEFORE_FIRST_BODY.match(text, end):
        end = found.end()
    head = _COMMENT.sub("", text[:end])
    if _FIRST_WORD.search(head) or first_function(text):
        return True
    return end == len(text) and bool(_BARE_ALIAS.match(head)) and not _MODERN_SIGN.search(head)


def first_function(text: str) -> re.Match[str] | None:
    """The first line that starts a classic function; group 1 is its keyword."""
    may_have_one = any(word in text for word in CLASSIC_KEYWORDS.values())  # Quicker.
    return _FUNCTION_LINE.search(text) if may_have_one else None
