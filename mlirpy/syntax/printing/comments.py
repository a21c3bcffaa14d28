"""Print a module with the comments and blank lines of its source.

The IR holds no comments, but each op knows its offset in the source. So the printed text is cut
into items (an op, a label, a closing brace, an alias), each with the offset that it came from. A
comment after code goes after the item before it; any other goes above the next item. The printer
puts an op on one line, so comments from the middle of an op move above it, in order.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from mlirpy.diagnostics.source import Source
from mlirpy.ir.blocks import Region
from mlirpy.ir.operation import Operation
from mlirpy.syntax.outline import Comment, Outline, last_before
from mlirpy.syntax.printing.base import Node, Printer


class _Item:
    def __init__(self, text: str) -> None:
        self.text = text.rstrip("\n")
        self.above: list[str] = []
        self.after = ""

    def lines(self) -> Iterator[str]:
        code = self.text.lstrip(" ")
        indent = " " * (len(self.text) - len(code) + 2 * code.startswith("}"))
        yield from (comment and indent + comment for comment in self.above)
        yield f"{self.text} {self.after}" if self.after else self.text


def print_with_comments(printer: Printer, original: Operation, source: Source) -> str:
    """`original` was read from `source`; the printer's root is that, or a converted copy."""
    nodes = list(_nodes(original))
    outline = Outline(source, {start for node in nodes if (start := _start(node)) is not None})
    items, by_offset = _cut(printer, outline)
    origins = {*(_origin(node, outline) for node in nodes), *outline.definitions.values()}
    landmarks = sorted(origin for origin in origins if origin is not None)
    printed = sorted(by_offset)
    top, bottom = _Item(""), _Item("")

    # A heading such as `// RUN:` stays on top, even if aliases move up past the first op.
    comments = outline.comments
    first = landmarks[0] if landmarks else 0
    heading = max(
        (n for n, c in enumerate(comments, 1) if c.start < first and not c.text), default=0
    )
    top.above = [comment.text for comment in comments[:heading]]

    last_trailing = {last_before(landmarks, c.start): c.start for c in comments if c.follows_code}
    for comment in comments[heading:]:
        previous = last_before(landmarks, comment.start)
        item, trailing = by_offset.get(previous), last_trailing.get(previous, -1)
        if item and comment.start == trailing:
            item.after = comment.text
        elif item and (comment.start < trailing or _is_in_brackets(comment, previous, outline)):
            item.above += filter(None, [comment.text])
        else:
            index = bisect_right(printed, comment.start)
            following = by_offset[printed[index]] if index < len(printed) else bottom
            following.above.append(comment.text)
    return _joined([*top.above, *(line for item in items for line in item.lines()), *bottom.above])


def _is_in_brackets(comment: Comment, item_start: int, outline: Outline) -> bool:
    return comment.bracket >= item_start and comment.bracket not in outline.bodies


def _nodes(root: Operation) -> Iterator[Node]:
    for op in root.walk():
        yield op
        yield from op.regions
        yield from (block for region in op.regions for block in region)


def _start(node: Node | None) -> int | None:
    """None for what the source only implies."""
    if node is None or isinstance(node, Region) or node.location.start == node.location.end:
        return None
    return node.location.start


def _cut(printer: Printer, outline: Outline) -> tuple[list[_Item], dict[int, _Item]]:
    """The printed items in order, and by source offset the first that came from there."""
    text, lines = printer.trace()
    origins: dict[int, int | None] = {0: None}
    for offset, node in lines:
        origins[offset] = _origin(node, outline)
    for name, offset in Outline(Source("", text)).definitions.items():
        origins[offset] = outline.definitions.get(name)
    items: list[_Item] = []
    by_offset: dict[int, _Item] = {}
    for start, end in pairwise([*sorted(origins), len(text)]):
        if start < end:
            items.append(_Item(text[start:end]))
            if (origin := origins[start]) is not None:
                by_offset.setdefault(origin, items[-1])
    return items, by_offset


def _origin(node: Node, outline: Outline) -> int | None:
    """Where the source has the op, the label, or the region's closing brace."""
    if not isinstance(node, Region):
        return _start(node)
    op = node.parent_op
    if op is None or (start := _start(op)) is None:
        return None
    ends = outline.ends.get(start, [])  # An empty dictionary may have passed for a first body.
    index = op.regions.index(node) + max(len(ends) - len(op.regions), 0)
    return ends[index] if index < len(ends) else None


def _joined(lines: list[str]) -> str:
    """With no blank line at either end, and never two in a row."""
    kept = [line for before, line in pairwise(["", *lines]) if line or before]
    return "\n".join(kept).rstrip("\n") + "\n" if kept else ""
