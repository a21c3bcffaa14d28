// Each rule, on an op of each family that has it.
func.func @f() {
  arith.constant 1 : si32 // error: must be signless
  return
}

// -----
func.func @f() {
  arith.constant "one" : i32 // error: must be an integer, a float or elements
  return
}

// -----
func.func @f() {
  arith.constant dense<[1, 2]> : vector<[2]xi32> // error: must be a splat
  return
}

// -----
func.func @f() {
  "arith.constant"() <{value = 1 : i32}> : () -> i64 // error: must have the type of `value`
  return
}

// -----
func.func @f() {
  "arith.constant"() : () -> i64 // error: needs the attribute `value`
  return
}

// -----
func.func @f(%y: f32) {
  arith.addi %y, %y : f32 // error: must be a signless integer
  return
}

// -----
func.func @f(%x: ui8) {
  arith.divui %x, %x : ui8 // error: must be a signless integer
  return
}

// -----
func.func @f(%m: memref<i32>) {
  arith.andi %m, %m : memref<i32> // error: must be a signless integer
  return
}

// -----
func.func @f(%x: i32, %w: i64) {
  "arith.muli"(%x, %w) : (i32, i64) -> i32 // error: must have the type of `lhs`
  return
}

// -----
func.func @f(%x: i32) {
  "arith.subi"(%x) : (i32) -> i32 // error: expected 2 operands
  return
}

// -----
func.func @f(%x: i32) {
  arith.addi %x, %x overflow<nope> : i32 // error: expected one of nsw, nuw
  return
}

// -----
func.func @f(%x: i32) {
  arith.shrui %x, %x {isExact = 1} : i32 // error: must be a unit attribute
  return
}

// -----
func.func @f(%x: i32) {
  arith.addui_extended %x, %x : i32, i32 // error: `overflow` must be `i1`
  return
}

// -----
func.func @f(%v: vector<4xi32>) {
  arith.addui_extended %v, %v : vector<4xi32>, vector<2xi1> // error: of one kind and shape
  return
}

// -----
func.func @f(%v: vector<4xi32>) {
  arith.addui_extended %v, %v : vector<4xi32>, i1 // error: exactly when an operand is
  return
}

// -----
func.func @f(%x: i32) {
  "arith.mulsi_extended"(%x, %x) : (i32, i32) -> (i32, i64) // error: `high` must have the type
  return
}

// -----
func.func @f(%x: i32) {
  arith.addf %x, %x : i32 // error: must be a float
  return
}

// -----
func.func @f(%x: i32) {
  arith.negf %x : i32 // error: must be a float
  return
}

// -----
func.func @f(%y: f32) {
  arith.mulf %y, %y fastmath<quick> : f32 // error: found `quick`
  return
}

// -----
func.func @f(%y: f32) {
  arith.mulf %y, %y {fastmath = 1} : f32 // error: `fastmath` must be
  return
}

// -----
func.func @f(%x: i32) {
  arith.cmpi olt, %x, %x : i32 // error: found `olt`
  return
}

// -----
func.func @f(%y: f32) {
  arith.cmpi eq, %y, %y : f32 // error: must be a signless integer
  return
}

// -----
func.func @f(%x: i32) {
  "arith.cmpi"(%x, %x) <{predicate = 10}> : (i32, i32) -> i1 // error: from 0 to 9
  return
}

// -----
func.func @f(%v: vector<4xi32>) {
  "arith.cmpi"(%v, %v) <{predicate = 0}> : (vector<4xi32>, vector<4xi32>) -> i1 // error: `i1` in the shape of
  return
}

// -----
func.func @f(%y: f32) {
  arith.cmpf slt, %y, %y : f32 // error: found `slt`
  return
}

// -----
func.func @f(%x: i32) {
  arith.cmpf oeq, %x, %x : i32 // error: must be a float
  return
}

// -----
func.func @f(%x: i32) {
  arith.select %x, %x, %x : i32, i32 // error: `condition` must be `i1`
  return
}

// -----
func.func @f(%c: vector<2xi1>, %v: vector<4xi32>) {
  arith.select %c, %v, %v : vector<2xi1>, vector<4xi32> // error: of one kind and shape
  return
}

// -----
func.func @f(%c: tensor<?xi1>, %t: tensor<4xf32>) {
  arith.select %c, %t, %t : tensor<?xi1>, tensor<4xf32> // error: the condition must be
  return
}

// -----
func.func @f(%c: i1, %x: i32, %y: f32) {
  "arith.select"(%c, %x, %y) : (i1, i32, f32) -> i32 // error: must have the type of `true_value`
  return
}

// -----
func.func @f(%x: i32) {
  arith.extsi %x : i32 to i32 // error: must be wider
  return
}

// -----
func.func @f(%x: i32) {
  arith.extui %x : i32 to index // error: must be a signless integer
  return
}

// -----
func.func @f(%x: i32) {
  arith.trunci %x : i32 to i64 // error: must be narrower
  return
}

// -----
func.func @f(%y: f32) {
  arith.extf %y : f32 to f16 // error: must be wider
  return
}

// -----
func.func @f(%y: f32) {
  arith.truncf %y : f32 to f64 // error: must be narrower
  return
}

// -----
func.func @f(%y: f32) {
  arith.truncf %y sideways : f32 to f16 // error: found `sideways`
  return
}

// -----
func.func @f(%y: f32) {
  arith.scaling_extf %y, %y : f32, f32 to f16 // error: must be wider
  return
}

// -----
func.func @f(%y: f32) {
  arith.scaling_truncf %y, %y : f32, f32 to f64 // error: must be narrower
  return
}

// -----
func.func @f(%y: f32) {
  arith.sitofp %y : f32 to f32 // error: must be a signless integer
  return
}

// -----
func.func @f(%x: i32) {
  arith.uitofp %x : i32 to i64 // error: must be a float
  return
}

// -----
func.func @f(%x: i32) {
  arith.fptosi %x : i32 to i32 // error: must be a float
  return
}

// -----
func.func @f(%y: f32) {
  arith.fptoui %y : f32 to index // error: must be a signless integer
  return
}

// -----
func.func @f(%x: i32) {
  arith.index_cast %x : i32 to i64 // error: exactly one side
  return
}

// -----
func.func @f(%m: memref<4xi32>) {
  arith.index_castui %m : memref<4xi32> to memref<2xindex> // error: the shapes differ
  return
}

// -----
func.func @f(%t: tensor<?xi8>) {
  arith.extsi %t : tensor<?xi8> to tensor<4xi32> // error: the shapes differ
  return
}

// -----
func.func @f(%v: vector<4xi32>) {
  arith.extsi %v : vector<4xi32> to vector<[4]xi64> // error: of one kind and shape
  return
}

// -----
func.func @f(%x: i32) {
  arith.bitcast %x : i32 to f64 // error: the widths differ
  return
}

// -----
func.func @f(%t: tensor<*xi8>) {
  arith.extsi %t : tensor<*xi8> to tensor<*xi32> // error: its rank is unknown
  return
}
