// Each op, with and without its optional parts.
func.func @allocation(%n: index, %x: f32) {
  %a = memref.alloc(%n) {alignment = 64} : memref<?x4xf32>
  %b = memref.alloc()[%n] : memref<4xf32, affine_map<(i)[s] -> (i + s)>, 1>
  %c = memref.alloca(%n)[%n, %n] : memref<?xf32, strided<[?], offset: ?>>
  %d = memref.alloc() : memref<2xf32>
  %e = memref.realloc %d(%n) {alignment = 8} : memref<2xf32> to memref<?xf32>
  %f = memref.realloc %e : memref<?xf32> to memref<8xf32>
  memref.dealloc %a {demo.note} : memref<?x4xf32>
  memref.alloca_scope {
    %g = memref.alloca() : memref<f32>
  }
  %y = memref.alloca_scope -> (f32) {
    memref.alloca_scope.return %x : f32
  } {demo.note}
  return
}

// -----
func.func @access(%m: memref<?x4xf32>, %u: memref<*xf32>, %s: memref<i32>, %i: index) {
  %x = memref.load %m[%i, %i] {nontemporal = true, alignment = 4} : memref<?x4xf32>
  memref.store %x, %m[%i, %i] : memref<?x4xf32>
  %k = memref.load %s[] : memref<i32>
  %n = memref.dim {demo.note} %u, %i : memref<*xf32>
  %r = memref.rank %u : memref<*xf32>
  memref.copy %m, %u : memref<?x4xf32> to memref<*xf32>
  memref.prefetch %m[%i, %i], read, locality<3>, data : memref<?x4xf32>
  memref.prefetch %s[], write, locality<0>, instr : memref<i32>
  "memref.prefetch"(%s) <{isWrite = true, isDataCache = true, localityHint = 1 : i32}> {demo.note} : (memref<i32>) -> ()
  %a = memref.atomic_rmw maxs %k, %s[] : (i32, memref<i32>) -> i32
  %b = memref.generic_atomic_rmw %m[%i, %i] : memref<?x4xf32> {
  ^bb0(%old: f32):
    %new = arith.addf %old, %x : f32
    memref.atomic_yield %new : f32
  } {demo.note}
  return
}

// -----
func.func @dma(%a: memref<4x4xf32>, %b: memref<8xf32, 1>, %tag: memref<i32>, %i: index) {
  memref.dma_start %a[%i, %i], %b[%i], %i, %tag[] : memref<4x4xf32>, memref<8xf32, 1>, memref<i32>
  memref.dma_start %b[%i], %a[%i, %i], %i, %tag[], %i, %i : memref<8xf32, 1>, memref<4x4xf32>, memref<i32>
  "memref.dma_start"(%tag, %tag, %i, %tag) {demo.note} : (memref<i32>, memref<i32>, index, memref<i32>) -> ()
  memref.dma_wait %tag[], %i : memref<i32>
  return
}

// -----
func.func @casts(%m: memref<2x4xf32>) {
  %a = memref.cast %m : memref<2x4xf32> to memref<?x4xf32, strided<[?, 1], offset: ?>>
  %b = memref.cast %m : memref<2x4xf32> to memref<*xf32>
  %c = memref.cast %m : memref<2x4xf32> to memref<2x4xf32, affine_map<(i, j)[s] -> (i * s + j)>>
  %d = memref.memory_space_cast %m : memref<2x4xf32> to memref<2x4xf32, 3>
  %e = memref.assume_alignment %m, 16 : memref<2x4xf32>
  %f, %g = memref.distinct_objects %m, %d : memref<2x4xf32>, memref<2x4xf32, 3>
  return
}

// -----
func.func @views(%m: memref<8x6xf32>, %bytes: memref<64xi8>, %i: index) {
  %a = memref.subview %m[1, 2] [3, 2] [2, 1] : memref<8x6xf32> to memref<3x2xf32, strided<[12, 1], offset: 8>>
  %b = memref.subview %m[%i, 0] [1, %i] [1, %i] : memref<8x6xf32> to memref<?xf32, strided<[?], offset: ?>>
  %c = memref.subview %m[0, 0] [1, 1] [1, 1] : memref<8x6xf32> to memref<1xf32, strided<[6]>>
  %d = memref.subview %m[0, 0] [1, 1] [1, 1] : memref<8x6xf32> to memref<1xf32>
  %e = memref.subview %m[7, 0] [8, 6] [-1, 1] : memref<8x6xf32> to memref<8x6xf32, strided<[-6, 1], offset: 42>>
  %f = memref.view %bytes[%i][%i] : memref<64xi8> to memref<?x2xf32>
  %g = memref.transpose %m (i, j) -> (j, i) : memref<8x6xf32> to memref<6x8xf32, strided<[1, 6]>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m : memref<8x6xf32> -> memref<f32>, index, index, index, index, index
  %h = memref.reinterpret_cast %base to offset: [%offset], sizes: [4, %i], strides: [%i, 1] : memref<f32> to memref<4x?xf32, strided<[?, 1], offset: ?>>
  %p = memref.extract_aligned_pointer_as_index %m : memref<8x6xf32> -> index
  return
}

// -----
func.func @reshapes(%m: memref<?x6xf32>, %s: memref<4x6xf32, strided<[12, 2], offset: 5>>, %one: memref<f32>, %shape: memref<3xi32>, %n: index) {
  %a = memref.expand_shape %m [[0, 1], [2]] output_shape [%n, 2, 6] : memref<?x6xf32> into memref<?x2x6xf32>
  %b = memref.expand_shape %s [[0], [1, 2]] output_shape [4, 2, 3] : memref<4x6xf32, strided<[12, 2], offset: 5>> into memref<4x2x3xf32, strided<[12, 6, 2], offset: 5>>
  %c = memref.expand_shape %one [] output_shape [1, 1] : memref<f32> into memref<1x1xf32>
  %d = memref.collapse_shape %m [[0, 1]] : memref<?x6xf32> into memref<?xf32>
  %e = memref.collapse_shape %s [[0, 1]] : memref<4x6xf32, strided<[12, 2], offset: 5>> into memref<24xf32, strided<[2], offset: 5>>
  %f = memref.collapse_shape %c [] : memref<1x1xf32> into memref<f32>
  %g = memref.reshape %m(%shape) : (memref<?x6xf32>, memref<3xi32>) -> memref<?x?x2xf32>
  return
}

// -----
memref.global @elsewhere : memref<4xf32>
memref.global "private" @scratch : memref<4xf32, 1> = uninitialized {alignment = 16}
memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>
memref.global @few : memref<3xf32> = sparse<[[1]], [2.5]>
func.func @globals() {
  %t = memref.get_global @table : memref<2x2xi32>
  return
}

// -----
#weights = dense<[1.0, 2.0]> : tensor<2xf32>
memref.global constant @by_alias : memref<2xf32> = #weights
func.func @empty_lists(%n: index) {
  %a = memref.alloc(%n)[] : memref<?xf32>
  %b = memref.realloc %a() : memref<?xf32> to memref<2xf32>
  %c = "memref.alloca"() : () -> memref<f32>
  return
}

// -----
func.func @spelt_out_defaults(%i: index) {
  %m = memref.alloc() : memref<4xf32, affine_map<(i)[unused] -> (i)>>
  %x = memref.load %m[%i] {nontemporal = false} : memref<4xf32, affine_map<(i)[unused] -> (i)>>
  return
}
