"""Visit every op once and gather its errors, in the order in which MLIR would meet them.

An op's own rules come before those of the ops inside it, and the rules about its regions after.
Dominance errors wait for the end of their function, and errors about symbols for the very end.
An op that has broken one rule is spared the later ones, which might only echo it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from typing import Any

from mlirpy.diagnostics import Diagnostic
from mlirpy.ir.blocks import Region
from mlirpy.ir.operation import Operation
from mlirpy.ir.symbols import SymbolResolver
from mlirpy.ir.traits import IsolatedFromAbove
from mlirpy.verifier import structure
from mlirpy.verifier.dominance import DominanceChecker, OpenRegion
from mlirpy.verifier.fields import check_fields, fingerprint

Check = Callable[[Any], Iterable[Diagnostic]]
Task = Iterator[Any]


def diagnose(root: Operation, suspects: Collection[Operation] = ()) -> list[Diagnostic]:
    """The errors in and under `root`. `suspects` have operands that the reader made up."""
    return _Verifier(suspects).run(root)


@cache
def _own(cls: type[Operation], method: str) -> list[Check]:
    """The class's and its bases' versions of a method, bases first."""
    bases = (base for base in reversed(cls.__mro__) if base is not Operation)
    return [vars(base)[method] for base in bases if method in vars(base)]


@cache
def _entry_checks(cls: type[Operation]) -> list[Check]:
    checks: list[Check] = []
    if cls.schema.regions:
        checks.append(structure.check_block_counts)
    if cls.parents or cls.is_terminator or not cls.is_registered:
        checks.append(structure.check_position)
    checks += _own(cls, "verify")
    if cls.schema.successors or not cls.is_registered:
        checks.append(structure.check_edges)
    if cls.schema.regions or not cls.is_registered:
        checks.append(structure.check_entries)
    return checks


class _Verifier:
    def __init__(self, suspects: Collection[Operation]) -> None:
        self._suspects = suspects
        self._errors: list[Diagnostic] = []
        self._dominance = DominanceChecker()
        self._dominance_errors: list[Diagnostic] = []
        self._symbol_users: list[Operation] = []
        self._sound_fields: set[tuple[Any, ...]] = set()
        self._broken: set[Operation] = set()

    def run(self, root: Operation) -> list[Diagnostic]:
        stack = [self._visit([root], self._open_surroundings(root))]
        while stack:
            if (task := next(stack[-1], None)) is None:
                stack.pop()
            else:
                stack.append(task)
        self._errors += self._dominance_errors
        symbols = SymbolResolver()
        for op in self._symbol_users:
            self._passes(op, [lambda op: op.verify_symbol_uses(symbols)])
        return self._errors

    def _open_surroundings(self, root: Operation) -> OpenRegion | None:
        scope = None
        for op in reversed([root, *root.ancestors()]):
            if op.block and op.block.region:
                scope = self._open(op.block.region, scope)
                scope.holder = op
        return scope

    def _open(self, region: Region, outer: OpenRegion | None) -> OpenRegion:
        scope = self._dominance.open[region] = OpenRegion(region, outer)
        return scope

    def _visit(self, ops: list[Operation], scope: OpenRegion | None) -> Task:
        dominance = self._dominance
        for op in ops:
            if scope is not None:
                scope.holder = op
            if op in self._suspects:
                self._broken.add(op)
            else:
                self._enter(op)
                if scope is not None and not dominance.is_plainly_fine(op):
                    self._dominance_errors += dominance.check(op, scope)
            if op._regions:
                yield self._visit_regions(op, scope)

    def _enter(self, op: Operation) -> None:
        cls = type(op)
        if cls.is_registered and (key := fingerprint(op)) not in self._sound_fields:
            if error := check_fields(op):
                self._errors.append(error)
                self._broken.add(op)
                return
            self._sound_fields.add(key)
        if self._passes(op, _entry_checks(cls)) and _own(cls, "verify_symbol_uses"):
            self._symbol_users.append(op)

    def _visit_regions(self, op: Operation, outer: OpenRegion | None) -> Task:
        waiting = len(self._dominance_errors)
        for region in op._regions:
            scope = self._open(region, outer)
            yield self._visit([inner for block in region for inner in block._items()], scope)
            del self._dominance.open[region]
        ends = (block.last_op for region in op._regions for block in region)
        if op not in self._broken and self._broken.isdisjoint(ends):
            self._passes(op, [structure.check_terminators, *_own(type(op), "verify_regions")])
        if isinstance(op, IsolatedFromAbove):
            self._errors += self._dominance_errors[waiting:]
            del self._dominance_errors[waiting:]

    def _passes(self, op: Operation, checks: list[Check]) -> bool:
        """Run the checks until one finds something."""
        errors = self._errors
        before = len(errors)
        for check in checks:
            try:
                errors += check(op)
            except (AttributeError, LookupError, TypeError, ValueError):
                # A rule may lean on another op, whose own fault has been or will be reported.
                if not self._broken:
                    raise
            if len(errors) > before:
                self._broken.add(op)
                return False
        return True
