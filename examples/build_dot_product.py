"""Generate a kernel from Python, then run it."""

import mlirpy
from mlirpy.dialects import affine, arith, func
from mlirpy.ir import Builder, MemRefType, f64

LENGTH = 3
vector = MemRefType((LENGTH,), f64)

module = mlirpy.Module()
b = Builder.at_end(module)
with b.inside(func.Func("dot", [vector, vector], [f64])) as function:
    with b.inside(affine.For(0, LENGTH, inits=[b.constant(0.0, f64)])) as loop:
        x, y = (b.value(affine.Load(v, [loop.induction_variable])) for v in function.arguments)
        total = b.value(arith.AddF(loop.iter_args[0], b.value(arith.MulF(x, y))), "total")
        b.insert(affine.Yield([total]))
    b.insert(func.Return(loop.results))

print(module)
assert mlirpy.run(module, "dot", [1, 2, 3], [4, 5, 6]) == 32
