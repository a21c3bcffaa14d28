// Through a loop and a condition that has no `else`.
// passes: mem2reg
// run: @sum_even(7) == 12
func.func @sum_even(%n: index) -> index {
  %zero = arith.constant 0 : index
  %sum = memref.alloca() : memref<index>
  memref.store %zero, %sum[] : memref<index>
  affine.for %i = 0 to %n {
    affine.if affine_set<(d0) : (d0 mod 2 == 0)>(%i) {
      %old = affine.load %sum[] : memref<index>
      %new = arith.addi %old, %i : index
      affine.store %new, %sum[] : memref<index>
    }
  }
  %r = memref.load %sum[] : memref<index>
  return %r : index
}
// -----
// A variable whose address leaves the function stays in memory.
// passes: mem2reg
func.func private @fill(memref<i32>)
func.func @escaping() -> i32 {
  %v = memref.alloca() : memref<i32>
  call @fill(%v) : (memref<i32>) -> ()
  %r = memref.load %v[] : memref<i32>
  return %r : i32
}
// -----
// Two arguments that swap on the back edge survive the trip through memory.
// passes: reg2mem
// run: @swap(1, 2) == 2
func.func @swap(%a: i32, %b: i32) -> i32 {
  cf.br ^loop(%a, %b : i32, i32)
^loop(%x: i32, %y: i32):
  %less = arith.cmpi slt, %x, %y : i32
  cf.cond_br %less, ^loop(%y, %x : i32, i32), ^done
^done:
  return %x : i32
}
