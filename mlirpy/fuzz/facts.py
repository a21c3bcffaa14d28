"""What earlier transformations have established, and later ones rely on."""

from __future__ import annotations

from mlirpy.ir import Block, Value, i1, integer_of


class Facts:
    """A *dead* block never runs. Two *synonyms* are equal wherever both are available."""

    def __init__(self) -> None:
        self._dead: set[Block] = set()
        self._classes: dict[Value, list[Value]] = {}

    def add_dead_block(self, block: Block) -> None:
        self._dead.add(block)

    def is_dead(self, block: Block | None) -> bool:
        """A block inside a dead one is dead too."""
        while block is not None and block not in self._dead:
            block = block.parent_op.block if block.parent_op else None
        return block is not None

    def add_synonym(self, value: Value, new: Value) -> None:
        """Record that a value just made equals an older one."""
        self._classes[new] = self._classes.setdefault(value, [value])
        self._classes[new].append(new)

    def synonyms(self, value: Value) -> list[Value]:
        """The other values that equal this one, oldest first."""
        return [v for v in self._classes.get(value, ()) if v is not value and not v.is_erased]

    def truth_of(self, value: Value) -> bool | None:
        """The value of a *guard*: a boolean constant or its synonym. None for anything else."""
        equals = (value, *self.synonyms(value)) if value.type is i1 else ()
        return next((bool(n) for n in map(integer_of, equals) if n is not None), None)
