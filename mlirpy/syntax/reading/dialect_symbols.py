"""What `#name` or `!name` starts: an alias, an attribute or type that we define, or another's.

Another dialect's `<...>` follows rules that we do not know, so it is one token, found by counting
brackets outside strings. In it `//` is text and `->` closes nothing.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from mlirpy.diagnostics import Diagnostic, IRError
from mlirpy.ir import registry
from mlirpy.ir.attribute import Attribute
from mlirpy.ir.formats.draft import Token
from mlirpy.syntax.reading.base import Reader

_SIGNIFICANT = re.compile(r'->|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[][(){}<>"\0]')
_CLOSING = {"<": ">", "(": ")", "[": "]", "{": "}"}


def refine(reader: Reader, token: Token, selector: Callable[[type[Attribute]], str]) -> Token:
    name, start, _ = token
    end = start + len(name)
    has_body = reader.source.text.startswith("<", end)
    if "." not in name and not has_body:
        return token
    if cls := registry.attribute_class(name):
        return name, start, selector(cls)
    noun = "type" if name[0] == "!" else "attribute"
    if registry.is_defined_dialect(dialect := registry.dialect_of(name)):
        message = f"the `{dialect}` dialect has no {noun} `{name}`"
        known = (cls.qualified_name for cls in registry.attribute_classes())
        raise IRError(Diagnostic(f"bad-{noun}", message, reader.locate(token)).suggest(name, known))
    end = _end_of_body(reader, end) if has_body else end
    return reader.source.text[start:end], start, f"DIALECT_{noun.upper()}"


def _end_of_body(reader: Reader, start: int) -> int:
    awaited: list[str] = []
    for match in _SIGNIFICANT.finditer(reader.source.text, start):
        mark = match[0]
        if mark in _CLOSING:
            awaited.append(_CLOSING[mark])
        elif len(mark) == 1:
            if mark != (expected := awaited.pop()):
                reader.fail(
                    "syntax", f"expected `{expected}`, found `{mark}`", (mark, match.start(), "")
                )
            if not awaited:
                return match.end()
    reader.fail("syntax", "this `<` is never closed", ("<", start, ""))
