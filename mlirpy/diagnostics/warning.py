"""Where a finding goes that need not stop the work."""

from __future__ import annotations

import warnings
from collections.abc import Callable

from mlirpy.diagnostics.messages import Diagnostic

Warn = Callable[[Diagnostic], None]


def python_warning(warning: Diagnostic) -> None:
    """For scripts. The command line draws a warning as it draws an error."""
    warnings.warn(f"{warning.location}: {warning.message}", stacklevel=2)
