"""The check of lesson 5. The truth comes from closing one block at a time."""

from collections.abc import Iterator

from mlirpy.course.lessons import samples
from mlirpy.course.lessons.judging import Work, expect_each
from mlirpy.course.lessons.samples import true_dominators, true_frontiers
from mlirpy.dialects import func


def _graphs() -> Iterator[func.Func]:
    return samples.functions([samples.beside(__file__), *samples.random_graphs(60)])


def sets(work: Work) -> None:
    """dominator_sets finds each block's dominators"""
    for function in _graphs():
        truth = true_dominators(function.body)
        answer = work.call("dominator_sets", function.body, given=function)
        hint = "Start from full sets, and go on until a whole round changes nothing."
        expect_each("The dominators of {}", truth, answer, function, hint)


def tree(work: Work) -> None:
    """immediate_dominators builds the tree"""
    for function in _graphs():
        dom = true_dominators(function.body)
        truth = {b: a for b in dom for a in dom if dom[a] == dom[b] - {b}}
        answer = work.call("immediate_dominators", dom, given=function)
        expect_each("The immediate dominator of {}", truth, answer, function)


def frontiers(work: Work) -> None:
    """frontiers finds where dominance ends"""
    for function in _graphs():
        truth = true_frontiers(function.body)
        answer = work.call("frontiers", true_dominators(function.body), given=function)
        hint = "Mind the word `strictly` in the definition."
        expect_each("The frontier of {}", truth, answer, function, hint)


TASKS = (sets, tree, frontiers)
