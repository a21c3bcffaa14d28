"""LLVM's habit of keeping many small programs in one file, with `// -----` lines between them."""

from __future__ import annotations

import re

from mlirpy.diagnostics.source import Source

SEPARATOR = "// -----"
_SEPARATOR_LINE = re.compile(rf"^([ \t]*{SEPARATOR}.*)\n?", re.MULTILINE)


def split(source: Source) -> tuple[list[Source], list[str]]:
    """The sections, which keep the file's line numbers, and the lines between them."""
    parts = _SEPARATOR_LINE.split(source.text)
    sections, line = [], source.first_line
    for text in parts[::2]:
        sections.append(Source(source.name, text, line))
        line += text.count("\n") + 1
    return sections, parts[1::2]
