"""`canonicalize` on seeded random CFGs, with dead, endless and unreachable parts."""

import random

import pytest

import mlirpy

START = """func.func @f(%a: i32, %b: i32, %c: i1) -> i32 {
  %true = arith.constant true
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32"""


def random_block(rng, k, arities):
    last = len(arities) - 1
    arguments = [f"%x{k}_{at}" for at in range(arities[k])]
    values = ["%a", "%b", "%zero", "%one", *arguments * 3]

    def pair():
        return f"{rng.choice(values)}, {rng.choice(values)} : i32"

    def edge():
        to = rng.randint(k + 1 if rng.random() < 0.85 else 1, last)
        passed, types = rng.choices(values, k=arities[to]), ["i32"] * arities[to]
        return f"^b{to}({', '.join(passed)} : {', '.join(types)})" if passed else f"^b{to}"

    if k:
        yield f"^b{k}({', '.join(f'{name}: i32' for name in arguments)}):"
    for at in range(rng.choice([0, 0, 1, 2])):
        yield f"%v{k}_{at} = arith.{rng.choice(['addi', 'muli', 'xori', 'subi'])} {pair()}"
        values += [f"%v{k}_{at}"] * 3
    dice = rng.random()
    if k == last or dice < 0.1:
        yield f"return {rng.choice(values)} : i32"
    elif dice < 0.4:
        yield f"cf.br {edge()}"
    elif dice < 0.9:
        yield f"%c{k} = arith.cmpi slt, {pair()}"
        yield f"cf.cond_br {rng.choice(['%true', '%c', f'%c{k}'])}, {edge()}, {edge()}"
    else:
        yield f"cf.switch {rng.choice(values)} : i32, [default: {edge()}, 0: {edge()}, 1: {edge()}]"


def random_module(seed):
    rng = random.Random(seed)
    arities = [0, *rng.choices(range(3), k=rng.randint(2, 9))]
    lines = [line for k in range(len(arities)) for line in random_block(rng, k, arities)]
    return mlirpy.parse("\n".join([START, *lines, "}"]))


def result(module, arguments):
    try:
        return mlirpy.run(module, "f", *arguments, fuel=300)
    except mlirpy.IRError:  # It is endless.
        return None


@pytest.mark.parametrize("first", range(0, 300, 100))
def test_results_stay_and_a_second_run_finds_nothing(first):
    for seed in range(first, first + 100):
        module = random_module(seed)
        before = {given: result(module, given) for given in [(0, 1, 0), (5, -3, 1)]}
        mlirpy.run_passes(module, "canonicalize")
        for given, expected in before.items():
            assert expected in (None, result(module, given)), seed
        count = len(list(module.walk()))
        mlirpy.run_passes(module, "canonicalize")
        assert len(list(module.walk())) == count, seed


def test_a_nest_goes_when_its_only_effect_has_gone():
    module = mlirpy.parse("""func.func private @work()
    func.func @f() {
      affine.for %i = 0 to 9 { affine.for %j = 0 to 9 {
        affine.if affine_set<(d0) : (1 == 0)>(%i) { func.call @work() : () -> () }
      } }
      return
    }""")
    mlirpy.run_passes(module, "canonicalize")
    assert module["f"].body.entry.op_count == 1
