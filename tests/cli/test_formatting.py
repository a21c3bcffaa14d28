"""`fmt` loses nothing, and IR without a source is shown in print."""

import random
import re

import pytest
from support import ROOT, corpus, needs_shared

import mlirpy
from mlirpy.diagnostics.source import Source
from mlirpy.dialects import arith
from mlirpy.formatting import format_source
from mlirpy.ir.types import i32

TIDY = """\
// A heading.

// About the alias.
!word = i32 // After the alias.

// About the function.
func.func @f(%c: i1, %x: !word) { // After the brace.
  %t = "demo.op"() {url = "a://b"} : () -> !demo.path<a // b> loc("f.c":1:2)
  scf.if %c {
    // In an empty body.
  } else { // Otherwise.
    "demo.op"() : () -> ()

    // At the end of a body.
  } // After a body.
  cf.br ^next

// About the block.
^next: // After the label.
  return
}

// -----

func.func @broken( // expected-error {{anything}}

// -----

func.func private @f()
// The end.
"""


def fmt(text, syntax=None):
    return format_source(Source("test", text), syntax)


def test_tidy_text_stays_as_it_is():
    assert fmt(TIDY) == TIDY


def test_comments_inside_an_op_move_above_it():
    text = "func.func @f(%a: i1, // a\n// b\n%b: i1\n// c\n) { // d\nreturn }"
    assert fmt(text) == "// a\n// b\n// c\nfunc.func @f(%a: i1, %b: i1) { // d\n  return\n}\n"


def test_dashes_inside_one_program_are_a_comment():
    text = "func.func @f() {\n  // -----\n  return\n}\n"
    assert fmt(text) == text


@pytest.mark.parametrize("text", ["", "// alone\n"])
def test_a_file_without_ops(text):
    assert fmt(text) == text


def check_sprinkled(text, seed, syntax):
    """Put a numbered comment at random gaps. Each must survive once, and the IR must too."""
    chance, numbers = random.Random(seed), []

    def sprinkle(gap):
        if gap[0] not in " \n" or chance.random() > 0.2:
            return gap[0]
        numbers.append(len(numbers))
        return chance.choice([" ", "\n", "\n\n"]) + f"// note {numbers[-1]}!\n"

    sprinkled = re.sub(r'"(?:[^"\\\n]|\\.)*"|//.*|[#!][\w.]+<.*|[ \n]', sprinkle, text)
    once = fmt(sprinkled, syntax)
    assert sorted(map(int, re.findall(r"// note (\d+)!", once))) == numbers
    assert fmt(once, syntax) == once
    assert str(mlirpy.parse(once)) == str(mlirpy.parse(fmt(text, syntax)))


@pytest.mark.parametrize("syntax", [None, "modern", "generic"])
@pytest.mark.parametrize("name", ["sum", "gcd", "classic"])
def test_comments_anywhere_survive(name, syntax):
    for seed in range(10):
        check_sprinkled((ROOT / "examples" / f"{name}.mlir").read_text("utf-8"), seed, syntax)


@needs_shared
@pytest.mark.parametrize("name", ["classic", "programs"])
def test_comments_survive_in_the_corpus(name):
    valid = [case["source"] for case in corpus(name) if case.get("valid", True)]
    for seed, text in enumerate(random.Random(0).sample(valid, 25)):
        check_sprinkled(text, seed, None)


def test_an_error_in_built_ir_is_marked_in_its_print():
    module = mlirpy.parse("func.func @f(%x: f32) {\n  return\n}")
    x = module["f"].value("x")
    x.owner.insert(arith.AddI.create((x,), [i32]), before=x.owner.first_op)
    with pytest.raises(mlirpy.IRError) as raised:
        mlirpy.verify(module)
    assert '2 |   %0 = "arith.addi"(%x) : (f32) -> i32\n  |        ^^^^^^^^^^^^' in str(
        raised.value
    )
