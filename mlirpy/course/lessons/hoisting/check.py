"""The check of lesson 7."""

from mlirpy import ir
from mlirpy.course.lessons.judging import Work, expect
from mlirpy.course.lessons.passes import check_cases, split_cases
from mlirpy.course.lessons.samples import beside, functions


def _cases() -> list[str]:
    return split_cases(beside(__file__, "cases.mlir"))


def outside(work: Work) -> None:
    """is_outside tells where a value is defined"""
    for function in functions(_cases()):
        for loop in function.walk(ir.Loop):
            inside: list[ir.Value] = [v for op in loop.descendants() for v in op.results]
            inside += [v for op in loop.walk() for region in op.regions for v in region.arguments]
            for value in list(function.values()):
                answer = work.call("is_outside", value, loop, given=function)
                what = f"The answer for {value} and the loop over {loop.induction_variables[0]}"
                expect(what, value not in inside, answer, function)


def hoisting(work: Work) -> None:
    """hoist moves out what is invariant and safe"""
    check_cases(work, "hoist", _cases())


TASKS = (outside, hoisting)
