"""Calls of functions that the module only declares: to Python's, or to our printing functions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from mlirpy.execute import printing
from mlirpy.execute.conversions import ArgumentError, from_python, to_python
from mlirpy.ir.functions import FunctionLike
from mlirpy.runtime import POISON, Buffer, protocol
from mlirpy.runtime.faults import Fault


class ExternalCall(NamedTuple):
    """A call, with the contents that its memrefs had at the time."""

    name: str
    arguments: tuple[Any, ...]


class _CheckedBuffer(Buffer):
    """What an external function stores is checked, wrapped and rounded like any other input."""

    __slots__ = ()

    def __setitem__(self, indices: Sequence[int] | int, element: Any) -> None:
        super().__setitem__(indices, from_python(element, self.element))

    def assign(self, elements: Sequence[Any]) -> None:
        super().assign([from_python(element, self.element) for element in elements])


def _lend(value: Any) -> Any:
    if not isinstance(value, Buffer):
        return to_python(value)
    layout = value.shape, value.strides, value.offset
    return _CheckedBuffer(value.storage, value.cells, value.element, *layout, value.is_constant)


class Externals:
    """`calls` is where to record them, if anywhere."""

    def __init__(
        self, functions: Mapping[str, Callable[..., Any]], calls: list[ExternalCall] | None
    ) -> None:
        self.functions, self.calls = functions, calls

    def call(self, declaration: FunctionLike, arguments: Sequence[Any]) -> tuple[Any, ...]:
        name, types = declaration.name, declaration.function_type.results
        function = self.functions.get(name) or self.functions.get(f"@{name}")
        if function is None:
            function = printing.function_for(declaration)
            if function and any(argument is POISON for argument in arguments):
                raise protocol.poison_fault()
        if function is None:
            fault = Fault(f"`@{name}` has no body, and nothing stands in for it", "no-external")
            fault.diagnostics[0].help("from Python, pass a function under its name in `externals`")
            raise fault
        if self.calls is not None:
            self.calls.append(ExternalCall(name, tuple(map(to_python, arguments))))
        returned = function(*map(_lend, arguments))
        results = returned if len(types) > 1 else (returned,) * len(types)
        try:
            if not isinstance(results, tuple | list) or len(results) != len(types):
                raise ArgumentError(f"expected a tuple of {len(types)} values")
            return tuple(map(from_python, results, types))
        except ArgumentError as error:
            raise ArgumentError(
                f"the result of `@{name}`: {error.diagnostics[0].message}"
            ) from None
