func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.apply affine_map<(d0) -> (d0, d0)>(%n) // error: must have one result
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  %r = "affine.apply"(%n) <{map = affine_map<() -> (0)>}> : (index) -> index // error: its map takes 0 dims
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  %r = affine.min affine_map<(d0) -> (d0)>(%n, %n) // error: its map takes 1 dim
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  %r = affine.max affine_map<(d0) -> ()>(%n) // error: at least one result
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  %r = affine.load %m[%n, %n] : memref<8xf32> // error: takes 1 subscript
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.store %x, %m[] : memref<8xf32> // error: takes 1 subscript
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  %r = "affine.load"(%m) <{map = affine_map<(d0) -> (d0)>}> : (memref<8xf32>) -> f32 // error: its map takes 1 dim
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  %r = "affine.load"(%m) <{map = affine_map<() -> (0)>}> : (memref<8xf32>) -> i32 // error: `f32`
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  "affine.store"(%k, %m) <{map = affine_map<() -> (0)>}> : (i32, memref<8xf32>) -> () // error: `f32`
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  %r = affine.vector_load %m[0] : memref<8xf32>, vector<4xi32> // error: same element type
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  %r = affine.vector_load %m[0] : memref<8xf32>, vector<f32> // error: rank is not 0
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.vector_store %v, %m[0] : memref<8xf32>, vector<4xi32> // error: same element type
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.prefetch %m[0, 0], read, locality<3>, data : memref<8xf32> // error: takes 1 subscript
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.prefetch %m[0], read, locality<4>, data : memref<8xf32> // error: from 0 to 3
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.prefetch %m[0], copy, locality<3>, data : memref<8xf32> // error: read, write
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.dma_start %m[0], %m[0], %m[0], %n, %n : memref<8xf32>, memref<8xf32>, memref<8xf32> // error: expected 4 or 6 operands
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.dma_start %m[0], %m[0], %m[0], %n : memref<8xf32> // error: one type for each memref
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.dma_start %m[0], %x[0], %m[0], %n : memref<8xf32>, f32, memref<8xf32> // error: must be a ranked memref
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.dma_wait %x[0], %n : f32 // error: must be a ranked memref
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  "affine.dma_wait"(%m, %k, %n) {tag_map = affine_map<(d0) -> (d0)>} : (memref<8xf32>, i32, index) -> () // error: must be `index`
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  %r:3 = affine.delinearize_index %n into (4) : index, index, index // error: goes with 1 or 2 indices
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  %r:2 = affine.delinearize_index %n into (4, 0) : index, index // error: must be positive
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  %r = "affine.delinearize_index"(%n, %n) <{static_basis = array<i64: 4>}> : (index, index) -> index // error: expected 0 dynamic sizes
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  %r = affine.linearize_index [%n] by (4, 4) : index // error: goes with 2 or 3 indices
  return
}

// -----
func.func @f(%m: memref<i32>, %n: index) {
  affine.dma_wait {demo.note} %m[], %n : memref<i32> // error: only the generic form
  return
}
