"""Orders and dominators over any successor function."""

from mlirpy.graphs.dominators import DominatorTree
from mlirpy.graphs.orders import postorder, reverse_postorder, shortest_path

__all__ = ["DominatorTree", "postorder", "reverse_postorder", "shortest_path"]
