"""Mark some results as "relaxed precision", run a pipeline, and find the notes still there."""

import mlirpy
from mlirpy.decorations import DecorationManager

module = mlirpy.parse("""
func.func private @square(%x: f32) -> f32 {
  %rough = arith.mulf %x, %x : f32
  return %rough : f32
}
func.func @main(%x: f32) -> f32 {
  %a = call @square(%x) : (f32) -> f32
  %b = call @square(%x) : (f32) -> f32
  %exact = arith.mulf %x, %x : f32
  %ab = arith.addf %a, %b : f32
  %sum = arith.addf %ab, %exact : f32
  return %sum : f32
}
""")
notes = DecorationManager(module)
notes.apply_group(notes.create_group("fast", ["relaxed"]), module["square"].value("rough"))

# The two inlined copies merge, as their notes agree. `%exact` must not join them.
mlirpy.run_passes(module, "inline,canonicalize,cse,verify-decorations")
print(module)
products = [op.results[0] for op in module.walk() if op.op_name == "arith.mulf"]
assert [notes.has(value, "relaxed") for value in products] == [True, False]
