// Euclid's algorithm as a control-flow graph. Block arguments do the work of phi nodes.
func.func @gcd(%a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : i32
  cf.br ^test(%a, %b : i32, i32)

// Reached from the entry and from ^step; each passes its own pair.
^test(%x: i32, %y: i32):
  %is_done = arith.cmpi eq, %y, %zero : i32
  cf.cond_br %is_done, ^done, ^step

^step:
  %rest = arith.remui %x, %y : i32
  cf.br ^test(%y, %rest : i32, i32)

^done:
  return %x : i32 // Every path here passes through ^test, so %x is defined.
}
