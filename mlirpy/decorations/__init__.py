"""Notes such as "aligned to 16" on ops, values and types, directly or through shared groups."""

from mlirpy.decorations.manager import DecorationManager
from mlirpy.decorations.model import (
    Decoration,
    DecorationError,
    FunctionArgument,
    FunctionResult,
    Group,
    GroupUse,
    same_decoration,
)
from mlirpy.decorations.moving import drop_positional, import_groups

__all__ = [
    "Decoration",
    "DecorationError",
    "DecorationManager",
    "FunctionArgument",
    "FunctionResult",
    "Group",
    "GroupUse",
    "drop_positional",
    "import_groups",
    "same_decoration",
]
