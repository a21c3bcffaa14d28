"""Programs on which to try a student's code, and facts about them that come from brute force."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from random import Random
from typing import TypeVar

import mlirpy
from mlirpy import ir
from mlirpy.dialects import func

Node = TypeVar("Node")

_SLOTS = ("x", "y")


def beside(file: str, name: str = "example.mlir") -> str:
    """The text of another file of the same lesson."""
    return Path(file).with_name(name).read_text(encoding="utf-8")


def functions(texts: Iterable[str]) -> Iterator[func.Func]:
    for text in texts:
        module = mlirpy.parse(text, "<input>")
        yield from (f for f in module.walk(func.Func) if not f.is_declaration)


def reached(
    starts: Iterable[Node], onward: Callable[[Node], Iterable[Node]], avoiding: Node | None = None
) -> set[Node]:
    """Where the paths from `starts` can get to, without touching `avoiding`."""
    found = {node for node in starts if node is not avoiding}
    while more := {n for node in found for n in onward(node) if n is not avoiding} - found:
        found |= more
    return found


def reachable_blocks(region: ir.Region, avoiding: ir.Block | None = None) -> list[ir.Block]:
    found = reached([region.entry], lambda block: block.successors, avoiding)
    return [block for block in region if block in found]


def true_dominators(region: ir.Region) -> dict[ir.Block, set[ir.Block]]:
    """`a` dominates `b` if closing `a` cuts `b` off."""
    blocks = reachable_blocks(region)
    still_open = {a: reachable_blocks(region, avoiding=a) for a in blocks}
    return {b: {a for a in blocks if b not in still_open[a]} for b in blocks}


def true_frontiers(region: ir.Region) -> dict[ir.Block, set[ir.Block]]:
    above = true_dominators(region)
    return {
        a: {b for p in above if a in above[p] for b in p.successors if a not in above[b] - {b}}
        for a in above
    }


def random_graphs(count: int, *, with_slots: bool = False, all_reachable: bool = True) -> list[str]:
    """Functions of 3 to 9 blocks, smallest first, and always the same. Some have loops with two
    ways in, and the blocks stand in no useful order.

    `with_slots` makes them compute on variables in memory. Those functions always return.
    """
    random = Random(count)
    sizes = [3 + 7 * number // count for number in range(count)]
    return [_function(random, _edges(random, size, all_reachable), with_slots) for size in sizes]


def _edges(random: Random, size: int, all_reachable: bool) -> list[list[int]]:
    """The last edge of a block leads forward, so that every loop has a way out."""
    while True:
        edges = [
            [random.randrange(1, size)] * (random.random() < 0.7) + [random.randrange(n + 1, size)]
            for n in range(size - 1)
        ] + [[]]
        if not all_reachable or len(reached([0], edges.__getitem__)) == size:
            return edges


def _function(random: Random, edges: list[list[int]], with_slots: bool) -> str:
    signature = "(%p: i32, %q: i32) -> i32" if with_slots else "(%c: i1)"
    lines = [f"func.func @f{signature} {{"]
    for n in [0, *random.sample(range(1, len(edges)), len(edges) - 1)]:
        body = list(_statements(random, n, edges[n])) if with_slots else []
        condition = f"%c{n}" if with_slots else "%c"
        targets = ", ".join(f"^b{target}" for target in edges[n])
        leave = f"return %v{n} : i32" if with_slots else "return"
        body.append(
            (leave, f"cf.br {targets}", f"cf.cond_br {condition}, {targets}")[len(edges[n])]
        )
        lines += [f"^b{n}:"] * (n > 0) + [f"  {line}" for line in body]
    return "\n".join([*lines, "}"])


def _statements(random: Random, n: int, targets: list[int]) -> Iterator[str]:
    if n == 0:
        yield "%one = arith.constant 1 : i32"
        yield "%five = arith.constant 5 : i32"
        for slot, first in zip((*_SLOTS, "trips"), ("p", "q", "one"), strict=True):
            yield f"%{slot} = memref.alloca() : memref<i32>"
            yield f"memref.store %{first}, %{slot}[] : memref<i32>"
    yield f"%u{n} = memref.load %{random.choice(_SLOTS)}[] : memref<i32>"
    operand = random.choice(("p", "five", "v0") if n else ("p", "five"))
    yield f"%v{n} = arith.{random.choice(('addi', 'muli', 'xori'))} %u{n}, %{operand} : i32"
    if random.random() < 0.6:
        yield f"memref.store %v{n}, %{random.choice(_SLOTS)}[] : memref<i32>"
    if len(targets) == 2 and targets[0] <= n:  # Edges that lead back are taken only a few times.
        yield f"%t{n} = memref.load %trips[] : memref<i32>"
        yield f"%more{n} = arith.addi %t{n}, %one : i32"
        yield f"memref.store %more{n}, %trips[] : memref<i32>"
        yield f"%c{n} = arith.cmpi slt, %t{n}, %five : i32"
    elif len(targets) == 2:
        yield f"%c{n} = arith.cmpi slt, %v{n}, %q : i32"
