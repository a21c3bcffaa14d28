"""Paths: the worked examples, and the laws against sets of concrete paths found by brute force."""

import random
import re
from functools import cache
from itertools import product

import pytest

from mlirpy.walkers import ANY_PATH, Path, PathKind, PathWithData

P = Path.parse


@pytest.mark.parametrize(
    ("text", "normal"),
    [
        ("", ""),
        ("s0.1.e2.x.b.i3.c4.c*.i*.s1.v**.c0.**", "s0.1.e2.x.b.i3.c4.c*.i*.s1.v**.c0.**"),
        ("s0.i0.s1", "s0.s1"),
        ("i1.i2", "i3"),
        ("b.i-2", "b.i*"),
        ("i1.i*.i2", "i*"),
        ("v**.s0.i2.v**.c1.s0", "v**.c1.s0"),
        ("i*.v**", "v**"),
        ("s0.v**.**", "s0.**"),
        ("i*.**", "**"),
    ],
)
def test_normal_form(text, normal):
    assert str(P(text)) == normal
    assert {P(text), P(normal), Path(text)} == {P(normal)}


@pytest.mark.parametrize(
    ("text", "column"),
    [("s", 1), ("s0..1", 4), ("s0.", 4), ("**.s0", 4), ("s0.q1", 4), ("x1", 1), ("0.s-1", 3)],
)
def test_bad_text_gives_its_column(text, column):
    with pytest.raises(ValueError, match=f"at column {column}:"):
        P(text)


def test_push_and_pop():
    path = P("c1").push(PathKind.STRUCT_FIELD, 3)
    assert path == P("s3.c1")
    assert path.pop("s") == (3, P("c1"))
    assert path.pop("e") is P("v**").pop("s") is P("c*").pop("c") is P("").pop("s") is None
    assert P("i2").push("i", -1) == P("i*")
    for kind, index in [("**", 0), ("s", -1), ("nonsense", 0)]:
        with pytest.raises(ValueError):
            path.push(kind, index)


@pytest.mark.parametrize(
    ("path", "kind", "index", "rest"),
    [
        ("s0.c1", "s", 0, "c1"),
        ("s0.c1", "s", None, "c1"),
        ("s0", "s", 1, None),
        ("s0", "", 0, None),
        ("", "s", 0, None),
        ("c*.s0", "c", 4, "s0"),
        ("c*", "s", 0, None),
        ("**", "c", 1, "**"),
        ("v**.c0", "e", 1, "v**.c0"),
        ("v**.c0", "c", 0, ""),
        ("v**.c0", "c", 1, None),
        ("i*.s0", "i", 2, "i*.s0"),
        ("i*.s0", "s", 0, ""),
        ("s0", "v**", None, None),
        ("i*", "v**", None, None),
        ("c1", "c*", None, None),
        ("v**", "i*", None, "v**"),
        ("v**", "**", None, None),
        ("**", "v**", None, "**"),
    ],
)
def test_pop_if_matches(path, kind, index, rest):
    assert P(path).pop_if_matches(kind, index) == (None if rest is None else P(rest))


def test_worked_examples():
    assert P("s0.c3").matches("v**.c*") and not P("v**.c*").matches("s0.c3")
    assert P("s0.c3.e4").merge("s0.c1.e4") == P("s0.c*.e4")
    assert P("s0.s1.c3").merge("e4.c3") == P("v**.c3")
    assert P("c1.c0").merge("c0") == P("c*.**")
    assert P("b.i2.s0").merge("b.s0") == P("b.i*.s0")
    assert P("s0").may_overlap("s0.s1") and not P("s0").may_overlap("s1")
    assert not P("b").may_overlap("b.i2") and P("b").may_overlap("b.i*")
    assert P("e0.s0").may_overlap("e1.s1") and not P("e1.s0").may_overlap("e1.s1")
    assert not P("v**.c0").may_overlap("s0.c1")


STEPS = ["s0", "s1", "e0", "e1", "i1", "i2", "c0", "c1"]
CONCRETE = [
    steps
    for length in range(4)
    for steps in product(STEPS, repeat=length)
    if not re.search(r"i\di", "".join(steps))
]
WILDCARDS = {"c*": r"c\d", "i*": r"(i\d)?", "v**": r"([sei]\d)*", "**": ".*"}


def spelt(steps):
    """Also with `i2` as two steps of `i1`, one of which a wildcard may stand for."""
    return {"".join(way) for way in product(*({s, s.replace("i2", "i1i1")} for s in steps))}


@cache
def members(path):
    pattern = re.compile("".join(WILDCARDS.get(str(part), str(part)) for part in path))
    return {steps for steps in CONCRETE if any(map(pattern.fullmatch, spelt(steps)))}


def overlap(a, b):
    """By definition: spell out each offset of 0, then look at the first difference."""
    a, b = (re.findall(r"(i\d)?([sec]\d|$)", "".join(steps)) for steps in (a, b))
    for (a_offset, a_step), (b_offset, b_step) in zip(a, b, strict=False):
        if a_offset != b_offset:
            return False
        if a_step != b_step or not a_step:
            return not (a_step and b_step) or a_step[0] == b_step[0] == "e"
    raise AssertionError("both end in an empty step")


def random_path(rng):
    steps = rng.choices([*STEPS, "c*", "i*", "v**"], k=rng.randrange(4))
    return P(".".join(steps + ["**"] * (rng.random() < 0.1)))


def test_laws_against_brute_force():
    rng = random.Random(0)
    paths = [random_path(rng) for _ in range(120)]
    verdicts = set()
    for a, b in ((rng.choice(paths), rng.choice(paths)) for _ in range(1500)):
        merged = a.merge(b)
        assert P(str(a)) == a == a.merge(a)
        assert merged == b.merge(a)
        assert members(a) | members(b) <= members(merged), (a, b)
        assert a.matches(merged) and b.matches(merged), (a, b)
        assert not a.matches(b) or members(a) <= members(b), (a, b)
        assert a.may_overlap(b) == b.may_overlap(a)
        if not a.may_overlap(b):
            assert not any(overlap(x, y) for x in members(a) for y in members(b)), (a, b)
        elif a.is_concrete and b.is_concrete:
            assert overlap(*([str(part) for part in path] for path in (a, b))), (a, b)
        verdicts.add((a.matches(b), a.may_overlap(b)))
    assert len(verdicts) == 3


def test_repeated_merging_settles():
    rng = random.Random(1)
    for _ in range(200):
        path, changes = random_path(rng) + random_path(rng), 0
        for _ in range(30):
            merged = path.merge(path.push(rng.choice("seic"), rng.randrange(3)))
            path, changes = merged, changes + (merged != path)
        assert changes <= 8


def test_stand_ins():
    assert ANY_PATH.pop("s") is None and not ANY_PATH.is_empty
    assert (
        ANY_PATH.push("s") is ANY_PATH.pop_if_matches("c") is ANY_PATH.merge(ANY_PATH) is ANY_PATH
    )
    path = PathWithData("s0")
    assert path.pop("s") == (0, PathWithData(Path())) and path.pop("s")[1].is_empty
    assert path.pop("e") is path.pop_if_matches("s", 1) is None
    assert path.merge(path.push("e", 1)) == PathWithData("v**")


def test_an_unknown_kind_is_told_the_known_ones():
    with pytest.raises(ValueError, match='the kinds are "s", ""'):
        Path().push("struct")
