"""The check of lesson 3."""

from mlirpy.course.lessons.judging import Work
from mlirpy.course.lessons.passes import check_cases, split_cases
from mlirpy.course.lessons.samples import beside


def dead_code(work: Work) -> None:
    """erase_dead erases what is dead, and nothing else"""
    check_cases(work, "erase_dead", split_cases(beside(__file__, "dead.mlir")))


def numbering(work: Work) -> None:
    """number_values merges equal ops, and no others"""
    check_cases(work, "number_values", split_cases(beside(__file__, "repeated.mlir")))


TASKS = (dead_code, numbering)
