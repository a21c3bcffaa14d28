// Several blocks cannot go inside a loop op, and a recursive function stays a call.
// passes: inline
// run: @main(-3) == 3
func.func private @abs(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %negative = arith.cmpi slt, %x, %zero : i32
  cf.cond_br %negative, ^flip, ^keep
^flip:
  %minus = arith.subi %zero, %x : i32
  return %minus : i32
^keep:
  return %x : i32
}
func.func @forever() {
  call @forever() : () -> ()
  return
}
func.func @main(%x: i32) -> i32 {
  %a = call @abs(%x) : (i32) -> i32
  %r = affine.for %i = 0 to 2 iter_args(%y = %a) -> i32 {
    %b = func.call @abs(%y) : (i32) -> i32
    affine.yield %b : i32
  }
  return %r : i32
}
