// x to the power n, by repeated multiplication.
func.func @power(%x: i32, %n: i32) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^test(%one, %one : i32, i32)
^test(%i: i32, %product: i32):
  %more = arith.cmpi sle, %i, %n : i32
  cf.cond_br %more, ^body, ^done
^body:
  %bigger = arith.muli %product, %x : i32
  %next = arith.addi %i, %one : i32
  cf.br ^test(%next, %bigger : i32, i32)
^done:
  return %product : i32
}

// One variable is set on both paths, and the other on only one.
func.func @choose(%flag: i1, %a: i32) -> i32 {
  %x = memref.alloca() : memref<i32>
  %y = memref.alloca() : memref<i32>
  cf.cond_br %flag, ^left, ^right
^left:
  memref.store %a, %x[] : memref<i32>
  memref.store %a, %y[] : memref<i32>
  cf.br ^join
^right:
  memref.store %a, %x[] : memref<i32>
  cf.br ^join
^join:
  %result = memref.load %x[] : memref<i32>
  return %result : i32
}
