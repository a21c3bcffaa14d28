"""Pictures and pages of IR.

To read it, start with `listing` (printed IR that remembers its nodes) and `dot`. Making a picture
needs no extra; laying it out as SVG or PNG needs pygraphviz.
"""

from mlirpy.views.control_flow import cfg
from mlirpy.views.dominance import dominator_tree
from mlirpy.views.grid import iterations
from mlirpy.views.picture import Picture
from mlirpy.views.report import PassReport, pass_report
from mlirpy.views.uses import def_use

__all__ = ["PassReport", "Picture", "cfg", "def_use", "dominator_tree", "iterations", "pass_report"]
