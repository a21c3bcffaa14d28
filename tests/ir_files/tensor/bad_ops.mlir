// Each rule of each op.
func.func @f() {
  tensor.empty() : tensor<?xf32> // error: expected 1 size
  return
}

// -----
func.func @f(%x: f32, %i: index) {
  tensor.splat %x[%i] : tensor<4xf32> // error: expected 0 sizes
  return
}

// -----
func.func @f(%x: f32) {
  tensor.from_elements %x : tensor<2xf32> // error: has 2 elements, not 1
  return
}

// -----
func.func @f(%x: f32) {
  tensor.generate { // error: its block takes 1 value
    tensor.yield %x : f32
  } : tensor<2xf32>
  return
}

// -----
func.func @f(%i: index) {
  tensor.generate { // error: holds `f32`
    tensor.yield %i : index
  } : tensor<f32>
  return
}

// -----
func.func @f(%t: tensor<4xf32>, %x: f32) {
  tensor.pad %t low[1] high[1] { // error: the padded sizes are [6]
  ^bb0(%j: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<5xf32>
  return
}

// -----
func.func @f(%t: tensor<4x4xf32>, %i: index) {
  tensor.extract %t[%i] : tensor<4x4xf32> // error: expected 2 indices
  return
}

// -----
func.func @f(%t: tensor<4xf32>, %x: f32) {
  tensor.insert %x into %t[] : tensor<4xf32> // error: expected 1 index
  return
}

// -----
func.func @f(%t: tensor<f32>, %i: index) {
  tensor.dim %t, %i : tensor<f32> // error: rank is not 0
  return
}

// -----
func.func @f(%t: tensor<4xf32>) {
  tensor.cast %t : tensor<4xf32> to tensor<5xf32> // error: different sizes
  return
}

// -----
func.func @f(%t: tensor<4xf32>) {
  tensor.cast %t : tensor<4xf32> to tensor<4xi32> // error: same element type
  return
}

// -----
func.func @f(%t: tensor<4xf32>) {
  tensor.bitcast %t : tensor<4xf32> to tensor<4xi64> // error: same width
  return
}

// -----
func.func @f(%t: tensor<4xf32>) {
  tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<?xf32> // error: cannot be a `tensor<?xf32>`
  return
}

// -----
func.func @f(%t: tensor<4xf32>) {
  tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<2xi32> // error: same element type
  return
}

// -----
func.func @f(%t: tensor<4xf32>, %i: index) {
  tensor.extract_slice %t[4] [%i] [1] : tensor<4xf32> to tensor<?xf32> // error: reaches index 4
  return
}

// -----
func.func @f(%t: tensor<4xf32>) {
  tensor.insert_slice %t into %t[1] [4] [1] : tensor<4xf32> into tensor<4xf32> // error: reaches index 4
  return
}

// -----
func.func @f(%t: tensor<4xf32>) {
  tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32> // error: scf.forall.in_parallel
  return
}

// -----
func.func @f(%t: tensor<4xf32>) {
  tensor.collapse_shape %t [[0], [1]] : tensor<4xf32> into tensor<4x1xf32> // error: fewer axes
  return
}

// -----
func.func @f(%t: tensor<4x4xf32>) {
  tensor.collapse_shape %t [[0], [1]] : tensor<4x4xf32> into tensor<16xf32> // error: expected 1 group
  return
}

// -----
func.func @f(%t: tensor<4x4xf32>) {
  tensor.collapse_shape %t [[1, 0]] : tensor<4x4xf32> into tensor<16xf32> // error: once, in order
  return
}

// -----
func.func @f(%t: tensor<4x4xf32>) {
  tensor.collapse_shape %t [[0, 1], []] : tensor<4x4xf32> into tensor<16x1xf32> // error: cannot be empty
  return
}

// -----
func.func @f(%t: tensor<4x4xf32>) {
  tensor.collapse_shape %t [[0, 1]] : tensor<4x4xf32> into tensor<?xf32> // error: must have the size 16
  return
}

// -----
func.func @f(%t: tensor<4x4xf32>) {
  tensor.collapse_shape %t [[0, 1]] : tensor<4x4xf32> into tensor<16xi32> // error: same element type
  return
}

// -----
func.func @f(%t: tensor<4xf32>) {
  tensor.expand_shape %t [[0, 1]] output_shape [2] : tensor<4xf32> into tensor<2x2xf32> // error: expected 2 output sizes
  return
}

// -----
func.func @f(%t: tensor<4xf32>, %s: tensor<1xi32>) {
  tensor.reshape %t(%s) : (tensor<4xf32>, tensor<1xi32>) -> tensor<5xf32> // error: same number of elements
  return
}

// -----
func.func @f(%t: tensor<4xf32>, %s: tensor<?xi32>) {
  tensor.reshape %t(%s) : (tensor<4xf32>, tensor<?xi32>) -> tensor<4xf32> // error: a list of 1 size
  return
}

// -----
func.func @f() {
  tensor.concat dim(0) : () -> tensor<4xf32> // error: at least 1 operand
  return
}

// -----
func.func @f(%t: tensor<4xf32>) {
  tensor.concat dim(1) %t : (tensor<4xf32>) -> tensor<4xf32> // error: has no axis 1
  return
}

// -----
func.func @f(%t: tensor<4xf32>) {
  tensor.concat dim(0) %t : (tensor<4xf32>) -> tensor<4x1xf32> // error: same rank
  return
}

// -----
func.func @f(%t: tensor<4xf32>) {
  tensor.concat dim(0) %t, %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<7xf32> // error: do not add up to 7
  return
}

// -----
func.func @f(%t: tensor<4x4xf32>) {
  tensor.concat dim(0) %t : (tensor<4x4xf32>) -> tensor<4x5xf32> // error: must be equal
  return
}

// -----
func.func @f(%t: tensor<4x4xf32>, %at: tensor<3x1xindex>) {
  tensor.gather %t[%at] gather_dims([2]) : (tensor<4x4xf32>, tensor<3x1xindex>) -> tensor<3x4xf32> // error: in increasing order
  return
}

// -----
func.func @f(%t: tensor<4x4xf32>, %at: tensor<3x1xindex>) {
  tensor.gather %t[%at] gather_dims([0, 1]) : (tensor<4x4xf32>, tensor<3x1xindex>) -> tensor<3xf32> // error: must be 2, the number of axes
  return
}

// -----
func.func @f(%t: tensor<4x4xf32>, %at: tensor<3x1xindex>) {
  tensor.gather %t[%at] gather_dims([0]) : (tensor<4x4xf32>, tensor<3x1xindex>) -> tensor<4x3xf32> // error: the slices make
  return
}

// -----
func.func @f(%t: tensor<4x4xf32>, %at: tensor<3x1xindex>, %s: tensor<3x4xf32>) {
  tensor.scatter %s into %t[%at] scatter_dims([0]) : (tensor<3x4xf32>, tensor<4x4xf32>, tensor<3x1xindex>) -> tensor<4x4xf32> // error: `unique`
  return
}

// -----
func.func private @f(tensor<4xf32, strided<[2]>>) // error: a tensor has no layout

// -----
func.func @f(%t: tensor<4xf32>) {
  tensor.extract_slice %t[18446744073709551616] [1] [1] : tensor<4xf32> to tensor<f32> // error: does not fit
  return
}

// -----
func.func @f() {
  tensor.generate { // error: must end in `tensor.yield`
    ub.unreachable
  } : tensor<f32>
  return
}
