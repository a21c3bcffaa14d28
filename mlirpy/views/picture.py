"""A picture: DOT text, which Graphviz lays out when SVG or PNG is asked for."""

from __future__ import annotations

import os
import re
from html import escape
from pathlib import Path

from mlirpy.diagnostics import Diagnostic, IRError
from mlirpy.extras import MissingExtra, require
from mlirpy.ir import Operation

FORMATS = ("svg", "png", "dot")

_DOTS_PER_INCH = 144
_LARGEST_PNG = 40  # Inches a side, so that a bitmap takes about 130 MB at most.
# The prologue, and Graphviz's names for nodes, which a browser would show as tooltips.
_CLUTTER = re.compile(r'\A.*?(?=<svg)|<title>.*?</title>\n|<!--.*?-->\n|(?<=<g) id="\w+"', re.S)


class Picture:
    """`dot` is its source. In a notebook it shows itself."""

    def __init__(self, dot: str) -> None:
        self.dot = dot

    def svg(self) -> str:
        """One `<svg>` element, for a file or for a page."""
        return _CLUTTER.sub("", self._drawn("svg").decode())

    def png(self) -> bytes:
        return self._drawn("png", dpi=_DOTS_PER_INCH, size=_LARGEST_PNG)

    def to_bytes(self, format: str) -> bytes:
        """What a file of that format holds."""
        if format not in FORMATS:
            raise ValueError(f"a picture is `svg`, `png` or `dot`, not `{format}`")
        return (
            self.png()
            if format == "png"
            else (self.svg() if format == "svg" else self.dot).encode()
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file whose name ends in `.svg`, `.png` or `.dot`."""
        Path(path).write_bytes(self.to_bytes(Path(path).suffix.lower().removeprefix(".")))

    def _drawn(self, format: str, **attributes: object) -> bytes:
        graph = require("pygraphviz", "laying out a picture").AGraph(string=self.dot)
        graph.graph_attr.update(attributes)
        return bytes(graph.draw(format=format, prog=graph.graph_attr.get("layout") or "dot"))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        try:
            return {"image/svg+xml": self.svg()}
        except MissingExtra as error:
            return {"text/html": f"<p>{escape(str(error))}</p>", "text/plain": str(error)}

    def __repr__(self) -> str:
        return f"<Picture of {self.dot.count(chr(10))} lines of DOT>"


def require_small(count: int, limit: int, noun: str, function: Operation) -> None:
    """Laying out a graph takes more than linear time, and nobody could read the result."""
    if count > limit:
        message = f"this picture would have {count:,} {noun}; the limit is {limit:,}"
        raise IRError(Diagnostic("limit", message, function.location))
