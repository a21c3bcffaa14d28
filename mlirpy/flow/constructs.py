"""Constructs: the blocks that make up a selection, a switch, a case, a loop or its continuation.

Each is a subtree of the structural dominator tree with one or two subtrees cut off.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from mlirpy.flow.nodes import Node
from mlirpy.flow.outlines import Ending

Kind = Literal["selection", "switch", "case", "loop", "continue"]


class Construct(NamedTuple):
    """`exit` is the latch for the kind `continue`, and otherwise the header's merge."""

    kind: Kind
    entry: Any
    exit: Any
    blocks: tuple[Any, ...]


class Part(NamedTuple):
    """A construct as the rules need it: in nodes, with its header. `nodes` is an ordered set."""

    kind: Kind
    header: Node[Any]
    entry: Node[Any]
    exit: Node[Any]
    nodes: dict[Node[Any], None]

    def as_construct(self) -> Construct:
        blocks = tuple(node.block for node in self.nodes)
        return Construct(self.kind, self.entry.block, self.exit.block, blocks)

    def leaving_edges(self) -> Iterator[tuple[Node[Any], Node[Any]]]:
        for source in self.nodes:
            targets = dict.fromkeys(source.successors)
            yield from ((source, target) for target in targets if target not in self.nodes)

    def __str__(self) -> str:
        noun = "continue construct" if self.kind == "continue" else self.kind
        return f"the {noun} that starts at {self.entry}"


def parts_of(header: Node[Any]) -> Iterator[Part]:
    """The constructs that a block declares. A loop without a latch has no continue construct."""
    merge, target = header.merge, header.continue_target
    if merge is None:
        return
    if target is None:
        kind: Kind = "switch" if header.ending is Ending.SWITCH else "selection"
        yield Part(kind, header, header, merge, _subtree(header, merge))
        for case in header.cases:
            yield Part("case", header, case, merge, _subtree(case, merge))
        return
    yield Part("loop", header, header, merge, _subtree(header, merge, target))
    if latch := header.latch:
        yield Part("continue", header, target, latch, _subtree(target, latch) | {latch: None})


def _subtree(root: Node[Any], *cuts: Node[Any]) -> dict[Node[Any], None]:
    """The nodes that `root` structurally dominates and no cut does."""
    if any(cut.structurally_dominates(root) for cut in cuts):
        return {}
    tree = root._structure.structural_tree
    found = [root]
    for node in found:
        found += [child for child in tree.children(node) if child and child not in cuts]
    return dict.fromkeys(found)
