// x to the power 13, as five multiplications: what `calc.power %x, 13` should become.
func.func @thirteenth(%x: i32) -> i32 {
  %x2 = arith.muli %x, %x : i32
  %x3 = arith.muli %x2, %x : i32
  %x6 = arith.muli %x3, %x3 : i32
  %x12 = arith.muli %x6, %x6 : i32
  %x13 = arith.muli %x12, %x : i32
  return %x13 : i32
}
