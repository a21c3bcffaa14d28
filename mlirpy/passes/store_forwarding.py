"""Store-to-load forwarding: a load gives what the last store to its place put there.

From each load we search backwards along every route. If all of them meet the same store, and pass
nothing on the way that may write to the place, the load is replaced by the stored value.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from mlirpy.analysis import Dominance
from mlirpy.analysis.steps import Step, StepGraph
from mlirpy.dialects import agg
from mlirpy.dialects.agg.memory import AccessMark
from mlirpy.dialects.agg.types import part_type
from mlirpy.ir import Builder, Frees, FunctionLike, IsolatedFromAbove, Operation, Value, Writes
from mlirpy.ir.components import PathKind
from mlirpy.ir.editing import leans_on
from mlirpy.ir.roles import is_address
from mlirpy.passes.lowering.affine_symbols import mend_symbols
from mlirpy.passes.unread_memory import erase_unread_memory
from mlirpy.rewrite import register_pass
from mlirpy.rewrite.replacing import hand_over
from mlirpy.rewrite.sweeping import erase_with_producers
from mlirpy.walkers import NO, AliasAnalysis, Path
from mlirpy.walkers.aliasing import key_of, spelling_of
from mlirpy.walkers.escaping import is_hidden, is_plain_data
from mlirpy.walkers.places import Load, Store

_MAX_WRITES_PASSED = 256  # By the search from one load, so that a long function takes linear time.


@register_pass("forward-stores")
def forward_stores(root: Operation) -> None:
    """Replace loads by the values that were stored, then delete local memory that nothing reads.

    A load that different stores reach on different routes stays: `mem2reg` is for those.
    """
    for function in root.walk(FunctionLike):
        while _forward_round(function):
            pass
        erase_unread_memory(function)
    mend_symbols(root)


class _Source(NamedTuple):
    """What a load reads is at `path` in the value that `store` wrote."""

    store: Store
    path: Path


def _forward_round(function: FunctionLike) -> bool:
    """Returns whether an address may have come out of memory, so that more can now be traced."""
    search, dominance = _Search(function), Dominance()
    found = [(load, source) for load in search.loads if (source := search.source_of(load))]
    is_worth_repeating = False
    leftovers: list[Operation] = []
    for load, source in found:
        producers = load.outside_producers()
        if dominance.dominates(source.store.value, load) and _replace(load, source):
            is_worth_repeating |= not is_plain_data(load.results[0])
            leftovers += producers
    erase_with_producers(leftovers)
    return is_worth_repeating


def _replace(load: Load, source: _Source) -> bool:
    builder, value = Builder.before(load, load.location), source.store.value
    if leans_on(load, [value]):  # Where dominance does not apply, it may be made from the load.
        return False
    for part in source.path:
        take = agg.Payload if part.kind is PathKind.ENUM_CASE else agg.Extract
        value = builder.value(take(value, part.index, result=part_type(value.type, part)))
    if not hand_over(load, [value], builder.inserted[-1:]):
        return False
    if builder.inserted:
        value.name = load.results[0].name
    load.replace_with(value)
    return True


class _Search:
    """A snapshot of one function."""

    def __init__(self, function: FunctionLike) -> None:
        self._graph = StepGraph(function)
        self._aliases = AliasAnalysis()
        self._stays_local: dict[Value, bool] = {}
        ops = [op for op in self._graph.first if isinstance(op, Operation) and op is not function]
        self.loads = [op for op in ops if isinstance(op, Load)]
        self._writers = {op: written for op in ops if (written := list(_written_by(op)))}
        accesses: list[Operation] = [op for op in ops if isinstance(op, Load | Store)]
        self._names = {op: self._names_of(op) for op in accesses}
        self._stored = {n for op in ops if isinstance(op, Store) for n in self._names[op]}
        self._answers: dict[Operation, _Source | None] = {}

    def _names_of(self, access: Operation) -> list[Hashable]:
        """Two accesses that have a name in common are at the same place."""
        places = self._aliases.places(access)
        return [
            spelling_of(access),
            *(key_of(p) for p in places if len(places) == 1 and p.is_exact),
        ]

    def _wholes_of(self, load: Load) -> dict[Hashable, Path]:
        """The names of the load's place and of what holds that, each with the path from there."""
        wholes = dict.fromkeys(self._names[load], Path())
        if len(wholes) > 1:
            (place,) = self._aliases.places(load)
            for cut in range(len(place.path)):
                wholes[key_of(place._replace(path=place.path[:cut]))] = place.path[cut:]
        return wholes

    def source_of(self, load: Load) -> _Source | None:
        wholes = self._wholes_of(load)
        is_stored = not self._stored.isdisjoint(wholes)
        self._answers[load] = self._search(load, wholes) if is_stored else None
        return self._answers[load]

    def _search(self, load: Load, wholes: dict[Hashable, Path]) -> _Source | None:
        sources: dict[_Source | None, None] = {}
        pending, writes = list(self._graph.first[load].predecessors), 0
        seen: set[Step] = set(pending)
        while pending:
            step = pending.pop()
            op = step.op
            if op in self._answers and self._names[op][-1] == self._names[load][-1]:
                sources[self._answers[op]] = None  # From here on, that search was the same.
            elif isinstance(op, Store) and (source := self._holding(op, load, wholes)):
                sources[source] = None
            elif not step.predecessors or (op in self._writers and self._may_write(op, load)):
                return None
            else:
                writes += op in self._writers
                pending += [earlier for earlier in step.predecessors if earlier not in seen]
                seen.update(step.predecessors)
            if None in sources or len(sources) > 1 or writes > _MAX_WRITES_PASSED:
                return None
        source = next(iter(sources), None)
        return source if source and _gives(source, load) else None

    def _holding(self, store: Store, load: Load, wholes: dict[Hashable, Path]) -> _Source | None:
        sources = (_Source(store, wholes[name]) for name in self._names[store] if name in wholes)
        return next((source for source in sources if _gives(source, load)), None)

    def _may_write(self, op: Operation, load: Load) -> bool:
        for written in self._writers[op]:
            if written is None:
                if not all(self._is_hidden(place.root) for place in self._aliases.places(load)):
                    return True
            elif self._aliases.alias(written, load) is not NO:
                return True
        return False

    def _is_hidden(self, root: Value) -> bool:
        if root not in self._stays_local:
            self._stays_local[root] = is_hidden(root)
        return self._stays_local[root]


def _gives(source: _Source, load: Load) -> bool:
    """Whether taking parts along the path leads to the type that is loaded."""
    type = source.store.value.type
    for part in source.path:
        if (inner := part_type(type, part)) is None:
            return False
        type = inner
    return type is load.results[0].type


def _written_by(op: Operation) -> Iterator[Value | Operation | None]:
    """What to ask `alias` about; None for any memory that the op can reach."""
    if isinstance(op, Store):
        yield op
    elif op.effects is None or isinstance(op, IsolatedFromAbove):
        yield None
    elif not isinstance(op, AccessMark):
        for effect in op.effects:
            if isinstance(effect, Writes | Frees):
                value = effect.value(op)
                yield value if value is not None and is_address(value) else None
