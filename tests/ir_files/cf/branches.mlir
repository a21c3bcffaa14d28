func.func @branches(%c: i1, %n: i32, %wide: i128) -> i32 {
  cf.assert %c, "must \"hold\"" {demo.note}
  cf.cond_br %c, ^pick(%n : i32), ^weighed {demo.note}
^weighed:
  cf.cond_br %c weights([60, 40]), ^only_default, ^same
^only_default:
  cf.switch %n : i32, [default: ^done(%n : i32)]
^same:
  cf.switch %c : i1, [default: ^wide, 1: ^wide, 1: ^only_default]
^wide:
  cf.switch %wide : i128, [default: ^weighed, 7: ^same]
^pick(%x: i32):
  cf.switch %x : i32, [
    default: ^done(%x : i32),
    -1: ^pair(%x, %c : i32, i1),
    42: ^weighed
  ] {demo.note}
^pair(%y: i32, %z: i1):
  cf.br ^done(%y : i32)
^done(%r: i32):
  return %r : i32
}

// -----
// Only the generic form can keep cases that are a tensor.
func.func @tensor_of_cases(%n: i8) {
  "cf.switch"(%n)[^a, ^a] <{case_operand_segments = array<i32: 0>, case_values = dense<3> : tensor<1xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()
^a:
  return
}

// -----
func.func @three_weights(%c: i1) {
  cf.cond_br %c weights([1, 2, 3]), ^a, ^a  // error: expected 2 weights, found 3
^a:
  return
}

// -----
func.func @no_weight(%c: i1) {
  cf.cond_br %c weights([0, 0]), ^a, ^a  // error: cannot all be zero
^a:
  return
}

// -----
func.func @missing_argument(%c: i1) {
  cf.cond_br %c, ^a, ^b  // error: `^b` takes 1 value, not 0
^a:
  return
^b(%x: i32):
  return
}

// -----
func.func @wrong_argument(%n: i32) {
  cf.switch %n : i32, [default: ^a, 1: ^b(%n : i32)]  // error: `^b` takes `f32`
^a:
  return
^b(%x: f32):
  return
}

// -----
func.func @index_flag(%n: index) {
  cf.switch %n : index, [default: ^a]  // error: must be an integer
^a:
  return
}

// -----
func.func @huge_case(%n: i32) {
  cf.switch %n : i32, [default: ^a, 99999999999999999999: ^a]  // error: does not fit in 64
^a:
  return
}

// -----
func.func @case_type(%n: i8) {
  "cf.switch"(%n)[^a, ^a] <{case_operand_segments = array<i32: 0>, case_values = dense<3> : vector<1xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()  // error: the cases have `i32`
^a:
  return
}

// -----
func.func @case_count(%n: i8) {
  "cf.switch"(%n)[^a, ^a] <{case_operand_segments = array<i32: 0>, case_values = dense<3> : vector<2xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()  // error: 2 case values, but 1 block
^a:
  return
}

// -----
func.func @assert_number(%n: i32) {
  "cf.assert"(%n) <{msg = "no"}> : (i32) -> ()  // error: must be `i1`
  return
}

// -----
func.func @heavy(%c: i1) {
  cf.cond_br %c weights([4294967296, 1]), ^end, ^end // error: does not fit in `i32`
^end:
  return
}

// -----
func.func @switch_on_a_float(%x: f32) {
  cf.switch %x : f32, [default: ^end, 1: ^end] // error: the flag must be an integer
^end:
  return
}

// -----

// An empty list of weights is kept.
func.func @f(%c: i1) {
  cf.cond_br %c weights([]), ^end, ^end
^end:
  return
}
