"""The check of lesson 4. The truth comes from searching paths, one value or store at a time."""

from mlirpy import ir
from mlirpy.course.lessons.judging import Work, expect, expect_each, shown, students_code
from mlirpy.course.lessons.samples import beside, functions, random_graphs, reached


def liveness(work: Work) -> None:
    """live_in finds what is live at the start of each block"""
    for function in functions([beside(__file__), *random_graphs(30, with_slots=True)]):
        values = list(function.values())
        truth = {block: {v for v in values if _is_live(v, block)} for block in function.body}
        answer = work.call("live_in", function.body, given=function)
        hint = "A block defines its arguments, and a loop may need several rounds."
        expect_each("What is live at the start of {}", truth, answer, function, hint)


def _is_live(value: ir.Value, start: ir.Block) -> bool:
    ahead = reached([start], lambda block: block.successors, avoiding=value.block)
    return any(user.block in ahead for user in value.users)


def reaching_stores(work: Work) -> None:
    """ReachingStores finds the stores that may have been the last"""
    analysis = work.get("ReachingStores")
    for function in functions([beside(__file__), *random_graphs(20, with_slots=True)]):
        ranges = {store: _range_of(store) for store in function.walk(ir.StoreLike)}
        with students_code("ReachingStores", function):
            solution = analysis().solve(function)
        for op in function.descendants():
            truth = {store for store, ops in ranges.items() if op in ops}
            what = f"The fact before {shown(op)}"
            hint = "One path is enough; a store hides the earlier ones to its own variable."
            expect(what, truth, solution.before(op), function, hint)


def _range_of(store: ir.StoreLike) -> set[ir.Operation]:
    def onward(op: ir.Operation) -> list[ir.Operation]:
        if op is not store and isinstance(op, ir.StoreLike) and op.memref is store.memref:
            return []
        return [op.next_op] if op.next_op else [block.ops[0] for block in op.successors]

    return reached(onward(store), onward)


TASKS = (liveness, reaching_stores)
