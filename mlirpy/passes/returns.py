"""The pass form of `mlirpy.fuzz.merge_returns`."""

from __future__ import annotations

from importlib import import_module

from mlirpy.ir import Operation
from mlirpy.rewrite import register_pass


@register_pass("merge-returns")
def merge_returns(root: Operation) -> None:
    """Give each function a single return. A structured function stays structured.

    It is made of transformations, and those build on the passes. So only its name is registered
    here, and the layer above is loaded when it runs.
    """
    import_module("mlirpy.fuzz").merge_returns(root)
