"""Apply patterns until none fires, folding and erasing dead ops on the way.

Ops wait in a worklist, first in the order of the text. When one changes, those that may now match
are put back: its users, and the producers of its operands. Whole sweeps repeat until one changes
nothing, which catches whatever a pattern did further afield. Every run takes the same path.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from contextvars import ContextVar

from mlirpy.analysis.effects import EffectSummary
from mlirpy.diagnostics import Diagnostic, IRError
from mlirpy.ir import Builder, ConstantLike, Operation, Value, erase_ops
from mlirpy.rewrite.constants import ConstantPool
from mlirpy.rewrite.folding import folded_values
from mlirpy.rewrite.language import is_allowed_at
from mlirpy.rewrite.patterns import Pattern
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
    driver = _Driver(root, list(patterns), fold)
    sweeps = 0
    while sweeps != max_iterations and driver.sweep():
        sweeps += 1
    return sweeps > 0


class _Driver:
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
        if self._observer:
            self._observer(None)

    def sweep(self) -> bool:
        ops = list(self._root.descendants())
        if self._budget is None:
            self._budget = _REWRITES_PER_OP * len(ops) + _SPARE_REWRITES
        self._inside = set(ops)
        self._effects = EffectSummary(self._root)
        self._worklist = dict.fromkeys(reversed(ops))
        changed = False
        while self._worklist:
            op, _ = self._worklist.popitem()
            if op.block is not None and not op.is_erased:
                changed |= self._erase_if_dead(op) or self._fold(op) or self._rewrite(op)
        return changed

    def _erase_if_dead(self, op: Operation) -> bool:
        if (op.regions and self._effects.changes_memory(op)) or not op.is_trivially_dead:
            return False
        self._revisit(_producers(op))
        op.erase()
        return True

    def _fold(self, op: Operation) -> bool:
        if self._constants is None:
            return False
        if isinstance(op, ConstantLike):
            twin = self._constants.adopt(op)
            values: Sequence[Value] | None = None if twin is op else twin.results
        else:
            values = folded_values(op, self._constants)
        if values is None or not hand_over(op, values, ()):
            return False
        self._replace(op, values)
        self._fired(f"the folding of {op.op_name}", op)
        return True

    def _rewrite(self, op: Operation) -> bool:
        if (patterns := self._by_class.get(type(op))) is None:
            patterns = [p for p in self._patterns if isinstance(op, p.roots)]
            self._by_class[type(op)] = patterns
        return any(self._try(pattern, op) for pattern in patterns)

    def _try(self, pattern: Pattern, op: Operation) -> bool:
        builder = Builder.before(op, op.location)
        operands = op.operands
        outcome = pattern.function(op, builder)
        if isinstance(outcome, Operation) and outcome is not op and outcome.block is None:
            builder.block.insert(outcome, before=op)
            builder.inserted.append(outcome)
        if outcome is op:
            self._revisit([op, *_users(op), *(value.defining_op for value in operands)])
        elif outcome is not None and _is_acceptable(pattern, op, outcome, builder.inserted):
            self._replace(op, outcome)
        else:
            if builder.inserted:
                erase_ops(new for new in builder.inserted if not new.is_erased)
            return False
        created = [inner for new in builder.inserted for inner in new.walk()]
        self._inside.update(created)
        self._revisit(reversed(created))
        self._fired(pattern.name, op)
        return True

    def _replace(self, op: Operation, new: Operation | Value | Sequence[Value]) -> None:
        neighbours = [*_users(op), *_producers(op)]
        op.replace_with(new)
        self._revisit(neighbours)

    def _revisit(self, ops: Iterable[Operation | None]) -> None:
        for op in ops:
            if op is not None and op in self._inside:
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


def _producers(op: Operation) -> list[Operation | None]:
    return [value.defining_op for value in (op.outside_values() if op.regions else op.operands)]
