"""Simplify affine expressions, and maps or sets together with their operands.

An expression is flattened to a linear form: a coefficient for each of its atoms, which are the
variables, 1, and the divisions and products that cannot be opened. Like terms then meet wherever
they stood. The value never changes, but a division by zero whose result is not needed may vanish.

>>> print(simplify((Dim(0) * 8 + Dim(1) + 9) // 4 - Dim(0) * 2))
(d1 + 1) floordiv 4 + 2
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

from mlirpy.graphs.orders import postorder
from mlirpy.ir.affine_exprs import (
    Add,
    AffineExpr,
    Binary,
    Constant,
    Dim,
    Mod,
    Mul,
    Symbol,
    Variable,
    fits_in_64_bits,
)
from mlirpy.ir.affine_maps import AffineAttr, AffineMap
from mlirpy.ir.traits import AppliesAffineMap, ConstantLike, integer_of
from mlirpy.ir.values import Value

__all__ = ["canonicalize", "compose", "linear_form", "simplify", "tidy_operands"]

A = TypeVar("A", bound=AffineAttr)
Form = dict[AffineExpr, int]

ONE = Constant(1)
MAX_COMPOSED_SIZE = 1000
"""Composing stops short of an expression whose text would have more parts than this."""


def linear_form(expr: AffineExpr) -> Form:
    """The coefficient of each atom, none of them zero. That of `Constant(1)` is the offset."""
    parts = [part for part in expr.subexpressions() if isinstance(part, Binary)]
    readers = Counter(side for part in parts for side in (part.lhs, part.rhs))
    forms: dict[AffineExpr, Form] = {}

    def take(side: AffineExpr) -> Form:
        """A form that the caller may change. Its last reader needs no copy: sums stay linear."""
        if not isinstance(side, Binary):
            return _plus({}, {ONE: side.value} if isinstance(side, Constant) else {side: 1})
        readers[side] -= 1
        return dict(forms[side]) if readers[side] > 0 else forms.pop(side)

    for part in parts:
        forms[part] = _combine(part, take(part.lhs), take(part.rhs))
    return take(expr)


@lru_cache(maxsize=1024)
def simplify(expr: AffineExpr) -> AffineExpr:
    """An equal expression: dims, then symbols, then other atoms, then the constant."""
    simple = _expression(linear_form(expr))
    numbers = (part.value for part in simple.subexpressions() if isinstance(part, Constant))
    return simple if all(map(fits_in_64_bits, numbers)) else expr


def _plus(form: Form, other: Form) -> Form:
    for atom, factor in other.items():
        form[atom] = total = form.get(atom, 0) + factor
        if not total:
            del form[atom]
    return form


def _times(form: Form, factor: int) -> Form:
    return {atom: own * factor for atom, own in form.items() if factor}


def _number(form: Form) -> int | None:
    return form.get(ONE, 0) if form.keys() <= {ONE} else None


def _combine(part: Binary, lhs: Form, rhs: Form) -> Form:
    if isinstance(part, Add):
        return _plus(lhs, rhs) if len(lhs) >= len(rhs) else _plus(rhs, lhs)
    left, right = _number(lhs), _number(rhs)
    if isinstance(part, Mul):
        if left is not None:
            return _times(rhs, left)
        if right is not None:
            return _times(lhs, right)
    elif right is not None and right > 0:
        return _divide(part, lhs, right)
    return {type(part)(_expression(lhs), _expression(rhs)): 1}


def _divide(part: Binary, form: Form, divisor: int) -> Form:
    """Multiples of the divisor leave the division, and a common factor cancels in the rest."""
    whole = {atom: factor // divisor for atom, factor in form.items() if factor % divisor == 0}
    rest = {atom: factor for atom, factor in form.items() if atom not in whole}
    if abs(offset := rest.get(ONE, 0)) > divisor:
        whole[ONE], rest[ONE] = divmod(offset, divisor)
    common = math.gcd(divisor, *rest.values())
    reduced = _expression({atom: factor // common for atom, factor in rest.items()})
    atom = part.build(reduced, Constant(divisor // common))
    found = _plus({}, {ONE: atom.value} if isinstance(atom, Constant) else {atom: 1})
    return _times(found, common) if isinstance(part, Mod) else _plus(whole, found)


def _expression(form: Form) -> AffineExpr:
    def rank(atom: AffineExpr) -> tuple[bool, bool, bool, int]:
        is_variable = isinstance(atom, Variable)
        position = atom.position if isinstance(atom, Variable) else 0
        return atom is ONE, not is_variable, atom.is_symbolic, position

    return sum((atom * form[atom] for atom in sorted(form, key=rank)), start=Constant(0))


def tidy_operands(attribute: A, operands: Sequence[Value]) -> tuple[A, tuple[Value, ...]]:
    """The same map or set over operands that are distinct, used, and in order of first mention.

    This is the form that subscripts can spell. A value that is bound twice, once as a symbol, is
    a symbol.
    """
    if len(operands) != attribute.input_count:
        raise ValueError(
            f"`{attribute}` takes {attribute.input_count} operands, not {len(operands)}"
        )
    bound = tuple(operands)
    for _ in range(3):  # Merging may cancel a term, and renumbering may commute a sum.
        used = attribute.used_inputs()
        if used == list(range(len(bound))) and len(set(bound)) == len(bound):
            break
        symbols = dict.fromkeys(bound[at] for at in used if at >= attribute.dim_count)
        dims = dict.fromkeys(bound[at] for at in used if bound[at] not in symbols)
        variables = _variables(list(dims), list(symbols))
        inputs = [variables.get(value, ONE) for value in bound]
        attribute, bound = attribute.substitute(inputs, len(dims), len(symbols)), tuple(variables)
    return attribute, bound


def _variables(dims: Sequence[Value], symbols: Sequence[Value]) -> dict[Value, AffineExpr]:
    variables: dict[Value, AffineExpr] = {value: Dim(at) for at, value in enumerate(dims)}
    return variables | {value: Symbol(at) for at, value in enumerate(symbols)}


def canonicalize(attribute: A, operands: Sequence[Value]) -> tuple[A, tuple[Value, ...]]:
    """Fold constant operands into a map or set, simplify it, and tidy the operands that remain."""
    is_plain = not any(isinstance(value.owner, ConstantLike) for value in operands)
    if is_plain and _is_canonical(attribute, len(set(operands)), len(operands)):
        return attribute, tuple(operands)
    attribute, operands = tidy_operands(attribute, operands)
    numbers = [integer_of(value) for value in operands]
    if numbers.count(None) < len(numbers):
        variables = zip(_variables(*attribute.split(operands)).values(), numbers, strict=True)
        inputs = [variable if n is None else Constant(n) for variable, n in variables]
        attribute = attribute.substitute(inputs, attribute.dim_count, attribute.symbol_count)
    return tidy_operands(attribute.with_exprs(map(simplify, attribute.exprs)), operands)


@lru_cache(maxsize=1024)
def _is_canonical(attribute: AffineAttr, distinct: int, count: int) -> bool:
    """Over so many operands, none of them constant. A program has few maps, and many uses."""
    is_tidy = distinct == count == attribute.input_count
    is_tidy = is_tidy and attribute.used_inputs() == list(range(count))
    return is_tidy and tuple(map(simplify, attribute.exprs)) == attribute.exprs


def compose(
    attribute: A, operands: Sequence[Value], *, whole_chains: bool = True
) -> tuple[A, tuple[Value, ...]]:
    """Like `canonicalize`, having put in the maps of the `affine.apply` ops that feed the operands.

    What feeds a symbol becomes a symbol. If the result would be huge, nothing is put in. Without
    `whole_chains`, only the ops that define an operand are put in, not those that feed them.
    """

    def definition_of(value: Value) -> tuple[AffineMap, Sequence[Value]] | None:
        return _definition(value) if whole_chains or value in operands else None

    def sources(node: tuple[Value, bool] | None) -> list[tuple[Value, bool]]:
        binding = (attribute, operands) if node is None else definition_of(node[0])
        if binding is None:
            return []
        first_symbol = 0 if node and node[1] else binding[0].dim_count
        return [(value, at >= first_symbol) for at, value in enumerate(binding[1])]

    if not any(isinstance(value.owner, AppliesAffineMap) for value in operands):
        return canonicalize(attribute, operands)
    nodes = [node for node in postorder(None, sources) if node is not None]
    leaves = [node for node in nodes if definition_of(node[0]) is None]
    dims = [value for value, is_symbol in leaves if not is_symbol]
    symbols = [value for value, is_symbol in leaves if is_symbol]
    exprs: dict[tuple[Value, bool], AffineExpr] = {(v, False): Dim(i) for i, v in enumerate(dims)}
    exprs |= {(value, True): Symbol(at) for at, value in enumerate(symbols)}
    for node in nodes:
        if definition := definition_of(node[0]):
            map = definition[0]
            inputs = [exprs[source] for source in sources(node)]
            exprs[node] = simplify(map.results[0].substitute(*map.split(inputs)))
            if exprs[node].fold(lambda _: 1, lambda _, lhs, rhs: lhs + rhs + 1) > MAX_COMPOSED_SIZE:
                return canonicalize(attribute, operands)
    inputs = [exprs[source] for source in sources(None)]
    return canonicalize(attribute.substitute(inputs, len(dims), len(symbols)), dims + symbols)


def _definition(value: Value) -> tuple[AffineMap, Sequence[Value]] | None:
    """The map of one result, and its operands, that give a value."""
    op = value.owner
    map = getattr(op, "map", None)
    if not (isinstance(op, AppliesAffineMap) and isinstance(map, AffineMap)):
        return None
    return map.with_results([map.results[value.index]]), op.operands
