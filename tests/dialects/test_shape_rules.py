"""Our verdict on `memref` and `tensor` ops, against mlir-opt's, on mutations of valid ones.

Each case is one op in a function that takes its operands, at whatever types the mutation left, so
that a changed type reaches the op's own rules. `MLIRPY_SHAPE_CASES` scales the run up.
"""

import os
import random
import re

from support import ROOT, mlir_opt, needs_mlir_opt

import mlirpy

COUNT = int(os.environ.get("MLIRPY_SHAPE_CASES", "400"))
SEED = int(os.environ.get("MLIRPY_SHAPE_SEED", "0"))
NUMBERS = ["0", "1", "1", "2", "3", "4", "6", "8", "12", "?", "?", "-1"]
LAYOUTS = [
    ", strided<[1]>",
    ", strided<[?, 1]>",
    ", strided<[6, 1]>",
    ", strided<[]>",
    ", affine_map<(i, j) -> (j, i)>",
    ", affine_map<(i, j) -> (i * 6 + j)>",
    ", affine_map<(i, j)[s] -> ((i + 1) * s + j)>",
    ", affine_map<(i) -> (i floordiv 2)>",
]
MUTATIONS = [
    *[(r"(?<=[<x\[ (])(\d+|\?)(?=[x,\]>) ])", NUMBERS)] * 8,
    (r"(?<=[<x])(?:\d+|\?)x", ["", "*x"]),
    (r"(?<=tensor<|memref<)", ["1x", "2x", "?x"]),
    (r"\b\d+, (?=\d)", [""]),
    (r"(?<=\[)(?=\d)", ["1, ", "0, "]),
    (r"f32|i32|index|i8", ["f32", "f64", "i32", "index", "i8", "si32"]),
    (r"(?<=f32)(?=>)", [", 1"]),
    *[(r"memref<[^,>]*f32()>", LAYOUTS)] * 2,
    (r", strided<[^>]*>", [""]),
    (r", offset: (?:\d+|\?)", [""]),
]


def seeds():
    """The generic form of each op that needs nothing round it: its text, and its signature."""
    for dialect in ("memref", "tensor"):
        text = (ROOT / "tests" / "ir_files" / dialect / "every_op.mlir").read_text()
        for op in mlirpy.parse(text.split("memref.global")[0]).walk():
            inside = op.function and op.parent_op is op.function
            if inside and op.op_name.startswith(dialect) and "global" not in op.op_name:
                yield op


def standalone(op):
    """`op` in custom form. Its operands are used without being defined."""
    copy = mlirpy.to_text(op, "generic")
    return re.sub(r"^[^\"]*", "", copy).strip()


def in_function(op_text):
    head, _, signature = op_text.rpartition(" : (")
    inputs = re.findall(r"\w+<(?:[^<>]|->|<(?:->|[^<>])*>)*>|\w+", signature.split(") -> ")[0])
    names = [f"%arg{n}" for n in range(len(inputs))]
    head = re.sub(r"\(.*?\)", f"({', '.join(names)})", head, count=1)
    arguments = ", ".join(f"{name}: {type}" for name, type in zip(names, inputs, strict=True))
    return f"func.func @f({arguments}) {{\n%x = arith.constant 0.0 : f32\n{head} : ({signature}\nreturn\n}}"


def mutate(text, rng):
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        pattern, choices = rng.choice(MUTATIONS)
        spans = [m.span(m.lastindex or 0) for m in re.finditer(pattern, text)]
        if spans:
            start, end = rng.choice(spans)
            new = rng.choice(choices)
            if new == "?" and re.search(r"array<i64[^>]*$", text[:start]):
                new = str(-(2**63))
            text = text[:start] + new + text[end:]
    return text


def our_verdict(text):
    try:
        return str(mlirpy.parse(text)), ""
    except mlirpy.IRError as error:
        return "", error.diagnostics[0].message


@needs_mlir_opt
def test_mutated_ops_get_the_verdict_of_mlir_opt():
    rng = random.Random(SEED)
    ops = [standalone(op) for op in seeds()]
    cases = list(dict.fromkeys(in_function(mutate(rng.choice(ops), rng)) for _ in range(COUNT)))
    theirs = mlir_opt(cases)
    assert 0.1 < sum(map(bool, theirs)) / len(cases) < 0.9
    ours = list(map(our_verdict, cases))
    differences = [
        f"{case.splitlines()[2]}\n    {why or 'we accept it'}"
        for case, (printed, why), answer in zip(cases, ours, theirs, strict=True)
        if bool(printed) != bool(answer)
    ]
    assert not differences, "\n".join(differences)
    assert mlir_opt([printed for printed, _ in ours if printed]) == list(filter(None, theirs))
