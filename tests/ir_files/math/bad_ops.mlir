// Each rule, on an op of each family that has it.
func.func @f(%x: i32) {
  math.sqrt %x : i32 // error: must be a float
  return
}

// -----
func.func @f(%y: f32) {
  "math.exp"(%y) : (f32) -> f64 // error: must have the type of `operand`
  return
}

// -----
func.func @f(%x: i32) {
  math.powf %x, %x : i32 // error: must be a float
  return
}

// -----
func.func @f(%y: f32) {
  math.ctpop %y : f32 // error: must be a signless integer
  return
}

// -----
func.func @f(%y: f32) {
  math.ipowi %y, %y : f32 // error: must be a signless integer
  return
}

// -----
func.func @f(%y: f32) {
  math.fpowi %y, %y : f32, f32 // error: `rhs` must be a signless integer
  return
}

// -----
func.func @f(%x: i32, %v: vector<4xf32>) {
  math.fpowi %v, %x : vector<4xf32>, i32 // error: must have one shape
  return
}

// -----
func.func @f(%y: f32, %z: f64) {
  "math.fma"(%y, %y, %z) : (f32, f32, f64) -> f32 // error: `c` must have the type of `a`
  return
}

// -----
func.func @f(%y: f32, %z: f64) {
  "math.clampf"(%y, %z, %y) : (f32, f64, f32) -> f32 // error: `min` must have the type
  return
}

// -----
func.func @f(%y: f32) {
  "math.sincos"(%y) : (f32) -> f32 // error: expected 2 results
  return
}

// -----
func.func @f(%y: f32) {
  "math.isnan"(%y) : (f32) -> i32 // error: `i1` in the shape of
  return
}
