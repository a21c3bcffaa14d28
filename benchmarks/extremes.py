"""The largest programs that must work, and input at or past the limits.

Each text is a function of its size. The `sizes` suite uses the full sizes, and the tests less.
"""

from __future__ import annotations

import pickle
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import mlirpy
from benchmarks.workloads import generate


class Case(NamedTuple):
    """`code` is that of the first error; "" if the text is valid."""

    text: Callable[[int], str]
    size: int
    code: str = ""


def with_attribute(attribute: str) -> str:
    return f'"demo.op"() {{a = {attribute}}} : () -> ()\n'


def in_function(body: str) -> str:
    return f"func.func @f(%a: i32, %n: index) {{\n{body}\nreturn\n}}\n"


def repeated(line: str, count: int) -> str:
    """A function of so many lines, with each one's number for `N`."""
    return in_function("".join(line.replace("N", str(number)) for number in range(count)))


def doubling_aliases(count: int, use: str = '%x = "demo.op"() {a = #last} : () -> !last') -> str:
    """Spelt out, the last type, attribute and location would each have 2^count leaves."""
    lines = ['!t0 = i1\n#a0 = 1\n#l0 = loc("a")']
    for n in range(count):
        lines.append(f"!t{n + 1} = tuple<!t{n}, !t{n}>\n#a{n + 1} = [#a{n}, #a{n}]")
        lines.append(f"#l{n + 1} = loc(callsite(#l{n} at #l{n}))")
    use = use.replace("!last", f"!t{count}").replace("#last", f"#a{count}")
    return "\n".join([*lines, in_function(f"{use} loc(#l{count})")])


def _long_list(size: int) -> str:
    return "dense<[" + "1.25, " * (size // 6)


PROGRAMS = {
    "ops": Case(partial(generate, "straight"), 1_000_000),
    "blocks in one function": Case(lambda n: generate("cfg", 2 * n + 4), 50_000),
    "chained `affine.apply`": Case(partial(generate, "chain"), 100_000),
    "shared links of a chain": Case(partial(generate, "shared_chain"), 100_000),
    "nested regions": Case(partial(generate, "nested"), 1_000),
    "terms of an affine sum": Case(partial(generate, "long_sum"), 1_000),
    "nested arrays": Case(lambda n: with_attribute("[" * n + "]" * n), 10_000),
    "nested types": Case(lambda n: with_attribute("tuple<" * n + ">" * n), 10_000),
    "operands of one op": Case(
        lambda n: in_function(f'"demo.op"({"%a, " * n}%n) : ({"i32, " * n}index) -> ()'), 100_000
    ),
    "bytes of escapes in a string": Case(
        lambda n: with_attribute('"' + "\\00" * (n // 3) + '"'), 10_000_000
    ),
    "elements of a splat": Case(lambda n: with_attribute(f"dense<1> : tensor<{n}xi8>"), 10**12),
    "aliases that double": Case(doubling_aliases, 40),
}

_OPENINGS = {
    "arrays": "[",
    "dictionaries": "{a = ",
    "function types": "(",
    "tuples": "tuple<",
    "a literal": "dense<[",
    "an affine map": "affine_map<(d0) -> (",
    "a location": 'loc("a"(',
    "another dialect's type": "!demo.t<",
}
_REPEATED = {"a literal": "[", "an affine map": "(", "a location": '"a"('}
_NUMBERS = {
    "an integer": "N",
    "a literal": "dense<[N]> : tensor<1xi64>",
    "an affine map": "affine_map<() -> (N)>",
    "a shape": "tensor<Nxf32>",
    "a width": "iN",
}
_MISTAKES = {
    "undefined-value": "%rN = arith.addi %a, %missingN : i32\n",
    "redefinition": "%r = arith.addi %a, %a : i32\n",
    "type-mismatch": "%rN = arith.addf %a, %a : i32\n",
    "dominance": "%rN = arith.addi %rN, %a : i32\n",
}


def _brackets(place: str, count: int) -> str:
    return with_attribute(_OPENINGS[place] + _REPEATED.get(place, _OPENINGS[place]) * count)


def _digits(place: str, count: int) -> str:
    return with_attribute(_NUMBERS[place].replace("N", "9" * count))


REFUSALS = {
    "open regions": Case(lambda n: "module {" * n, 1_000_000, "limit"),
    **{f"brackets in {p}": Case(partial(_brackets, p), 1_000_000, "limit") for p in _OPENINGS},
    **{f"digits in {p}": Case(partial(_digits, p), 100_000, "limit") for p in _NUMBERS},
    "aliases that double, in an error": Case(
        partial(doubling_aliases, use="%x = arith.addi %a, %a : !last"), 40, "type-mismatch"
    ),
    "bytes in a line of blanks": Case(lambda n: " " * n + "}", 50_000_000, "syntax"),
    "bytes in a line of text": Case(
        lambda n: with_attribute(f'"{"a" * n}" oops'), 50_000_000, "syntax"
    ),
    "bytes in a line of numbers": Case(
        lambda n: with_attribute(_long_list(n) + "oops]> : tensor<1xf32>"), 50_000_000, "syntax"
    ),
    **{
        f"errors of the kind `{code}`": Case(partial(repeated, line), 100_000, code)
        for code, line in _MISTAKES.items()
    },
}


def exercise(text: str) -> int:
    """Parse, verify, print, clone and pickle a valid text, and return the number of its ops."""
    module = mlirpy.parse(text)
    printed = str(module)
    if str(module.clone()) != printed or str(pickle.loads(pickle.dumps(module))) != printed:
        raise AssertionError("a copy prints differently")
    return sum(1 for _ in module.walk())


def refusal(text: str) -> mlirpy.IRError:
    try:
        mlirpy.parse(text)
    except mlirpy.IRError as error:
        return error
    raise AssertionError("the text was accepted")
