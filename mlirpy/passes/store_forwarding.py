"""Store-to-load forwarding: a load gives what the last store to its place put there.

Take the nearest store to the place that dominates the load, and search back from the load to that
store for a write that may interfere. The search leaps from one write that might to the one before.
As in SSA construction (Cytron and others, 1991), it needs to stop only at such writes and at the
joins in their iterated dominance frontier.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import NamedTuple

from mlirpy.analysis import Dominance
from mlirpy.analysis.steps import Step, StepGraph
from mlirpy.dialects import agg
from mlirpy.dialects.agg.memory import AccessMark
from mlirpy.dialects.agg.types import part_type
from mlirpy.graphs.dominators import DominatorTree, Landmarks
from mlirpy.ir import Builder, Frees, FunctionLike, IsolatedFromAbove, Operation, Value, Writes
from mlirpy.ir.components import PathKind
from mlirpy.ir.editing import leans_on
from mlirpy.ir.roles import is_address
from mlirpy.passes.lowering.affine_symbols import mend_symbols
from mlirpy.passes.unread_memory import erase_unread_memory
from mlirpy.rewrite import register_pass
from mlirpy.rewrite.replacing import hand_over
from mlirpy.rewrite.sweeping import erase_with_producers
from mlirpy.walkers import AliasAnalysis, Path
from mlirpy.walkers.aliasing import key_of, spelling_of
from mlirpy.walkers.channels import Channel, Channels
from mlirpy.walkers.escaping import is_hidden, is_plain_data
from mlirpy.walkers.places import Load, Store

# These two keep the time linear.
_MAX_LEAPS = 256  # In the search from one load, on one channel.
_MAX_ROUNDS = 8  # Each traces addresses through one more level of memory.

_ALL_MEMORY, _UNHIDDEN_MEMORY = "all", "unhidden"  # Channels for writes that have no place.


@register_pass("forward-stores")
def forward_stores(root: Operation) -> None:
    """Replace loads by the values that were stored, then delete local memory that nothing reads.

    A load that different stores reach on different routes stays: `mem2reg` is for those.
    """
    for function in root.walk(FunctionLike):
        for _ in range(_MAX_ROUNDS):
            if not _forward_round(function):
                break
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
    """A snapshot of the reachable part of one function."""

    def __init__(self, function: FunctionLike) -> None:
        graph = StepGraph(function)
        self._steps = graph.first
        self._tree = DominatorTree(graph.first[function], lambda step: step.successors)
        self._aliases = AliasAnalysis()
        self._stays_local: dict[Value, bool] = {}
        ops = [step.op for step in self._tree.nodes if step.op]
        self.loads = [op for op in ops if isinstance(op, Load)]
        self._writers = {op: written for op in ops if (written := list(_written_by(op)))}
        stores: dict[Hashable, list[Step]] = defaultdict(list)
        for store in (op for op in ops if isinstance(op, Store)):
            for name in self._names_of(store):
                stores[name].append(self._steps[store])
        self._stores = {name: Landmarks(self._tree, steps) for name, steps in stores.items()}
        self._stops: dict[Channel, Landmarks[Step]] = {}

    def _names_of(self, access: Operation) -> list[Hashable]:
        """Two accesses that have a name in common are at the same place."""
        places = self._aliases.places(access)
        return [
            spelling_of(access),
            *(key_of(p) for p in places if len(places) == 1 and p.is_exact),
        ]

    def _wholes_of(self, load: Load) -> dict[Hashable, Path]:
        """The names of the load's place and of what holds that, each with the path from there."""
        wholes = dict.fromkeys(self._names_of(load), Path())
        if len(wholes) > 1:
            (place,) = self._aliases.places(load)
            for cut in range(len(place.path)):
                wholes[key_of(place._replace(path=place.path[:cut]))] = place.path[cut:]
        return wholes

    def source_of(self, load: Load) -> _Source | None:
        sources = {}
        for name, path in self._wholes_of(load).items():
            step = self._stores[name].nearest(self._steps[load]) if name in self._stores else None
            if step and isinstance(step.op, Store) and _gives(_Source(step.op, path), load):
                sources[step] = _Source(step.op, path)
        if not sources or not self._aliases.places(load):
            return None
        store = max(sources, key=lambda step: self._tree.span(step).start)
        is_quiet = all(self._is_quiet(channel, store, load) for channel in self._heard_by(load))
        return sources[store] if is_quiet else None

    def _is_quiet(self, channel: Channel, store: Step, load: Load) -> bool:
        """Whether no write on the channel interferes, on any route from the store to the load."""
        stops, pending, seen = self._stops_on(channel), [self._steps[load]], set[Step]()
        for step in pending:
            stop = stops.nearest(step)
            if stop is None or stop in seen or self._tree.dominates(stop, store):
                continue
            seen.add(stop)
            if stop.op in self._writers and self._may_write(stop.op, load):
                return False
            if len(pending) + len(stop.predecessors) > _MAX_LEAPS:
                return False
            pending += filter(self._tree.__contains__, stop.predecessors)
        return True

    def _stops_on(self, channel: Channel) -> Landmarks[Step]:
        """The channel's writes, and the joins at which routes with different last writes meet."""
        if channel not in self._stops:
            stops = list(self._signals[channel])
            known = set(stops)
            for stop in stops:
                stops += [join for join in self._frontiers[stop] if join not in known]
                known.update(self._frontiers[stop])
            self._stops[channel] = Landmarks(self._tree, stops)
        return self._stops[channel]

    @cached_property
    def _frontiers(self) -> dict[Step, list[Step]]:
        return self._tree.frontiers()

    @cached_property
    def _channels(self) -> Channels:
        subjects = (s for written in self._writers.values() for s in written if s is not None)
        return Channels(self._aliases, [p for s in subjects for p in self._aliases.places(s)])

    @cached_property
    def _signals(self) -> dict[Channel, dict[Step, None]]:
        """The writes on each channel."""
        signals: dict[Channel, dict[Step, None]] = {}
        for op, written in self._writers.items():
            for channel in (channel for subject in written for channel in self._sent_by(subject)):
                signals.setdefault(channel, {})[self._steps[op]] = None
        return signals

    def _sent_by(self, written: Value | Operation | None) -> list[Channel]:
        if written is None:
            return [_UNHIDDEN_MEMORY]
        places = self._aliases.places(written)
        return [c for place in places for c in self._channels.of_write(place)] or [_ALL_MEMORY]

    def _heard_by(self, load: Load) -> list[Channel]:
        heard = [c for place in self._aliases.places(load) for c in self._channels.of_load(place)]
        if _UNHIDDEN_MEMORY in self._signals and self._is_exposed(load):
            heard.append(_UNHIDDEN_MEMORY)
        return [channel for channel in (*heard, _ALL_MEMORY) if channel in self._signals]

    def _may_write(self, op: Operation, load: Load) -> bool:
        return any(
            self._is_exposed(load) if written is None else self._aliases.alias(written, load)
            for written in self._writers[op]
        )

    def _is_exposed(self, load: Load) -> bool:
        """Whether an op with unknown effects may get at what is loaded."""
        return not all(self._is_hidden(place.root) for place in self._aliases.places(load))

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
