// Today's MLIR: add up an array. Try `mlirpy values examples/sum.mlir`.
func.func @sum(%data: memref<?xf32>, %n: index) -> f32 {
  %zero = arith.constant 0.0 : f32

  // A value never changes, so the loop carries the running total as an argument.
  %total = affine.for %i = 0 to %n iter_args(%so_far = %zero) -> (f32) {
    %x = affine.load %data[%i] : memref<?xf32>
    %next = arith.addf %so_far, %x : f32
    affine.yield %next : f32 // The next trip's %so_far.
  }
  return %total : f32
}
