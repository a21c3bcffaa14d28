"""A pattern is a function that looks at one op and may offer something better."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar, overload

from mlirpy.ir import Builder, Operation, Value

Op = TypeVar("Op", bound=Operation)
Replacement = Value | Operation | Sequence[Value] | None


class Rewriter(Builder):
    """The builder that a pattern is given. It also hears which other ops are worth another look,
    which spares the driver a whole sweep."""

    def __init__(self, op: Operation) -> None:
        assert op.block is not None
        super().__init__(op.block, op, op.location)
        self.touched: list[Operation | None] = []

    def revisit(self, ops: Iterable[Operation | None]) -> None:
        self.touched += ops

    def replace_uses(self, old: Value, new: Value) -> None:
        self.touched += old.users
        old.replace_all_uses_with(new)


class Pattern:
    """What `@pattern` makes of a function."""

    def __init__(
        self, roots: tuple[type[Operation], ...], function: Callable[[Any, Rewriter], Replacement]
    ) -> None:
        self.roots = roots
        self.function = function
        self.name = getattr(function, "__name__", repr(function))
        self.__doc__ = function.__doc__

    def __repr__(self) -> str:
        return f"<Pattern {self.name}>"


Decorator = Callable[[Callable[[Op, Rewriter], Replacement]], Pattern]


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
