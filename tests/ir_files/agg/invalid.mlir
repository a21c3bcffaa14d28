// oracle: none, as the dialect is ours.
func.func @f(%a: i32) {
  %x = agg.make %a : (i32) -> tuple<i32, f32> // error: takes 2 values, not 1
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%a: i32) {
  %x = agg.make %a, %a : (i32, i32) -> tuple<i32, f32> // error: takes `f32` in position 1
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%a: i32) {
  %x = agg.make %a : (i32) -> i32 // error: must be a tuple or a struct
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%t: tuple<i32, f32>) {
  %x = agg.extract %t [2] : (tuple<i32, f32>) -> i32 // error: the index 2 is out of range
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%t: tuple<i32, f32>) {
  %x = agg.extract %t [-1] : (tuple<i32, f32>) -> f32 // error: the index -1 is out of range
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%t: tuple<i32, f32>) {
  %x = agg.extract %t [1] : (tuple<i32, f32>) -> i32 // error: the result must be `f32`, not `i32`
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%t: tuple<i32, f32>) {
  %x = agg.extract %t [1] : (tuple<i32, f32>, i32) -> i32 // error: expected 1 operand type, found 2
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%t: tuple<i32, f32>) {
  %x = agg.destructure %t : (tuple<i32, f32>) -> i32 // error: gives 2 values, not 1
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%a: i32) {
  %x = agg.variant %a [0] : (i32) -> !agg.enum<none, some: i32> // error: the case `none` takes 0 values, not 1
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f() {
  %x = agg.variant [1] : () -> !agg.enum<none, some: i32> // error: the case `some` takes 1 value, not 0
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f() {
  %x = agg.variant [2] : () -> !agg.enum<none, some: i32> // error: has 2 cases
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%e: !agg.enum<none, some: i32>) {
  %x = agg.payload %e [0] : (!agg.enum<none, some: i32>) -> i32 // error: has no payload
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%e: !agg.enum<none, some: i32>) {
  %x = agg.payload %e [1] : (!agg.enum<none, some: i32>) -> f32 // error: the result must be `i32`
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%a: i32) {
  %x = agg.unbox %a : (i32) -> i32 // error: must be `!agg.any`
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%a: i32) {
  %x = agg.copy %a : (i32) -> f32 // error: must have the type of `source`
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%a: i32) {
  %x = agg.cast %a : (i32) -> f32 // error: cannot cast `i32` to `f32`
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%r: !agg.ref<n: i32>) {
  %x = agg.cast %r : (!agg.ref<n: i32>) -> !agg.ref<n: f32, m: i32> // error: start with those of the other
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f() {
  %x = agg.new : () -> !agg.ref<n: i32> // error: takes 1 value, not 0
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%p: !agg.ptr<i32>) {
  %x = agg.load %p : (!agg.ptr<i32>) -> f32 // error: the pointee type of `pointer`
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%a: i32, %pt: !agg.ptr<tuple<i32, f32>>) {
  agg.store %a, %pt : (i32, !agg.ptr<tuple<i32, f32>>) -> () // error: the pointee type of `pointer`
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%r: !agg.ref<n: i32>) {
  %x = agg.ref_addr %r [1] : (!agg.ref<n: i32>) -> !agg.ptr<i32> // error: has 1 part
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%r: !agg.ref<n: i32>) {
  %x = agg.ref_addr %r [0] : (!agg.ref<n: i32>) -> !agg.ptr<f32> // error: the result must be `!agg.ptr<i32>`
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%p: !agg.ptr<i32>) {
  %x = agg.field_addr %p [0] : (!agg.ptr<i32>) -> !agg.ptr<i32> // error: a pointer to a tuple or a struct
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%pt: !agg.ptr<tuple<i32, f32>>) {
  %x = agg.field_addr %pt [2] : (!agg.ptr<tuple<i32, f32>>) -> !agg.ptr<i32> // error: out of range
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%pt: !agg.ptr<tuple<i32, f32>>) {
  %x = agg.field_addr %pt [1] : (!agg.ptr<tuple<i32, f32>>) -> !agg.ptr<i32> // error: the result must be `!agg.ptr<f32>`
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%pa: !agg.ptr<!agg.array<2 x i32>>) {
  %x = agg.base_addr %pa : (!agg.ptr<!agg.array<2 x i32>>) -> !agg.ptr<f32> // error: the result must be `!agg.ptr<i32>`
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%pe: !agg.ptr<!agg.enum<none, some: i32>>) {
  %x = agg.payload_addr %pe [0] : (!agg.ptr<!agg.enum<none, some: i32>>) -> !agg.ptr<i32> // error: has no payload
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%p: !agg.ptr<i32>) {
  %x = agg.box_addr %p : (!agg.ptr<i32>) -> !agg.ptr<i32> // error: a pointer to a box
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%e: !agg.enum<none, some: i32>) {
  agg.switch %e : !agg.enum<none, some: i32> [1: ^some] // error: the case `none` (0) has no block
^some(%x: i32):
  return
^none:
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%e: !agg.enum<none, some: i32>) {
  agg.switch %e : !agg.enum<none, some: i32> [1: ^some, 1: ^some] default ^none // error: appears 2 times
^some(%x: i32):
  return
^none:
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%e: !agg.enum<none, some: i32>) {
  agg.switch %e : !agg.enum<none, some: i32> [2: ^some] default ^none // error: out of range
^some(%x: i32):
  return
^none:
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%e: !agg.enum<none, some: i32>) {
  agg.switch %e : !agg.enum<none, some: i32> [1: ^none] default ^none // error: passes 1 value, not 0
^some(%x: i32):
  return
^none:
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%e: !agg.enum<none, some: i32>) {
  agg.switch %e : !agg.enum<none, some: i32> [0: ^none] default ^some // error: passes 0 values, not 1
^some(%x: i32):
  return
^none:
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func @f(%e: !agg.enum<none, some: i32>) {
  agg.switch %e : !agg.enum<none, some: i32> [0: ^none, 1: ^some(%e : !agg.enum<none, some: i32>)] // error: no other operand
^some(%x: i32):
  return
^none:
  return
}

// -----

// oracle: none, as the dialect is ours.
func.func private @f(!agg.struct<x>) // error: the field `x` needs a type

// -----

// oracle: none, as the dialect is ours.
func.func private @f(!agg.enum<a, a: i32>) // error: two members are named `a`

// -----

// oracle: none, as the dialect is ours.
func.func private @f(!agg.array<-1 x i32>) // error: cannot be negative
