"""Synthetic modules of any size, which depend on their kind and size alone.

Names, shapes and maps vary, so that a cache of whole lines gains little. The modules are valid,
but not meant to be run: subscripts may be out of bounds.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from benchmarks.writer import FLOAT_OPS, INT_OPS, PREDICATES, Writer, affine_expr, memref_type


def _subscripts(w: Writer, indices: Sequence[str], rank: int) -> str:
    def subscript() -> str:
        index, k = w.pick(indices), w.between(2, 7)
        return w.pick((index, index, index, f"{index} + {k - 1}", f"{index} * {k}"))

    return ", ".join(subscript() for _ in range(rank))


def _kernel(w: Writer) -> None:
    element = w.pick(("f32", "f32", "f64", "i32"))
    ops = INT_OPS if element == "i32" else FLOAT_OPS
    ranks = [w.between(1, 3) for _ in range(3)]
    buffers = [
        (w.name(s), r, memref_type(w, r, element)) for s, r in zip("ABC", ranks, strict=True)
    ]
    size = w.name("n")
    arguments = ", ".join(f"{name}: {type_}" for name, _, type_ in buffers)
    w.open(f"func.func @kernel_{w.ops}({arguments}, {size}: index)")
    scale = w.between(1, 99) if element == "i32" else w.between(1, 999) / 8
    values = [w.value(f"arith.constant {scale} : {element}")]
    loops = [w.name(stem) for stem in "ijk"[: w.between(2, 3)]]
    for loop in loops:
        upper = w.pick((size, str(w.between(8, 16)), str(w.between(8, 16))))
        step = w.pick(("", "", "", " step 2"))
        w.open(f"affine.for {loop} = {w.between(0, 2)} to {upper}{step}")
    operands = f"({loops[0]}, {loops[1]})[{size}]"
    map_ = f"affine_map<(d0, d1)[s0] -> ({affine_expr(w)})>"
    indices = [*loops, w.value(f"affine.apply {map_}{operands}")]

    def access() -> str:
        name, rank, type_ = w.pick(buffers)
        return f"{name}[{_subscripts(w, indices, rank)}] : {type_}"

    def update() -> None:
        live = values + [w.value(f"affine.load {access()}") for _ in range(w.between(1, 3))]
        for _ in range(w.between(1, 3)):
            live.append(w.value(f"arith.{w.pick(ops)} {live[-1]}, {w.pick(live)} : {element}"))
        w.op(f"affine.store {live[-1]}, {access()}")

    update()
    if w.between(0, 1):
        constraints = f"d0 - {w.between(1, 8)} >= 0, s0 - d1 - {w.between(1, 32)} >= 0"
        w.open(f"affine.if affine_set<(d0, d1)[s0] : ({constraints})>{operands}")
        update()
        w.close()
    for _ in loops:
        w.close()
    w.op("return")
    w.close()


def kernels(w: Writer, n: int) -> None:
    """Many affine loop nests; about N operations, implicit yields aside."""
    while w.ops < n:
        _kernel(w)


def straight(w: Writer, n: int) -> None:
    """One block of about N arith operations."""
    w.open("func.func @straight(%a: i32, %b: i32, %p: f32, %q: f32) -> (i32, f32)")
    ints, floats = ["%a", "%b"], ["%p", "%q"]
    while w.ops < n:
        roll = w.between(0, 9)
        lhs, rhs = ints[-1], w.pick(ints[-16:])
        if roll == 0:
            ints.append(w.value(f"arith.constant {w.between(-999, 9999)} : i32"))
        elif roll == 1:
            flag = w.value(f"arith.cmpi {w.pick(PREDICATES)}, {lhs}, {rhs} : i32")
            ints.append(w.value(f"arith.select {flag}, {lhs}, {rhs} : i32"))
        elif roll == 2:
            floats.append(w.value(f"arith.sitofp {lhs} : i32 to f32"))
        elif roll <= 5:
            pair = f"{floats[-1]}, {w.pick(floats[-16:])}"
            floats.append(w.value(f"arith.{w.pick(FLOAT_OPS)} {pair} : f32"))
        else:
            ints.append(w.value(f"arith.{w.pick(INT_OPS)} {lhs}, {rhs} : i32"))
    w.op(f"return {ints[-1]}, {floats[-1]} : i32, f32")
    w.close()


def cfg(w: Writer, n: int) -> None:
    """One function of diamonds and loops; about N operations in N/2 blocks."""
    w.open("func.func @cfg(%seed: i32, %limit: i32) -> i32")
    one = w.value("arith.constant 1 : i32")
    w.op("cf.br ^head0(%seed : i32)")

    def block(label: str) -> str:
        argument = w.name()
        w.line(f"{label}({argument}: i32):", outdent=1)
        return argument

    k = 0
    while w.ops < n:
        head, left, right, after = f"^head{k}", f"^left{k}", f"^right{k}", f"^head{k + 1}"
        x = block(head)
        is_loop = w.between(0, 2) == 0
        predicate = "slt" if is_loop else w.pick(PREDICATES)
        flag = w.value(f"arith.cmpi {predicate}, {x}, %limit : i32")
        w.op(f"cf.cond_br {flag}, {left}({x} : i32), {after if is_loop else right}({x} : i32)")
        if is_loop:
            y = w.value(f"arith.addi {block(left)}, {one} : i32")
            w.op(f"cf.br {head}({y} : i32)")
        else:
            for arm in (left, right):
                y = w.value(f"arith.{w.pick(INT_OPS)} {block(arm)}, {w.pick((x, one))} : i32")
                w.op(f"cf.br {after}({y} : i32)")
        k += 1
    w.op(f"return {block(f'^head{k}')} : i32")
    w.close()


def _attribute(w: Writer) -> str:
    k = w.between(0, 4095)
    return w.pick(
        (
            f"count = {k} : i64",
            f"scale = {k / 16} : f32",
            f'label = "node/{k}\\0A"',
            f"sizes = array<i64: {k}, {k % 7}, 1>",
            f'tags = [{k} : i32, "x", true]',
            f"options = {{depth = {k % 9} : index, fused}}",
            f"map = affine_map<(d0, d1)[s0] -> ({affine_expr(w)})>",
            f"weights = dense<[{k}, {k % 5}]> : tensor<2xi32>",
        )
    )


def generic(w: Writer, n: int) -> None:
    """About N generic operations with properties, attributes and locations."""

    def loc() -> str:
        place = f'"model.py":{w.ops + 1}:{w.between(1, 80)}'
        return f"loc({place})" if w.between(0, 3) else f'loc("layer{w.ops % 50}"({place}))'

    while w.ops < n:
        tensor = f"tensor<?x{w.between(1, 512)}xf32>"
        ints, data = [w.name()], w.name()
        signature = f"(i32, {tensor}) -> i32"
        properties = f'function_type = {signature}, sym_name = "graph_{w.ops}"'
        w.op(f'"func.func"() <{{{properties}}}> ({{')
        w.line(f"^bb0({ints[0]}: i32, {data}: {tensor}):")
        for _ in range(w.between(10, 40)):
            roll, result = w.between(0, 4), w.name()
            pair = f"{ints[-1]}, {w.pick(ints)}"
            if roll == 0:
                text = f'"arith.constant"() <{{value = {w.between(0, 9999)} : i32}}> : () -> i32'
            elif roll == 1:
                flags = "overflowFlags = #arith.overflow<none>"
                text = f'"arith.{w.pick(INT_OPS[:3])}"({pair}) <{{{flags}}}> : (i32, i32) -> i32'
            elif roll == 2:
                text = f'"arith.{w.pick(INT_OPS[3:])}"({pair}) : (i32, i32) -> i32'
            else:
                name = w.pick(("conv", "pool", "reduce", "gather"))
                text = f'"demo.{name}"({ints[-1]}, {data}) {{{_attribute(w)}}} : {signature}'
            w.op(f"  {result} = {text} {loc()}")
            ints.append(result)
        w.op(f'  "func.return"({ints[-1]}) : (i32) -> () {loc()}')
        w.line(f"}}) : () -> () {loc()}")


def dense(w: Writer, n: int) -> None:
    """One dense<> literal of about N elements."""
    columns = min(n, 100)
    rows = n // columns
    literal = ", ".join(
        "[" + ", ".join(f"{w.between(-99999, 99999) / 64:e}" for _ in range(columns)) + "]"
        for _ in range(rows)
    )
    tensor = f"tensor<{rows}x{columns}xf32>"
    w.open(f"func.func @weights() -> {tensor}")
    w.op(f"return {w.value(f'arith.constant dense<[{literal}]> : {tensor}')} : {tensor}")
    w.close()


def nested(w: Writer, n: int) -> None:
    """affine.for, scf.for and scf.if, N levels deep."""
    w.open("func.func @nested(%out: memref<1xi32>, %flag: i1, %value: i32)")
    zero, one = w.value("arith.constant 0 : index"), w.value("arith.constant 1 : index")
    for level in range(n):
        if level < n // 2:
            w.open(f"affine.for {w.name('i')} = 0 to 1")
        elif level % 2:
            w.open(f"scf.for {w.name('j')} = {zero} to {one} step {one}")
        else:
            w.open("scf.if %flag")
    w.op(f"memref.store %value, %out[{zero}] : memref<1xi32>")
    for _ in range(n):
        w.close()
    w.op("return")
    w.close()


def chain(w: Writer, n: int, link: str = "affine_map<()[s0] -> (s0 {offset})>()[{last}]") -> None:
    """N chained affine.apply operations whose result is a bound's symbol."""
    w.open("func.func @chain(%out: memref<?xf32>, %n: index, %value: f32)")
    # Inside a loop, only the whole chain shows that its result is a symbol.
    w.open("affine.for %outer = 0 to 1")
    last = "%n"
    for k in range(n):
        offset = f"{'-' if k % 2 else '+'} {k // 2 % 97 + 1}"
        last = w.value("affine.apply " + link.format(offset=offset, last=last))
    w.open(f"affine.for %i = 0 to affine_map<()[s0] -> (s0 + 1)>()[{last}]")
    w.op("affine.store %value, %out[%i] : memref<?xf32>")
    w.close()
    w.close()
    w.op("return")
    w.close()


def shared_chain(w: Writer, n: int) -> None:
    """Like `chain`, but each link uses the one before twice: there are 2^N paths to the start."""
    chain(w, n, "affine_map<()[s0, s1] -> (s0 - s1 {offset})>()[{last}, {last}]")


def long_sum(w: Writer, n: int) -> None:
    """One affine.apply that adds N terms."""
    dims = ", ".join(f"d{k}" for k in range(n))
    terms = " + ".join(f"d{k} * {w.between(2, 99)}" for k in range(n))
    w.open("func.func @long_sum(%i: index) -> index")
    total = w.value(f"affine.apply affine_map<({dims}) -> ({terms})>({', '.join(['%i'] * n)})")
    w.op(f"return {total} : index")
    w.close()


def _classic_mlfunc(w: Writer) -> None:
    type_ = memref_type(w, 2, "f32")
    source, target, size, i, j = (w.name(stem) for stem in "ABNij")
    w.open(f"mlfunc @kernel_{w.ops}({source} : {type_}, {target} : {type_}, {size} : index)")
    values = [w.value(f"constant {w.between(1, 999) / 8} : f32")]
    w.open(f"for {i} = 0 to {size}")
    w.open(f"for {j} = {w.between(0, 2)} to {w.between(8, 16)}{w.pick(('', ' step 2'))}")
    x = w.value(f"affine_apply (d0, d1)[s0] -> ({affine_expr(w)}) ({i}, {j})[{size}]")
    for _ in range(w.between(1, 3)):
        loaded = w.value(f"load {source}[{w.pick((i, j, x))}, {w.pick((i, j, x))}] : {type_}")
        values.append(w.value(f"{w.pick(FLOAT_OPS[:3])} {loaded}, {w.pick(values)} : f32"))
    w.open(f"if (d0)[s0] : (s0 - d0 - {w.between(1, 32)} >= 0) ({i})[{size}]")
    w.op(f"store {values[-1]}, {target}[{i}, {j}] : {type_}")
    for _ in range(3):
        w.close()
    w.op("return")
    w.close()


def _classic_cfgfunc(w: Writer) -> None:
    a, b, c = w.name(), w.name(), w.name()
    w.open(f"cfgfunc @branch_{w.ops}(i32) -> i32")
    w.line(f"bb0({a} : i32):", outdent=1)
    limit = w.value(f"constant {w.between(0, 9999)} : i32")
    flag = w.value(f'cmpi "{w.pick(PREDICATES)}", {a}, {limit} : i32')
    w.op(f"cond_br {flag}, bb1({a} : i32), bb2({limit} : i32)")
    w.line(f"bb1({b} : i32):", outdent=1)
    result = w.value(f"{w.pick(INT_OPS[:3])} {b}, {limit} : i32")
    w.op(f"br bb2({result} : i32)")
    w.line(f"bb2({c} : i32):", outdent=1)
    w.op(f"return {c} : i32")
    w.close()


def classic(w: Writer, n: int) -> None:
    """About N operations in the 2018 syntax: mlfunc and cfgfunc."""
    while w.ops < n:
        w.pick((_classic_mlfunc, _classic_mlfunc, _classic_cfgfunc))(w)


KINDS: dict[str, Callable[[Writer, int], None]] = {
    write.__name__: write
    for write in (
        kernels,
        straight,
        cfg,
        generic,
        dense,
        nested,
        chain,
        shared_chain,
        long_sum,
        classic,
    )
}


def generate(kind: str, n: int, seed: int = 2018) -> str:
    """Return the text of the workload `kind` at size `n`."""
    w = Writer(seed)
    if kind == "classic":  # The 2018 syntax has no module operation.
        classic(w, n)
    else:
        w.open("module")
        KINDS[kind](w, n)
        w.close()
    return "\n".join(w.lines) + "\n"
