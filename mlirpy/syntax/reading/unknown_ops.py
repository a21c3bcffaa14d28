"""The errors for an op name that we do not know."""

from __future__ import annotations

from mlirpy.diagnostics import Diagnostic, Location
from mlirpy.ir import registry


def custom(name: str, location: Location) -> Diagnostic:
    """For a name without quotes."""
    dialect = registry.dialect_of(name)
    if "." in name and not registry.is_defined_dialect(dialect):
        message = f"cannot read the custom syntax of `{name}`: mlirpy has no `{dialect}` dialect"
        error = Diagnostic("unknown-op", message, location)
        return error.help("any op can be read in generic form: `mlir-opt --mlir-print-op-generic`")
    return _misspelt(name, location)


def generic(name: str, location: Location, allow_unregistered: bool) -> Diagnostic | None:
    """For a name in quotes; None if the op may stay unknown."""
    if not name or "\0" in name:
        return Diagnostic("syntax", "an op's name cannot be empty or hold a NUL", location)
    if "." in name and registry.is_defined_dialect(registry.dialect_of(name)):
        return _misspelt(name, location)
    if not allow_unregistered:
        return Diagnostic("unknown-op", f"`{name}` is not an op of a known dialect", location)
    return None


def _misspelt(name: str, location: Location) -> Diagnostic:
    error = Diagnostic("unknown-op", f"there is no op `{name}`", location)
    return error.suggest(name, (cls.op_name for cls in registry.op_classes()))
