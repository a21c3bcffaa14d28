"""The pass form of `mlirpy.fuzz.merge_returns`."""

from __future__ import annotations

from mlirpy.ir import Operation
from mlirpy.rewrite import register_pass


@register_pass("merge-returns")
def merge_returns(root: Operation) -> None:
    """Give each function a single return. A structured function stays structured."""
    from mlirpy import fuzz  # The pass is made of transformations, and those build on the passes.

    fuzz.merge_returns(root)
