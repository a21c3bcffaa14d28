"""Rewrite patterns and their driver; passes and their manager."""

from mlirpy.rewrite.driver import apply_patterns
from mlirpy.rewrite.manager import PassError, run_passes
from mlirpy.rewrite.patterns import Pattern, pattern
from mlirpy.rewrite.pipelines import PipelineError
from mlirpy.rewrite.registered import register_pass

__all__ = [
    "PassError",
    "Pattern",
    "PipelineError",
    "apply_patterns",
    "pattern",
    "register_pass",
    "run_passes",
]
