"""Structured control flow: a CFG may declare where each selection and loop ends.

`declarations` reads and writes the attributes, `structure` and `nodes` answer questions about the
graph, `constructs` finds its parts, and `rules` judges them by the rules of SPIR-V.
"""

from mlirpy.flow.checking import is_structured, verify_structure
from mlirpy.flow.constructs import Construct
from mlirpy.flow.declarations import declare_loop, declare_selection, drop_structure
from mlirpy.flow.nodes import BlockType, Node
from mlirpy.flow.skeleton import to_spirv_skeleton
from mlirpy.flow.structure import Structure
from mlirpy.flow.violations import StructureError, Violation

__all__ = [
    "BlockType",
    "Construct",
    "Node",
    "Structure",
    "StructureError",
    "Violation",
    "declare_loop",
    "declare_selection",
    "drop_structure",
    "is_structured",
    "to_spirv_skeleton",
    "verify_structure",
]
