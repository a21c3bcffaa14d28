"""Orders and dominators over any successor function."""

from mlirpy.graphs.components import strongly_connected_components
from mlirpy.graphs.dominators import DominatorTree
from mlirpy.graphs.orders import postorder, reverse_postorder, shortest_path

__all__ = [
    "DominatorTree",
    "postorder",
    "reverse_postorder",
    "shortest_path",
    "strongly_connected_components",
]
