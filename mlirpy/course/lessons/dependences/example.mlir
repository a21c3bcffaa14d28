// A[i, j] = A[i - 1, j + 1] + A[i, j - 1]
func.func @f(%A: memref<?x?xi32>, %n: index) {
  affine.for %i = 1 to %n {
    affine.for %j = 1 to %n {
      %above = affine.load %A[%i - 1, %j + 1] : memref<?x?xi32>
      %left = affine.load %A[%i, %j - 1] : memref<?x?xi32>
      %sum = arith.addi %above, %left : i32
      affine.store %sum, %A[%i, %j] : memref<?x?xi32>
    }
  }
  return
}
