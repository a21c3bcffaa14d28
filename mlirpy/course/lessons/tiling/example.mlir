// B becomes the transpose of A.
func.func @transpose(%A: memref<?x?xi32>, %B: memref<?x?xi32>, %n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %i = %zero to %n step %one {
    scf.for %j = %zero to %n step %one {
      %x = memref.load %A[%i, %j] : memref<?x?xi32>
      memref.store %x, %B[%j, %i] : memref<?x?xi32>
    }
  }
  return
}
