"""The check of lesson 6."""

from itertools import combinations

from mlirpy import ir
from mlirpy.course.lessons.judging import Work, Wrong, expect, shown
from mlirpy.course.lessons.passes import split_cases, transformed
from mlirpy.course.lessons.samples import beside, functions, random_graphs, reached, true_frontiers
from mlirpy.dialects import memref

_SLOTS = """
func.func private @change(memref<i32>)
func.func @f(%a: i32, %i: index, %flag: i1, %shelf: memref<memref<i32>>) {
  %plain = memref.alloca() : memref<i32>
  memref.store %a, %plain[] : memref<i32>
  %got = memref.load %plain[] : memref<i32>
  %unused = memref.alloca() : memref<i32>
  %array = memref.alloca() : memref<4xi32>
  memref.store %a, %array[%i] : memref<4xi32>
  %lent = memref.alloca() : memref<i32>
  memref.store %a, %lent[] : memref<i32>
  call @change(%lent) : (memref<i32>) -> ()
  %stored = memref.alloca() : memref<i32>
  memref.store %stored, %shelf[] : memref<memref<i32>>
  %nested = memref.alloca() : memref<i32>
  scf.if %flag {
    memref.store %a, %nested[] : memref<i32>
  }
  %passed = memref.alloca() : memref<i32>
  cf.br ^next(%passed : memref<i32>)
^next(%alias: memref<i32>):
  memref.store %a, %plain[] : memref<i32>
  return
}"""
_OBSTACLES = {
    "array": "It has several elements.",
    "lent": "The call may change it.",
    "stored": "Its address is the value that is stored.",
    "nested": "It is used inside a nested region.",
    "passed": "It lives on under another name.",
}


def promotable(work: Work) -> None:
    """is_promotable knows which slots are safe"""
    (function,) = functions([_SLOTS])
    for slot in function.walk(memref.Alloca):
        answer = work.call("is_promotable", slot, given=function)
        obstacle = _OBSTACLES.get(slot.result.name or "", "")
        expect(f"The answer for {slot.result}", not obstacle, answer, function, obstacle)


def placement(work: Work) -> None:
    """iterated_frontier finds the blocks that need an argument"""
    for function in functions(random_graphs(30)):
        frontiers, given = true_frontiers(function.body), str(function)
        for blocks in [*combinations(frontiers, 1), *combinations(frontiers, 2)]:
            truth = reached(
                (b for block in blocks for b in frontiers[block]), frontiers.__getitem__
            )
            lists = {a: [b for b in frontiers if b in frontiers[a]] for a in frontiers}
            answer = work.call("iterated_frontier", list(blocks), lists, given=given)
            hint = "A new argument is a definition too; a store alone calls for none in its block."
            expect(f"The iterated frontier of {shown(list(blocks))}", truth, answer, given, hint)


def promotion(work: Work) -> None:
    """promote turns a slot into values"""
    cases = split_cases(beside(__file__, "cases.mlir"))
    for text in [*cases, *random_graphs(12, with_slots=True)]:
        after = transformed(work, "run", text)
        for op in after.walk((memref.Alloca, ir.LoadLike, ir.StoreLike)):
            raise Wrong(f"Every slot here can be promoted, but {shown(op)} is left:", after)


TASKS = (promotable, placement, promotion)
