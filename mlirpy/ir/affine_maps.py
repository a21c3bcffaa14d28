"""Affine maps and integer sets: lists of expressions over a stated number of dims and symbols."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache

from mlirpy.ir.affine_exprs import AffineExpr, Constant, Dim, Symbol
from mlirpy.ir.attribute import Attribute
from mlirpy.ir.terms import Parts, joined


class AffineAttr(Attribute):
    """What maps and sets share. Their operands are the dims, then the symbols."""

    dim_count: int
    symbol_count: int

    @property
    def input_count(self) -> int:
        return self.dim_count + self.symbol_count

    def _variables(self) -> str:
        dims = ", ".join(f"d{position}" for position in range(self.dim_count))
        symbols = ", ".join(f"s{position}" for position in range(self.symbol_count))
        return f"({dims})[{symbols}]" if symbols else f"({dims})"

    def _split(self, operands: Sequence[int]) -> tuple[Sequence[int], Sequence[int]]:
        return operands[: self.dim_count], operands[self.dim_count :]


class AffineMap(AffineAttr):
    """`affine_map<(d0)[s0] -> (d0 + s0)>`. Only the classic syntax has `sizes`."""

    results: tuple[AffineExpr, ...]
    sizes: tuple[AffineExpr, ...] = ()

    @staticmethod
    @cache
    def identity(rank: int) -> AffineMap:
        return AffineMap(rank, 0, tuple(map(Dim, range(rank))))

    @staticmethod
    def constant(*values: int) -> AffineMap:
        return AffineMap(0, 0, tuple(map(Constant, values)))

    @property
    def single_constant(self) -> int | None:
        """`c` if the only result is that constant."""
        match self.results:
            case (Constant(value),):
                return value
        return None

    def with_results(self, results: Iterable[AffineExpr]) -> AffineMap:
        return AffineMap(self.dim_count, self.symbol_count, tuple(results))

    def evaluate(self, operands: Sequence[int]) -> tuple[int, ...]:
        return tuple(result.evaluate(*self._split(operands)) for result in self.results)

    def compose(self, inner: AffineMap) -> AffineMap:
        """This map applied to `inner`'s results. Its symbols come first, then `inner`'s."""
        count = self.symbol_count + inner.symbol_count
        dims = [Dim(position) for position in range(inner.dim_count)]
        symbols = [Symbol(position) for position in range(count)]
        fed = [result.substitute(dims, symbols[self.symbol_count :]) for result in inner.results]
        results = tuple(result.substitute(fed, symbols) for result in self.results)
        return AffineMap(inner.dim_count, count, results)

    def inner_parts(self) -> Parts:
        return self._variables() + " -> (", *joined(self.results), ")"

    def parts(self) -> Parts:
        return "affine_map<", *self.inner_parts(), ">"


class IntegerSet(AffineAttr):
    """`affine_set<(d0) : (d0 - 1 >= 0)>`. Each constraint is an expression and whether it must
    equal zero; if not, it must be at least zero."""

    constraints: tuple[tuple[AffineExpr, bool], ...]

    def contains(self, operands: Sequence[int]) -> bool:
        values = ((e.evaluate(*self._split(operands)), exact) for e, exact in self.constraints)
        return all(value == 0 if exact else value >= 0 for value, exact in values)

    def inner_parts(self) -> Parts:
        tests = ((expr, " == 0" if exact else " >= 0") for expr, exact in self.constraints)
        return self._variables() + " : (", *joined(tests), ")"

    def parts(self) -> Parts:
        return "affine_set<", *self.inner_parts(), ">"
