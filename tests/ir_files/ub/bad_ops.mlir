// Each rule, on an op of each family that has it.
func.func @f() {
  "ub.poison"() <{value = 1}> : () -> i32 // error: `value` must be
  return
}

// -----
func.func @f() {
  ub.unreachable // error: nothing may follow it
  return
}
