"""The bounds check of `mlirpy.polyhedral`, as a pass. It changes nothing."""

from __future__ import annotations

from mlirpy.diagnostics import Diagnostic, IRError
from mlirpy.ir import Operation
from mlirpy.rewrite import register_pass


@register_pass("affine-check-bounds")
def affine_check_bounds(root: Operation) -> list[Diagnostic]:
    """Prove each load and store to be in range, or fail with an iteration that is not.

    An access for which neither can be shown gets a warning.
    """
    from mlirpy.polyhedral import check_bounds  # Here, so that the other passes need no islpy.

    findings = check_bounds(root)
    if errors := [finding for finding in findings if finding.severity == "error"]:
        raise IRError(*errors)
    return findings
