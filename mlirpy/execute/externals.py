"""Calls of functions that the module only declares: to Python's, or to our printing functions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from mlirpy.execute import printing
from mlirpy.execute.conversions import ArgumentError, contents, from_python, to_python
from mlirpy.ir.functions import FunctionLike
from mlirpy.runtime import Buffer, protocol
from mlirpy.runtime.faults import Fault


class ExternalCall(NamedTuple):
    """A call, with the contents that its memrefs had at the time."""

    name: str
    arguments: tuple[Any, ...]


class _CheckedBuffer(Buffer):
    """What an external function stores is checked, wrapped and rounded like any other input."""

    __slots__ = ()

    def __len__(self) -> int:
        if not self.rank:
            raise TypeError("a memref of rank 0 has no length; its element is `buffer[()]`")
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        """Without it, Python would index on past the end, and the program would get the blame."""
        return islice(self.tolist(), len(self))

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
    """`write` takes what is printed, and `calls` is where to record them, if anywhere."""

    def __init__(
        self,
        functions: Mapping[str, Callable[..., Any]],
        write: Callable[[str], object],
        calls: list[ExternalCall] | None = None,
    ) -> None:
        self.functions, self.write, self.calls = functions, write, calls

    def call(self, declaration: FunctionLike, arguments: Sequence[Any]) -> tuple[Any, ...]:
        name, types = declaration.name, declaration.function_type.results
        function = self.functions.get(name) or self.functions.get(f"@{name}")
        if self.calls is not None:
            self.calls.append(ExternalCall(name, tuple(map(contents, arguments))))
        if function is None:
            self._print(declaration, arguments)
            return ()
        returned = function(*map(_lend, arguments))
        results = returned if len(types) > 1 else (returned,) * len(types)
        try:
            if not isinstance(results, tuple | list) or len(results) != len(types):
                raise ArgumentError(f"expected a tuple of {len(types)} values")
            return tuple(map(from_python, results, types))
        except ArgumentError as error:
            reason = error.diagnostics[0].message
            raise ArgumentError(f"the result of `@{name}`: {reason}") from None

    def _print(self, declaration: FunctionLike, arguments: Sequence[Any]) -> None:
        text_of = printing.function_for(declaration)
        if text_of is None:
            message = f"`@{declaration.name}` has no body, and nothing stands in for it"
            fault = Fault(message, "no-external")
            fault.diagnostics[0].help("from Python, pass a function under its name in `externals`")
            raise fault
        protocol.require_sound(*arguments)
        self.write(text_of(*arguments))
