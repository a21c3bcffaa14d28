"""`alias` and `escapes`, rule by rule."""

import pytest

import mlirpy
from mlirpy.walkers import MAY, MUST, NO, alias, escapes

PRELUDE = """
!m = memref<4xi32>
!v = memref<2xi32, strided<[1], offset: 2>>
!p = !agg.ptr<i32>
!pp = !agg.ptr<!p>
!t = tuple<!p, !p>
!r = !agg.ref<x: i32, y: i32>
!holder = !agg.ref<it: !p, other: !p>
!e = !agg.ptr<!agg.enum<a: i32, b: i32>>
memref.global "private" @g : !m = uninitialized
memref.global "private" @h : !m = uninitialized
func.func private @make() -> !m
func.func private @take(!p)
"""

PLACES = mlirpy.parse(
    PRELUDE
    + """
func.func @f(%a: !m, %b: !m, %only: !m {deco.on = [{kind = "restrict"}]}, %c: i1, %i: index,
             %j: index, %r: !r, %s: !r, %both: tuple<!r, !r>, %p: !p, %e: !e, %x: i32,
             %box: !agg.ptr<!agg.any>) {
  %heap = memref.alloc() : !m
  %stack = memref.alloca() : !m
  %g = memref.get_global @g : !m
  %g_again = memref.get_global @g : !m
  %h = memref.get_global @h : !m
  %made = func.call @make() : () -> !m
  %tail = memref.subview %a[2] [2] [1] : !m to !v
  %local = arith.select %c, %heap, %stack : !m
  %a_joined = arith.select %c, %a, %a : !m
  %made_joined = arith.select %c, %made, %made : !m
  %a0 = affine.load %a[0] : !m
  %a2 = affine.load %a[2] : !m
  %ai = memref.load %a[%i] : !m
  %ai_again = memref.load %a[%i] : !m
  %aj = memref.load %a[%j] : !m
  %tail0 = affine.load %tail[0] : !v
  %g0 = affine.load %g[0] : !m
  %g0_again = affine.load %g_again[0] : !m
  %a_joined0 = affine.load %a_joined[0] : !m
  %made1 = affine.load %made[1] : !m
  %made0 = affine.load %made[0] : !m
  %made_joined0 = affine.load %made_joined[0] : !m
  %new = agg.new %x, %x : (i32, i32) -> !r
  %cell = agg.alloca : () -> !p
  %left, %right = agg.destructure %both : (tuple<!r, !r>) -> (!r, !r)
  %left_again = agg.extract %both [0] : (tuple<!r, !r>) -> !r
  %rx = agg.ref_addr %r [0] : (!r) -> !p
  %sx = agg.ref_addr %s [0] : (!r) -> !p
  %sy = agg.ref_addr %s [1] : (!r) -> !p
  %newx = agg.ref_addr %new [0] : (!r) -> !p
  %leftx = agg.ref_addr %left [0] : (!r) -> !p
  %leftx_again = agg.ref_addr %left_again [0] : (!r) -> !p
  %rightx = agg.ref_addr %right [0] : (!r) -> !p
  %case_a = agg.payload_addr %e [0] : (!e) -> !p
  %case_b = agg.payload_addr %e [1] : (!e) -> !p
  %as_int = agg.box_addr %box : (!agg.ptr<!agg.any>) -> !p
  %as_float = agg.box_addr %box : (!agg.ptr<!agg.any>) -> !agg.ptr<f32>
  return
}
func.func @callee(%given: !m) { return }"""
)
VERDICTS = {
    NO: "heap stack, heap a, heap g, g h, local a, only a, only g, a0 a2, a0 tail0, a_joined0 a2,"
    " made0 made1, rx sy, rx newx, p newx, cell rx, cell p",
    MAY: "a b, a g, heap made, only made, a tail, local heap, ai a0, ai aj, a a0,"
    " ai ai_again, a_joined0 a0,"
    " made_joined0 made1, rx sx, rx p, leftx rightx, case_a case_b, as_int as_float",
    MUST: "a a, a2 tail0, g0 g0_again, leftx leftx_again, p p",
}


@pytest.mark.parametrize(
    ("pair", "verdict"), [(p, v) for v, pairs in VERDICTS.items() for p in pairs.split(", ")]
)
def test_alias(pair, verdict):
    values = map(PLACES["f"].value, pair.split())
    a, b = (value.owner if str(value.type) == "i32" else value for value in values)
    assert alias(a, b) is alias(b, a) is verdict


def test_alias_of_other_things():
    f = PLACES["f"]
    assert alias(f.value("heap"), PLACES["callee"].value("given")) is MAY
    for wrong in (f.value("x"), f.value("heap").owner, "a"):
        with pytest.raises(TypeError):
            alias(wrong, f.value("a"))


IN_CELL = "%cell = agg.alloca : () -> !pp agg.store %it, %cell : (!p, !pp) -> () "
OUT_OF_CELL = "%out = agg.load %cell : (!pp) -> !p "
TAKE = "func.call @take(%out) : (!p) -> () "
IN_OBJECT = "%object = agg.new %it, %other : (!p, !p) -> !holder "
IN_TUPLE = "%pair = agg.make %other, %it : (!p, !p) -> !t "
SLOTS = """%slots = memref.alloca() : memref<2x!m> %copy = memref.alloca() : memref<2x!m>
    affine.store %it, %slots[1] : memref<2x!m> """


def field(index):
    return f"%cell = agg.ref_addr %object [{index}] : (!holder) -> !pp " + OUT_OF_CELL


@pytest.mark.parametrize(
    ("type", "body", "culprit"),
    [
        ("!p", '%x = agg.load %it : (!p) -> i32 "demo.use"(%x) : (i32) -> ()', None),
        ("!p", "func.call @take(%it) : (!p) -> ()", "func.call"),
        ("!p", '"demo.use"(%it) : (!p) -> ()', "demo.use"),
        ("!p", "agg.store %it, %theirs : (!p, !pp) -> ()", "agg.store"),
        ("!p", "agg.depend_addr %other, %it : (!p, !p) -> ()", None),
        ("!p", IN_CELL + OUT_OF_CELL, None),
        ("!p", IN_CELL + OUT_OF_CELL + TAKE, "func.call"),
        ("!p", IN_CELL + '"demo.use"(%cell) : (!pp) -> ()', "demo.use"),
        (
            "!p",
            IN_CELL + OUT_OF_CELL + '%x = agg.load %out : (!p) -> i32 "demo.use"(%x) : (i32) -> ()',
            None,
        ),
        ("!p", IN_OBJECT + field(0) + TAKE, "func.call"),
        ("!p", IN_OBJECT + field(1) + TAKE, None),
        ("!p", IN_TUPLE + "%out = agg.extract %pair [1] : (!t) -> !p " + TAKE, "func.call"),
        ("!p", IN_TUPLE + "%out = agg.extract %pair [0] : (!t) -> !p " + TAKE, None),
        ("!pp", "%out = agg.load %it : (!pp) -> !p " + TAKE, None),
        (
            "!m",
            """%n = memref.dim %it, %i : !m memref.copy %it, %m : !m to !m
            memref.copy %m, %it : !m to !m memref.dealloc %it : !m""",
            None,
        ),
        (
            "!m",
            '%v = memref.subview %it[2] [2] [1] : !m to !v "demo.use"(%v) : (!v) -> ()',
            "demo.use",
        ),
        (
            "!m",
            "%n = memref.extract_aligned_pointer_as_index %it : !m -> index",
            "memref.extract_aligned_pointer_as_index",
        ),
        ("!m", SLOTS + "memref.dealloc %slots : memref<2x!m>", None),
        (
            "!m",
            SLOTS
            + """memref.copy %slots, %copy : memref<2x!m> to memref<2x!m>
            %out = memref.load %copy[%i] : memref<2x!m> "demo.use"(%out) : (!m) -> ()""",
            "demo.use",
        ),
    ],
)
def test_escapes(type, body, culprit):
    allocation = "memref.alloc() :" if type == "!m" else "agg.alloca : () ->"
    header = "func.func @f(%other: !p, %theirs: !pp, %m: !m, %i: index)"
    module = mlirpy.parse(f"{PRELUDE}{header} {{ %it = {allocation} {type}\n{body}\nreturn }}")
    use = escapes(module["f"].value("it"))
    assert (use and use.op.op_name) == culprit


def test_escapes_with_a_path():
    f = mlirpy.parse(
        f"""{PRELUDE}func.func @f(%object: !holder, %pair: !t) -> !p {{
        {field(1)} {TAKE}
        %part = agg.extract %pair [0] : (!t) -> !p
        return %part : !p }}"""
    )["f"]
    assert escapes(f.value("pair"), "0").op.op_name == "func.return"
    assert escapes(f.value("pair"), "").op.op_name == "func.return"
    assert escapes(f.value("pair"), "1") is escapes(f.value("object"), "c0") is None
