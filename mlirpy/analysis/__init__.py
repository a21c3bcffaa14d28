"""Read-only facts about IR. Each is a snapshot: ask again after an edit."""

from mlirpy.analysis.call_graph import CallGraph
from mlirpy.analysis.dataflow import Dataflow, Solution
from mlirpy.analysis.dominance import Dominance, dominance_frontiers, dominators, post_dominators
from mlirpy.analysis.liveness import Liveness
from mlirpy.analysis.loops import NaturalLoop, is_reducible, natural_loops
from mlirpy.analysis.steps import Step

__all__ = [
    "CallGraph",
    "Dataflow",
    "Dominance",
    "Liveness",
    "NaturalLoop",
    "Solution",
    "Step",
    "dominance_frontiers",
    "dominators",
    "is_reducible",
    "natural_loops",
    "post_dominators",
]
