// Each rule of the ops that allocate, access and transfer.
func.func @f() {
  memref.alloc() : memref<?xf32> // error: expected 1 size
  return
}

// -----
func.func @f() {
  memref.alloc() : memref<4xf32, strided<[?]>> // error: expected 1 symbol
  return
}

// -----
func.func @f() {
  memref.alloc() {alignment = 3} : memref<4xf32> // error: power of two
  return
}

// -----
memref.alloca() : memref<4xf32> // error: must stand in a function

// -----
func.func @f(%m: memref<4xf32>) {
  memref.realloc %m : memref<4xf32> to memref<?xf32> // error: expected 1 size
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.realloc %m : memref<4xf32> to memref<8xi32> // error: same element type
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.realloc %m : memref<4xf32> to memref<8xf32, 1> // error: same memory space
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.realloc %m : memref<4xf32> to memref<8xf32, strided<[2]>> // error: without a layout
  return
}

// -----
func.func @f(%m: memref<4x4xf32>) {
  memref.realloc %m : memref<4x4xf32> to memref<8xf32> // error: of rank 1
  return
}

// -----
func.func @f(%i: index) {
  memref.alloca_scope -> (f32) { // error: the scope returns `f32`
    memref.alloca_scope.return %i : index
  }
  return
}

// -----
func.func @f() {
  memref.alloca_scope { // error: no arguments
  ^bb0(%x: f32):
  }
  return
}

// -----
func.func @f(%m: memref<4x4xf32>, %i: index) {
  memref.load %m[%i] : memref<4x4xf32> // error: expected 2 indices
  return
}

// -----
func.func @f(%m: memref<4xf32>, %x: f32) {
  memref.store %x, %m[] : memref<4xf32> // error: expected 1 index
  return
}

// -----
func.func @f(%m: memref<f32>, %i: index) {
  memref.dim %m, %i : memref<f32> // error: rank is not 0
  return
}

// -----
func.func @f(%m: memref<4xf32>, %n: memref<5xf32>) {
  memref.copy %m, %n : memref<4xf32> to memref<5xf32> // error: different sizes
  return
}

// -----
func.func @f(%m: memref<4xf32>, %n: memref<4xi32>) {
  memref.copy %m, %n : memref<4xf32> to memref<4xi32> // error: same element type
  return
}

// -----
func.func @f(%m: memref<4xf32>) {
  memref.prefetch %m[], read, locality<3>, data : memref<4xf32> // error: expected 1 index
  return
}

// -----
func.func @f(%m: memref<4xf32>, %i: index) {
  memref.prefetch %m[%i], read, locality<4>, data : memref<4xf32> // error: from 0 to 3
  return
}

// -----
func.func @f(%m: memref<4xf32>, %i: index) {
  memref.prefetch %m[%i], peek, locality<3>, data : memref<4xf32> // error: found `peek`
  return
}

// -----
func.func @f(%m: memref<4xf32>, %x: f32, %i: index) {
  memref.atomic_rmw addi %x, %m[%i] : (f32, memref<4xf32>) -> f32 // error: does not work on `f32`
  return
}

// -----
func.func @f(%m: memref<4xf32>, %x: f32) {
  memref.atomic_rmw addf %x, %m[] : (f32, memref<4xf32>) -> f32 // error: expected 1 index
  return
}

// -----
func.func @f(%m: memref<index>, %i: index) {
  memref.atomic_rmw addi %i, %m[] : (index, memref<index>) -> index // error: must be
  return
}

// -----
func.func @f(%m: memref<4xf32>, %x: f32, %i: index) {
  memref.generic_atomic_rmw %m[%i] : memref<4xf32> { // error: its block takes 1 value
    memref.atomic_yield %x : f32
  }
  return
}

// -----
func.func @f(%m: memref<4xf32>, %i: index) {
  memref.generic_atomic_rmw %m[%i] : memref<4xf32> {
  ^bb0(%x: f32):
    memref.atomic_yield %i : index // error: the memref takes `f32`
  }
  return
}

// -----
func.func @f(%m: memref<4xf32>, %i: index) {
  memref.generic_atomic_rmw %m[%i] : memref<4xf32> {
  ^bb0(%x: f32):
    %y = memref.load %m[%i] : memref<4xf32> // error: can have no effect
    memref.atomic_yield %y : f32
  }
  return
}

// -----
func.func @f(%m: memref<4xf32>, %i: index) {
  memref.dma_start %m[], %m[%i], %i, %m[%i] : memref<4xf32>, memref<4xf32>, memref<4xf32> // error: has rank 1
  return
}

// -----
func.func @f(%m: memref<4xf32>, %i: index) {
  memref.dma_start %m[%i], %m[%i], %i, %m[%i] : memref<4xf32>, memref<4xf32> // error: expected 3 types
  return
}

// -----
func.func @f(%m: memref<4xf32>, %i: index) {
  memref.dma_start %m[%i], %m[%i], %i, %m[%i], %i : memref<4xf32>, memref<4xf32>, memref<4xf32> // error: per stride
  return
}

// -----
func.func @f(%m: memref<4xf32>, %i: index) {
  memref.dma_start %i[], %m[%i], %i, %m[%i] : index, memref<4xf32>, memref<4xf32> // error: source must be a ranked memref
  return
}

// -----
func.func @f(%m: memref<f32>, %i: index) {
  "memref.dma_start"(%m, %m, %i) : (memref<f32>, memref<f32>, index) -> () // error: the tag is missing
  return
}

// -----
func.func @f(%m: memref<f32>) {
  "memref.dma_start"(%m, %m, %m, %m) : (memref<f32>, memref<f32>, memref<f32>, memref<f32>) -> () // error: must be `index`
  return
}

// -----
func.func @f(%m: memref<4xf32>, %i: index) {
  memref.dma_wait %m[], %i : memref<4xf32> // error: expected 1 index
  return
}

// -----
memref.global @g : memref<?xf32> // error: static shape

// -----
"memref.global"() <{sym_name = "g", type = memref<2xf32>, initial_value = dense<1.0> : tensor<3xf32>}> : () -> () // error: cannot initialise

// -----
"memref.global"() <{sym_name = "g", type = memref<f32>, initial_value = 1.0 : f32}> : () -> () // error: a list of elements

// -----
func.func @f() {
  memref.get_global @g : memref<4xf32> // error: there is no global `@g`
  return
}

// -----
memref.global @g : memref<2xf32>
memref.get_global @g : memref<4xf32> // error: has the type `memref<2xf32>`

// -----
func.func @f(%m: memref<f32>) {
  memref.generic_atomic_rmw %m[] : memref<f32> { // error: must end in `memref.atomic_yield`
  ^bb0(%old: f32):
    ub.unreachable
  }
  return
}

// -----
func.func @f(%m: memref<i32>, %n: index) {
  "memref.dma_start"(%m, %m, %n, %m, %n) : (memref<i32>, memref<i32>, index, memref<i32>, index) -> () // error: a stride must come with
  return
}

// -----
memref.global @g : memref<?xf32> = dense<1.0> // error: of static shape

// -----
func.func @f(%m: memref<i32>, %n: index) {
  memref.dma_start {demo.note} %m[], %m[], %n, %m[] : memref<i32>, memref<i32>, memref<i32> // error: only the generic form
  return
}

// -----
func.func @f(%m: memref<i32>) {
  memref.prefetch %m[], read, locality<0>, data {demo.note} : memref<i32> // error: only the generic form
  return
}
