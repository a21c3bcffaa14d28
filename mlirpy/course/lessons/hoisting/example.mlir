// Add a * b + 1 to the first n elements.
func.func @f(%data: memref<?xi32>, %n: index, %a: i32, %b: i32) {
  affine.for %i = 0 to %n {
    %one = arith.constant 1 : i32
    %product = arith.muli %a, %b : i32
    %extra = arith.addi %product, %one : i32
    %old = affine.load %data[%i] : memref<?xi32>
    %new = arith.addi %old, %extra : i32
    affine.store %new, %data[%i] : memref<?xi32>
  }
  return
}
