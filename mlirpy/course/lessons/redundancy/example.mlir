// The square of a + b, computed wastefully.
func.func @f(%a: i32, %b: i32) -> i32 {
  %sum = arith.addi %a, %b : i32
  %again = arith.addi %b, %a : i32
  %gap = arith.subi %a, %b : i32
  %unused = arith.muli %gap, %gap : i32
  %square = arith.muli %sum, %again : i32
  return %square : i32
}
