func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to %i { // error: `%i` is not a valid symbol
    }
  }
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.for %i = 0 to 8 {
    affine.if affine_set<()[s0] : (s0 >= 0)>()[%i] { // error: `%i` is not a valid symbol
    }
  }
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.for %i = 0 to 8 {
    affine.parallel (%j) = (0) to (symbol(%i)) { // error: `%i` is not a valid symbol
    }
  }
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.for %i = 0 to 8 {
    %r = affine.load %m[symbol(%i)] : memref<8xf32> // error: `%i` is not a valid symbol
  }
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.for %i = 0 to 8 {
    %r = affine.apply affine_map<()[s0] -> (s0)>()[%i] // error: `%i` is not a valid symbol
  }
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.for %i = 0 to 8 {
    %j = arith.addi %i, %n : index
    affine.store %x, %m[%j] : memref<8xf32> // error: `%j` is not a valid dim
    %r = affine.vector_load %m[%j] : memref<8xf32>, vector<2xf32> // error: `%j` is not a valid dim
    affine.prefetch %m[%j], read, locality<3>, data : memref<8xf32> // error: `%j` is not a valid dim
    affine.dma_start %m[0], %m[%j], %m[0], %n : memref<8xf32>, memref<8xf32>, memref<8xf32> // error: `%j` is not a valid dim
    affine.dma_wait %m[%j], %n : memref<8xf32> // error: `%j` is not a valid dim
  }
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  scf.for %i = %n to %n step %n {
    affine.store %x, %m[%i] : memref<8xf32> // error: `%i` is not a valid dim
  }
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.for %i = 0 to 8 {
    %j = affine.min affine_map<(d0) -> (d0, 4)>(%i)
    affine.store %x, %m[%j] : memref<8xf32> // error: `%j` is not a valid dim
  }
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.for %i = 0 to 8 {
    %j = arith.divsi %n, %n : index
    affine.store %x, %m[%j] : memref<8xf32> // error: `%j` is not a valid dim
  }
  return
}

// -----
func.func @f(%n: index, %x: f32, %k: i32, %m: memref<8xf32>, %v: vector<4xi32>) {
  affine.for %i = 0 to 8 {
    %c0 = arith.constant 0 : index
    %a = memref.alloc(%i) : memref<?xf32>
    %j = memref.dim %a, %c0 : memref<?xf32>
    affine.store %x, %m[%j] : memref<8xf32> // error: `%j` is not a valid dim
  }
  return
}
