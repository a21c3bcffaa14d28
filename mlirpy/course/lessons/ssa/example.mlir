// x = a; while (x < limit) x = x * 2; return x
func.func @f(%a: i32, %limit: i32) -> i32 {
  %x = memref.alloca() : memref<i32>
  memref.store %a, %x[] : memref<i32>
  cf.br ^test
^test:
  %now = memref.load %x[] : memref<i32>
  %more = arith.cmpi slt, %now, %limit : i32
  cf.cond_br %more, ^body, ^done
^body:
  %old = memref.load %x[] : memref<i32>
  %new = arith.addi %old, %old : i32
  memref.store %new, %x[] : memref<i32>
  cf.br ^test
^done:
  %result = memref.load %x[] : memref<i32>
  return %result : i32
}
