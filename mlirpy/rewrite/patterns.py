"""A pattern is a function that looks at one op and may offer something better."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, overload

from mlirpy.ir import Builder, Operation, Value

Op = TypeVar("Op", bound=Operation)
Replacement = Value | Operation | Sequence[Value] | None


class Pattern:
    """What `@pattern` makes of a function."""

    def __init__(
        self, roots: tuple[type[Operation], ...], function: Callable[[Any, Builder], Replacement]
    ) -> None:
        self.roots = roots
        self.function = function
        self.name = getattr(function, "__name__", repr(function))
        self.__doc__ = function.__doc__

    def __repr__(self) -> str:
        return f"<Pattern {self.name}>"


Decorator = Callable[[Callable[[Op, Builder], Replacement]], Pattern]


@overload
def pattern(root: type[Op], /) -> Decorator[Op]: ...
@overload
def pattern(*roots: type[Operation]) -> Decorator[Any]: ...
def pattern(*roots: type[Operation]) -> Decorator[Any]:
    """Decorate `function(op, builder)`, to be tried on each op of these classes or traits.

    The builder inserts before the op. The function returns one of:

    - None, having changed nothing;
    - a value, a list of values or a new op, which then replaces the op (an empty list erases it);
    - the op itself, having edited the IR in some other way.
    """
    if not roots or not all(isinstance(r, type) and issubclass(r, Operation) for r in roots):
        raise TypeError("say which op class the pattern is for, as in `@pattern(arith.MulI)`")
    return lambda function: Pattern(roots, function)
