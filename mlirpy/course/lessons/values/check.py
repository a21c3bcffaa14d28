"""The check of lesson 1."""

from itertools import product

import mlirpy
from mlirpy import ir
from mlirpy.course.lessons.judging import Work, Wrong, expect
from mlirpy.course.lessons.samples import beside, functions, reached

_LOOP_AMONG_BLOCKS = """
func.func @f(%n: index) {
  cf.br ^loop
^loop:
  affine.for %i = 0 to %n {
    %square = arith.muli %i, %i : index
  }
  return
}"""


def distance(work: Work) -> None:
    """DISTANCE is in SSA form"""
    module = mlirpy.parse(work.get("DISTANCE"), "DISTANCE")
    if not any(len(op.successors) > 1 for op in module.walk()):
        raise Wrong("Keep a conditional branch: the task is about the place where two paths meet.")
    for a, b in product((7, -3, 0, 20), repeat=2):
        answer = mlirpy.run(module, "distance", a, b, fuel=10_000)
        expect(f"The result of `@distance({a}, {b})`", abs(a - b), answer)


def kinds(work: Work) -> None:
    """kind_of tells the five kinds apart"""
    for function in functions([beside(__file__), _LOOP_AMONG_BLOCKS]):
        for value in list(function.values()):
            answer = work.call("kind_of", value, given=function)
            expect(f"The kind of {value}", value.kind, answer, function)


def ingredients(work: Work) -> None:
    """ingredients follows the definitions"""
    for function in functions([beside(__file__)]):
        values = list(function.values())
        feeds = {value: reached(_made_from(value), _made_from) for value in values}
        for value in values:
            truth = {other for other in values if value in feeds[other]}
            answer = work.call("ingredients", value, given=function)
            expect(f"The ingredients of {value}", truth, answer, function)


def _made_from(value: ir.Value) -> list[ir.Value]:
    return [result for user in value.users for result in user.results]


TASKS = (distance, kinds, ingredients)
