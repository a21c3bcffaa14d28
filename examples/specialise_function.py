"""Copy a function with one argument fixed, and let the passes simplify the copy."""

import mlirpy
from mlirpy.ir import Builder

module = mlirpy.parse("""
func.func @scale(%x: i32, %negate: i1) -> i32 {
  %zero = arith.constant 0 : i32
  %y = scf.if %negate -> i32 {
    %minus = arith.subi %zero, %x : i32
    scf.yield %minus : i32
  } else {
    scf.yield %x : i32
  }
  return %y : i32
}
""")

copy = module["scale"].clone()
copy.name = "negate"
Builder.at_end(module).insert(copy)
flag = copy.value("negate")
flag.replace_all_uses_with(Builder.at_start(copy).constant(1, flag.type))
copy.body.entry.erase_argument(flag.index)  # The signature follows.

mlirpy.run_passes(copy, "canonicalize")
print(copy)
assert mlirpy.run(module, "negate", 7) == -7
