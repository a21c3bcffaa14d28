// Once the pointer is a value, the address of the variable no longer escapes.
// passes: mem2reg
// run: @through(7) == 7
func.func @through(%a: i32) -> i32 {
  %x = memref.alloca() : memref<i32>
  %pointer = memref.alloca() : memref<memref<i32>>
  memref.store %x, %pointer[] : memref<memref<i32>>
  %address = memref.load %pointer[] : memref<memref<i32>>
  memref.store %a, %address[] : memref<i32>
  %r = memref.load %x[] : memref<i32>
  return %r : i32
}
