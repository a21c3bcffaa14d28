"""Draw a function's dominator tree."""

from __future__ import annotations

from mlirpy.analysis import dominance_frontiers
from mlirpy.ir.functions import FunctionLike
from mlirpy.views import dot
from mlirpy.views.boxes import BoxGraph
from mlirpy.views.control_flow import HEADER_FILL, LABEL_FILL, title_of
from mlirpy.views.listing import Span, coloured
from mlirpy.views.picture import Picture


def dominator_tree(function: FunctionLike) -> Picture:
    """Each box of the CFG under its immediate dominator, and each block's dominance frontier."""
    graph = BoxGraph(function)
    regions = dict.fromkeys(box.block.region for box in graph.boxes)
    frontiers = {b: f for r in filter(None, regions) for b, f in dominance_frontiers(r).items()}
    out = dot.Graph(dot.caption(f"Dominator tree of @{function.name}"), nodesep=0.3, ranksep=0.35)
    for box in graph.boxes:
        fill = LABEL_FILL if box.is_labelled else HEADER_FILL if box.header else "white"
        rows = [title_of(box, graph)]
        if not box.is_labelled and len(box.ops) > 1:
            rows.append([Span(f"and {len(box.ops) - 1} more", "comment")])
        cells: list[tuple[str, str]] = [(dot.code(rows), fill)]
        if box not in graph.tree:
            cells.append((dot.words("unreachable", dot.RED), "white"))
        elif box.is_labelled and (frontier := frontiers.get(box.block)):
            names = coloured(", ".join(map(graph.listing.name, frontier)))
            cells.append((dot.code([[Span("frontier: ", "comment"), *names]], 40), "white"))
        out.node(box, label=dot.table(cells))
        if parent := graph.tree.parent(box):
            out.edge(parent, box)
    return Picture(str(out))
