"""The `cf` dialect: branches between blocks."""

from __future__ import annotations

from collections.abc import Sequence

from mlirpy.ir.attribute import Attribute
from mlirpy.ir.fields import Successor
from mlirpy.ir.interfaces import Branch
from mlirpy.ir.operation import Edge

__all__ = ["Br"]


class Br(Branch, name="cf.br", classic="br"):
    """Go to a block: `cf.br ^next(%x : i32)`."""

    dest = Successor()
    syntax = "$dest"

    def evaluate(self) -> int:
        return 0

    def known_edge(self, constants: Sequence[Attribute | None]) -> Edge:
        return self.dest
