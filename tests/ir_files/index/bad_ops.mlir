// Each rule, on an op of each family that has it.
func.func @f(%x: i32) {
  "index.add"(%x, %x) : (i32, i32) -> i32 // error: must be `index`
  return
}

// -----
func.func @f(%i: index) {
  index.cmp olt(%i, %i) // error: found `olt`
  return
}

// -----
func.func @f(%i: index) {
  "index.cmp"(%i, %i) <{pred = 0}> : (index, index) -> i1 // error: `pred` must be
  return
}

// -----
func.func @f(%i: index) {
  index.casts %i : index to index // error: exactly one side
  return
}

// -----
func.func @f(%x: i32) {
  index.castu %x : i32 to i64 // error: exactly one side
  return
}

// -----
func.func @f(%y: f32) {
  index.casts %y : f32 to index // error: must be an integer
  return
}

// -----
func.func @f() {
  "index.constant"() <{value = 1 : i32}> : () -> index // error: of type `index`
  return
}

// -----
func.func @f() {
  "index.bool.constant"() <{value = 1 : i32}> : () -> i1 // error: `true` or `false`
  return
}

// -----
func.func @f() {
  "index.sizeof"() : () -> i32 // error: must be `index`
  return
}
