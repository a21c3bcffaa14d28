// A[i, j] = A[i - 1, j + 1] + 1. Try `mlirpy deps` on it, and see skew_stencil.py.
func.func @stencil(%A: memref<?x?xi32>, %n: index) {
  %one = arith.constant 1 : i32
  affine.for %i = 1 to %n {
    affine.for %j = 0 to affine_map<()[n] -> (n - 1)>()[%n] {
      %above = affine.load %A[%i - 1, %j + 1] : memref<?x?xi32>
      %next = arith.addi %above, %one : i32
      affine.store %next, %A[%i, %j] : memref<?x?xi32>
    }
  }
  return
}
