"""The error that a refused edit raises."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mlirpy.diagnostics import Diagnostic, IRError, Location
from mlirpy.diagnostics.source import UNKNOWN

if TYPE_CHECKING:
    from collections.abc import Sequence

    from mlirpy.ir.operation import Operation

_USERS_SHOWN = 3


class EditError(IRError):
    """An edit would have corrupted the IR, so nothing was changed."""

    def __init__(
        self, message: str, location: Location = UNKNOWN, users: Sequence[Operation] = ()
    ) -> None:
        if users:
            names = ", ".join(f"`{user.op_name}`" for user in users[:_USERS_SHOWN])
            hidden = len(users) - _USERS_SHOWN
            message += f": it is still used by {names}" + (f" and {hidden} more" * (hidden > 0))
        diagnostic = Diagnostic("bad-edit", message, location)
        for user in users[:_USERS_SHOWN]:
            diagnostic.note(f"used by this `{user.op_name}`", user.location)
        super().__init__(diagnostic)
