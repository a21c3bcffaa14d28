// Each op, with and without its optional parts.
func.func @creation(%x: f32, %n: index) {
  %a = tensor.empty(%n) : tensor<?x4xf32>
  %b = tensor.splat %x : tensor<4xf32>
  %c = tensor.splat %x[%n] : tensor<?xf32>
  %d = tensor.from_elements %x, %x : tensor<1x2xf32>
  %e = tensor.from_elements : tensor<0xf32>
  %f = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } {demo.note} : tensor<2x?xf32>
  %g = tensor.generate {
    tensor.yield %x : f32
  } : tensor<f32>
  %h = tensor.pad %d nofold low[1, %n] high[2, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<1x2xf32> to tensor<4x?xf32>
  return
}

// -----
func.func @access(%t: tensor<?x4xf32>, %i: index) {
  %x = tensor.extract %t[%i, %i] : tensor<?x4xf32>
  %a = tensor.insert %x into %t[%i, %i] : tensor<?x4xf32>
  %u = tensor.cast %t : tensor<?x4xf32> to tensor<*xf32>
  %b = tensor.bitcast %t : tensor<?x4xf32> to tensor<2x4xui32>
  %n = tensor.dim %t, %i : tensor<?x4xf32>
  %r = tensor.rank %u : tensor<*xf32>
  return
}

// -----
func.func @slices(%t: tensor<8x4xf32>, %i: index) {
  %a = tensor.extract_slice %t[%i, 1] [1, 2] [1, 2] : tensor<8x4xf32> to tensor<2xf32>
  %b = tensor.extract_slice %t[2, 0] [%i, 4] [%i, 1] : tensor<8x4xf32> to tensor<?x4xf32>
  %c = tensor.insert_slice %a into %t[3, %i] [2, 1] [1, 1] : tensor<2xf32> into tensor<8x4xf32>
  %d = scf.forall (%j) in (8) shared_outs(%out = %t) -> (tensor<8x4xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %a into %out[%j, 0] [1, 2] [1, 1] : tensor<2xf32> into tensor<8x4xf32>
    }
  }
  return
}

// -----
func.func @reshapes(%t: tensor<?x6xf32>, %s: tensor<2x6xf32>, %one: tensor<f32>, %shape: tensor<2xindex>, %n: index) {
  %a = tensor.expand_shape %t [[0, 1], [2, 3]] output_shape [%n, 2, 2, 3] : tensor<?x6xf32> into tensor<?x2x2x3xf32>
  %b = tensor.expand_shape %one [] output_shape [1] : tensor<f32> into tensor<1xf32>
  %c = tensor.collapse_shape %s [[0, 1]] : tensor<2x6xf32> into tensor<12xf32>
  %d = tensor.collapse_shape %b [] : tensor<1xf32> into tensor<f32>
  %e = tensor.reshape %s(%shape) : (tensor<2x6xf32>, tensor<2xindex>) -> tensor<3x4xf32>
  %f = tensor.concat dim(0) %t, %s : (tensor<?x6xf32>, tensor<2x6xf32>) -> tensor<?x6xf32>
  %g = tensor.concat dim(1) %t, %s : (tensor<?x6xf32>, tensor<2x6xf32>) -> tensor<2x12xf32>
  return
}

// -----
func.func @gathering(%t: tensor<4x5x6xf32>, %at: tensor<3x2xindex>) {
  %a = tensor.gather %t[%at] gather_dims([0, 2]) : (tensor<4x5x6xf32>, tensor<3x2xindex>) -> tensor<3x1x5x1xf32>
  %b = tensor.gather %t[%at] gather_dims([1, 2]) unique : (tensor<4x5x6xf32>, tensor<3x2xindex>) -> tensor<3x4xf32>
  %c = tensor.scatter %b into %t[%at] scatter_dims([1, 2]) unique : (tensor<3x4xf32>, tensor<4x5x6xf32>, tensor<3x2xindex>) -> tensor<4x5x6xf32>
  return
}
