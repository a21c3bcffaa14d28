// Each rule of the ops that cast, slice and reshape.
func.func @f(%m: memref<4xf32>) {
  memref.cast %m : memref<4xf32> to memref<5xf32> // error: different sizes
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.cast %m : memref<4xf32> to memref<4x1xf32> // error: different ranks
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.cast %m : memref<4xf32> to memref<4xi32> // error: same element type
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.cast %m : memref<4xf32> to memref<*xf32, 1> // error: same memory space
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.cast %m : memref<4xf32> to memref<4xf32, strided<[2]>> // error: different layouts
  return
}

// -----
func.func @f(%m: memref<*xf32>) {
  memref.cast %m : memref<*xf32> to memref<*xf32> // error: must be ranked
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.memory_space_cast %m : memref<4xf32> to memref<?xf32, 1> // error: only in their memory space
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.assume_alignment %m, 12 : memref<4xf32> // error: power of two
  return
}

// -----
func.func @f() {
  "memref.distinct_objects"() : () -> () // error: at least 1 operand
  return
}

// -----
func.func @f(%m: memref<4x4xf32>) {
  memref.subview %m[0] [4] [1] : memref<4x4xf32> to memref<4xf32> // error: expected 2 offsets
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.subview %m[-1] [4] [1] : memref<4xf32> to memref<4xf32> // error: cannot be negative
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.subview %m[0] [2] [1] : memref<4xf32> to memref<3xf32> // error: cannot be a `memref<3xf32>`
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.subview %m[1] [2] [1] : memref<4xf32> to memref<2xf32> // error: the layout `strided<[1], offset: 1>`
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.subview %m[0] [3] [2] : memref<4xf32> to memref<3xf32, strided<[2]>> // error: reaches index 4
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.subview %m[0] [4] [1] : memref<4xf32> to memref<4xf32, 1> // error: same memory space
  return
}

// -----
func.func @f(%m: memref<4xf32, affine_map<(i) -> (i mod 2)>>) {
  memref.subview %m[0] [4] [1] : memref<4xf32, affine_map<(i) -> (i mod 2)>> to memref<4xf32> // error: layout is strided
  return
}

// -----
func.func @f(%m: memref<4xf32>, %i: index) {
  memref.view %m[%i][] : memref<4xf32> to memref<4xf32> // error: `i8`
  return
}

// -----
func.func @f(%m: memref<16xi8>, %i: index) {
  memref.view %m[%i][] : memref<16xi8> to memref<?xf32> // error: expected 1 size
  return
}

// -----
func.func @f(%m: memref<16xi8>, %i: index) {
  memref.view %m[%i][] : memref<16xi8> to memref<4xf32, 1> // error: same memory space
  return
}

// -----
func.func @f(%m: memref<4x4xf32>) {
  memref.transpose %m (i, j) -> (i, i) : memref<4x4xf32> to memref<4x4xf32> // error: must be a permutation
  return
}

// -----
func.func @f(%m: memref<4x4xf32>) {
  memref.transpose %m (i, j) -> (j, i) : memref<4x4xf32> to memref<4x4xf32> // error: the layout `strided<[1, 4]>`
  return
}

// -----
func.func @f(%m: memref<4x4xf32>) {
  memref.transpose %m (i, j) -> (j, i) : memref<4x4xf32> to memref<4x2xf32> // error: the sizes [4, 4]
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.extract_strided_metadata %m : memref<4xf32> -> memref<i32>, index, index, index // error: gives `memref<f32>`
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.reinterpret_cast %m to offset: [0, 0], sizes: [4], strides: [1] : memref<4xf32> to memref<4xf32> // error: expected 1 offset
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.reinterpret_cast %m to offset: [1], sizes: [2], strides: [1] : memref<4xf32> to memref<2xf32> // error: has the offset [0], not [1]
  return
}

// -----
func.func @f(%m: memref<4xf32>, %i: index) {
  memref.reinterpret_cast %m to offset: [0], sizes: [%i], strides: [1] : memref<4xf32> to memref<2xf32> // error: has the sizes [2], not [?]
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [2] : memref<4xf32> to memref<2xf32> // error: has the strides [1], not [2]
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.expand_shape %m [[0, 1]] output_shape [2, 3] : memref<4xf32> into memref<2x2xf32> // error: the output shape [2, 3]
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.expand_shape %m [[0, 1]] output_shape [2, 2] : memref<4xf32> into memref<2x2xf32, strided<[2, 1]>> // error: must have no layout
  return
}

// -----
func.func @f(%m: memref<f32>) {
  memref.expand_shape %m [] output_shape [2] : memref<f32> into memref<2xf32> // error: only 1s
  return
}

// -----
func.func @f(%m: memref<4x4xf32, strided<[8, 1]>>) {
  memref.collapse_shape %m [[0, 1]] : memref<4x4xf32, strided<[8, 1]>> into memref<16xf32, strided<[1]>> // error: not contiguous
  return
}

// -----
func.func @f(%m: memref<4x4xf32, strided<[8, 1]>>) {
  memref.collapse_shape %m [[0], [1]] : memref<4x4xf32, strided<[8, 1]>> into memref<4x4xf32> // error: the layout `strided<[8, 1]>`
  return
}

// -----
func.func @f(%m: memref<4xf32>, %s: memref<1xi32>) {
  memref.reshape %m(%s) : (memref<4xf32>, memref<1xi32>) -> memref<2x2xf32> // error: a list of 2 sizes
  return
}

// -----
func.func @f(%m: memref<4x4xf32, strided<[8, 1]>>, %s: memref<1xi32>) {
  memref.reshape %m(%s) : (memref<4x4xf32, strided<[8, 1]>>, memref<1xi32>) -> memref<16xf32> // error: must have no layout
  return
}
