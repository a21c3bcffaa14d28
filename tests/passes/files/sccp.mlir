// `%x` is 1 only because the branch that changes it never runs.
// passes: sccp
// run: @optimistic(4) == 1
func.func @optimistic(%n: index) -> i32 {
  %one = arith.constant 1 : i32
  %r = affine.for %i = 0 to %n iter_args(%x = %one) -> i32 {
    %changed = arith.cmpi ne, %x, %one : i32
    %next = scf.if %changed -> i32 {
      %twice = arith.addi %x, %x : i32
      scf.yield %twice : i32
    } else {
      scf.yield %x : i32
    }
    affine.yield %next : i32
  }
  return %r : i32
}
