func.func private @external(i32 {demo.note}, f32) -> (i32 {demo.note = 1})
func.func nested @higher((i32) -> i32) -> ((i32) -> i32)
func.func @calls(%x: i32, %y: f32 {demo.unit = "m"}) -> i32 attributes {no_inline} {
  %a = call @external(%x, %y) : (i32, f32) -> i32
  %f = constant @external : (i32, f32) -> i32
  %b = call_indirect %f(%a, %y) : (i32, f32) -> i32
  %c = builtin.unrealized_conversion_cast %b : i32 to i32
  cf.br ^end(%c : i32)
^end(%r: i32):
  return {demo.note} %r : i32
}
// -----
func.func @public_declaration() // error: cannot be public
// -----
func.func @wrong_result(%x: i32) -> f32 {
  return %x : i32 // error: `@wrong_result` returns `f32`, but `%x` has the type `i32`
}
// -----
func.func @wrong_count(%x: i32) {
  call @wrong_count() : () -> () // error: takes 1 value, not 0
  return
}
// -----
func.func @missing() {
  call @nowhere() : () -> () // error: there is no function `@nowhere`
  return
}
