"""An edge: one way out of a branch, to a block, with the arguments that it passes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from mlirpy.ir.blocks import Block
from mlirpy.ir.errors import EditError, require, require_each
from mlirpy.ir.values import Value

if TYPE_CHECKING:
    from mlirpy.ir.operation import Operation


class Edge(NamedTuple):
    """Successor number `index` of `op`, with the operands that it passes."""

    op: Operation
    index: int  # type: ignore[assignment]

    @property
    def block(self) -> Block:
        return self.op._successors[self.index]

    @property
    def arguments(self) -> tuple[Value, ...]:
        op = self.op
        if not op._segments:
            return ()
        return op._operands[op._segment(len(op.schema.operands) + self.index)]

    @property
    def first_operand(self) -> int:
        """Where the arguments start among the op's operands."""
        return sum(self.op._segments[: len(self.op.schema.operands) + self.index])

    @property
    def passes_operands(self) -> bool:
        """False if the block's arguments come from the op itself, or the op is unknown."""
        for field in self.op.schema.successors:
            if not field.passes_operands and self in field.items(self.op):
                return False
        return self.op.is_registered

    def redirect(self, block: Block, arguments: Iterable[Value] | None = None) -> None:
        """Lead to another block, or pass other arguments."""
        op, old = self.op, self.block
        op._require_alive()
        require(block, Block, "a block")
        if block.is_erased:
            raise EditError(f"cannot branch to `{block}`: it has been erased", op.location)
        values = None if arguments is None else require_each(arguments, Value, "values")
        if values is not None and values != self.arguments:
            if not op._segments:
                raise EditError(f"the edges of `{op.op_name}` pass no operands", op.location)
            op._replace_segment(len(op.schema.operands) + self.index, None, values)
        if block is old:
            return
        op._successors = (*op._successors[: self.index], block, *op._successors[self.index + 1 :])
        if old not in op._successors:
            del old._branches[op]
        block._branches[op] = None
