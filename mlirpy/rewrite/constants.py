"""Turn an attribute into an op, and keep one such op for each constant of a function."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cache

from mlirpy.dialects import arith
from mlirpy.ir import (
    Attribute,
    Block,
    ConstantLike,
    FloatAttr,
    IntegerAttr,
    IsolatedFromAbove,
    Operation,
    Region,
    Type,
    registry,
)
from mlirpy.rewrite.language import is_allowed_at
from mlirpy.verifier.traversal import diagnose

_STOCK_CONSTANTS = ("arith.constant", "ub.poison", "func.constant")


def constant_op(attribute: Attribute, type: Type, dialect: str) -> Operation | None:
    """A detached op whose result is this constant: the dialect's own if it has one that fits."""
    for cls in _constant_classes(dialect):
        op = cls.create(result_types=[type])
        for field in list(cls.schema.attrs.values())[:1]:
            field.store(op.properties, attribute)
        if _is_sound(op, attribute) and op.constant_value is attribute:
            return op
    return None


def _is_sound(op: Operation, attribute: Attribute) -> bool:
    if isinstance(op, arith.Constant) and isinstance(attribute, (IntegerAttr, FloatAttr)):
        type = attribute.type  # The usual case, which needs no verifier.
        return type is op.result.type and getattr(type, "is_signless", True)
    return all(error.code == "undefined-function" for error in diagnose(op))


def _constant_classes(dialect: str) -> list[type[ConstantLike]]:
    if dialect in registry.STOCK_DIALECTS:
        return _stock_classes()
    own = (cls for cls in registry.op_classes() if registry.dialect_of(cls.op_name) == dialect)
    return [cls for cls in own if issubclass(cls, ConstantLike)] + _stock_classes()


@cache
def _stock_classes() -> list[type[ConstantLike]]:
    classes = map(registry.op_class, _STOCK_CONSTANTS)
    return [cls for cls in classes if cls and issubclass(cls, ConstantLike)]


class ConstantPool:
    """Constants stand at the start of their function, where they dominate every use."""

    def __init__(self, root: Operation) -> None:
        self._root = root
        self._ops: dict[Hashable, Operation] = {}
        self._homes: dict[Region | None, Block] = {}
        self._latest: dict[Block, Operation] = {}

    def get(self, attribute: Attribute, type: Type, user: Operation) -> Operation | None:
        """An op for a constant that `user` can see; None if no op can hold it there."""
        key = self._home(user), attribute, type
        if (known := self._ops.get(key)) and known.block is key[0]:
            return known
        op = constant_op(attribute, type, registry.dialect_of(user.op_name))
        if op is None or not is_allowed_at(op, user):
            return None
        op.location, op.debug_location = user.location, user.debug_location
        return self._enter(key, op, key[0])

    def adopt(self, op: ConstantLike) -> Operation:
        """The pool's op for this constant, which is the op itself, hoisted, if it is the first."""
        home = self._home(op)
        key = home, op.constant_value, op.results[0].type, *op.attributes.items()
        known = self._ops.get(key)
        return known if known and known.block is home else self._enter(key, op, home)

    def _enter(self, key: Hashable, op: Operation, home: Block) -> Operation:
        latest = self._latest.get(home)
        op.move_to(home, latest.next_op if latest and latest.block is home else home.first_op)
        self._ops[key] = self._latest[home] = op
        return op

    def _home(self, op: Operation) -> Block:
        """The entry of the outermost region that the op can see. An unknown op may be isolated."""
        if op.block and (home := self._homes.get(op.block.region)) and home.is_entry:
            return home
        crossed: list[Region] = []
        while True:
            assert op.block and op.block.region and op.parent_op
            region, op = op.block.region, op.parent_op
            crossed.append(region)
            is_barrier = isinstance(op, IsolatedFromAbove) or not op.is_registered
            known = self._homes.get(region)
            if (known and known.is_entry) or is_barrier or op is self._root:
                home = known if known and known.is_entry else region.entry
                self._homes |= dict.fromkeys(crossed, home)
                return home
