"""Apply patterns until none fires, folding and erasing dead ops on the way.

Ops wait in a worklist, first in the order of the text. When one changes, those that may now match
are put back: its users, and the producers of its operands. Whole sweeps repeat until one changes
nothing, which catches whatever a pattern did further afield. Every run takes the same path.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar
from itertools import takewhile
from typing import Any

from mlirpy.diagnostics import Diagnostic, IRError
from mlirpy.ir import Block, ConstantLike, Operation, RegionBranch, Value, Writes, erase_ops
from mlirpy.rewrite.constants import ConstantPool
from mlirpy.rewrite.folding import fold_in_bulk, folded_values
from mlirpy.rewrite.language import is_allowed_at
from mlirpy.rewrite.patterns import Pattern, Rewriter
from mlirpy.rewrite.replacing import hand_over

Observer = Callable[[str | None], None]
rewrite_observer: ContextVar[Observer | None] = ContextVar("observer", default=None)
"""If set, it is called with None as the driver starts, and then after each rewrite with the name of
the pattern, or of the op folded."""

_REWRITES_PER_OP, _SPARE_REWRITES = 20, 2_000
_REMEMBERED = 200


def apply_patterns(
    root: Operation,
    patterns: Iterable[Pattern] = (),
    *,
    fold: bool = True,
    max_iterations: int | None = None,
) -> bool:
    """Rewrite the ops inside `root`, and say whether anything changed.

    Earlier patterns are tried first. `fold=False` leaves constants alone. `max_iterations` caps
    the sweeps. Patterns that never stop firing raise an `IRError` that names them.
    """
    driver = Driver(root, list(patterns), fold)
    sweeps = 0
    while sweeps != max_iterations and driver.sweep():
        sweeps += 1
    return sweeps > 0


class Driver:
    def __init__(self, root: Operation, patterns: list[Pattern], fold: bool) -> None:
        for candidate in patterns:
            if not isinstance(candidate, Pattern):
                raise TypeError(f"{candidate!r} is not a pattern: decorate it with `@pattern(Op)`")
        self._root = root
        self._patterns = patterns
        self._by_class: dict[type[Operation], list[Pattern]] = {}
        self._constants = ConstantPool(root) if fold else None
        self._worklist: dict[Operation, None] = {}
        self._recent: deque[str] = deque(maxlen=_REMEMBERED)
        self._budget: int | None = None
        self._observer = rewrite_observer.get()
        self._inside: set[Operation] = set()
        self._busy_nests: set[Operation] = set()
        if self._observer:
            self._observer(None)

    def sweep(self) -> bool:
        """Visit each op. Says whether anything changed."""
        ops = list(self._root.descendants())
        if self._budget is None:
            self._budget = _REWRITES_PER_OP * len(ops) + _SPARE_REWRITES
        changed = False
        if self._constants and not self._observer and fold_in_bulk(ops, self._constants):
            changed, ops = True, list(self._root.descendants())
        self._inside = set(ops)
        self._worklist = dict.fromkeys(reversed(ops))
        return self.visit(()) or changed

    def visit(self, ops: Iterable[Operation | None]) -> bool:
        """Visit these ops and any that wait, and then those that each change concerns."""
        self._revisit(ops)
        self._busy_nests.clear()
        worklist, changed = self._worklist, False
        while worklist:
            op, _ = worklist.popitem()
            if op.block is None or op.is_erased:
                continue
            if self._erase_if_dead(op) or self._fold(op) or self._rewrite(op):
                changed = True
        return changed

    def _erase_if_dead(self, op: Operation) -> bool:
        for result in op.results:
            if result.is_used:
                return False
        if self._has_known_effect(op) or not op.is_trivially_dead:
            return False
        self._revisit(_left_behind(op))
        op.erase()
        return True

    def _has_known_effect(self, op: Operation) -> bool:
        """One store deep in a nest answers for every level round it, until the next sweep."""
        if op.regions and op not in self._busy_nests:
            for inner in op.walk():
                if inner.effects is None or any(isinstance(e, Writes) for e in inner.effects):
                    holders = takewhile(lambda holder: holder is not op, inner.ancestors())
                    self._busy_nests.update((op,), () if inner is op else holders)
                    break
        return op in self._busy_nests

    def _fold(self, op: Operation) -> bool:
        if self._constants is None or not op.results:
            return False
        if isinstance(op, ConstantLike):
            block, twin = op.block, self._constants.adopt(op)
            if op.block is not block:
                self._revisit(_users(op))
            values: Sequence[Value] | None = None if twin is op else twin.results
        else:
            values = folded_values(op, self._constants)
        if values is None:
            return False
        constants = [v.owner for v in values if isinstance(v.owner, ConstantLike)]
        self._inside.update(constants)
        if not hand_over(op, values, ()):
            erase_ops(constant for constant in constants if constant.is_trivially_dead)
            return False
        self._replace(op, values)
        self._revisit(constant for constant in constants if constant.is_trivially_dead)
        self._fired(f"the folding of {op.op_name}", op)
        return True

    def _rewrite(self, op: Operation) -> bool:
        if (patterns := self._by_class.get(type(op))) is None:
            patterns = [p for p in self._patterns if isinstance(op, p.roots)]
            self._by_class[type(op)] = patterns
        if not patterns:
            return False
        operands, rewriter = op.operands, Rewriter(op)
        for pattern in patterns:
            outcome = pattern.function(op, rewriter)
            if outcome is not None and self._accept(pattern, op, outcome, rewriter):
                self._revisit(map(_source, operands))
                self._fired(pattern.name, op)
                return True
            if rewriter.inserted:
                erase_ops(new for new in rewriter.inserted if not new.is_erased)
                rewriter = Rewriter(op)
        return False

    def _accept(self, pattern: Pattern, op: Operation, outcome: Any, rewriter: Rewriter) -> bool:
        if isinstance(outcome, Operation) and outcome is not op and outcome.block is None:
            rewriter.inserted.append(outcome.move_before(op))
        if outcome is op:
            self._revisit([op, *_users(op)])
        elif _is_acceptable(pattern, op, outcome, rewriter.inserted):
            self._replace(op, outcome)
        else:
            return False
        created = [inner for new in rewriter.inserted for inner in new.walk()]
        self._inside.update(created)
        self._revisit([*_and_their_users(rewriter.touched), *reversed(created)])
        return True

    def _replace(self, op: Operation, new: Operation | Value | Sequence[Value]) -> None:
        neighbours = [*_and_their_users(_users(op)), *_left_behind(op)]
        op.replace_with(new)
        self._revisit([*neighbours, *map(_branch_into, op.successors)])

    def _revisit(self, ops: Iterable[Operation | None]) -> None:
        for op in ops:
            if op is not None and op in self._inside:
                # What a terminator hands on is the business of the op round it, too.
                if op.is_terminator and isinstance(holder := op.parent_op, RegionBranch):
                    self._revisit([holder])
                self._worklist[op] = None

    def _fired(self, name: str, op: Operation) -> None:
        assert self._budget is not None
        self._recent.append(name)
        self._budget -= 1
        if self._observer:
            self._observer(name)
        if self._budget < 0:
            counts = Counter(self._recent).most_common(5)
            names = ", ".join(f"`{name}`" for name, count in counts if count * 20 > _REMEMBERED)
            message = f"rewriting does not converge; these keep firing: {names}"
            error = Diagnostic("no-convergence", message, op.location, "last rewritten here")
            raise IRError(error.note("a pattern must return None when it has nothing to improve"))


def _is_acceptable(pattern: Pattern, op: Operation, outcome: object, new: list[Operation]) -> bool:
    """Whether the function's language can say the new ops, and no decoration would be lost."""
    values = outcome.results if isinstance(outcome, Operation) else outcome
    values = [values] if isinstance(values, Value) else values
    if not isinstance(values, Sequence):
        raise TypeError(f"the pattern `{pattern.name}` returned {outcome!r}, not a value or an op")
    return all(is_allowed_at(created, op) for created in new) and hand_over(op, values, new)


def _users(op: Operation) -> list[Operation]:
    return [user for result in op.results for user in result.users]


def _and_their_users(ops: Sequence[Operation | None]) -> list[Operation | None]:
    """A pattern often looks one op up, so a change of operands concerns the next op down too."""
    return [user for op in ops if op for user in _users(op)] + [*ops]


def _left_behind(op: Operation) -> list[Operation | None]:
    """What may be simpler once the op has gone: its sources, and a branch that is then alone."""
    ops = list(map(_source, op.outside_values() if op.regions else op.operands))
    if op.previous_op is None and (following := op.next_op) and following.successors:
        ops.append(following)
    return ops


def _source(value: Value) -> Operation | None:
    """The op that defines the value; for an argument near its last use, a branch that passes it."""
    owner = value.owner
    if isinstance(owner, Operation):
        return owner
    return _branch_into(owner) if value.has_at_most_one_user else None


def _branch_into(block: Block) -> Operation | None:
    return next((edge.op for edge in block.each_incoming_edge()), None)
