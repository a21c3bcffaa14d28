"""A peephole: x * 2  ->  x + x."""

import mlirpy
from mlirpy.dialects import arith
from mlirpy.ir import Builder, integer_of
from mlirpy.rewrite import apply_patterns, pattern


@pattern(arith.MulI)
def double_by_adding(op: arith.MulI, builder: Builder) -> arith.AddI | None:
    return arith.AddI(op.lhs, op.lhs) if integer_of(op.rhs) == 2 else None


module = mlirpy.parse("""
func.func @twice(%x: i32) -> i32 {
  %two = arith.constant 2 : i32
  %y = arith.muli %x, %two : i32
  return %y : i32
}
""")
apply_patterns(module, [double_by_adding])
print(module)
assert mlirpy.run(module, "twice", 21) == 42
