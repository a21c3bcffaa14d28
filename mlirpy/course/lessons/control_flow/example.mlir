// How many steps of the Collatz rule take n to 1?
func.func @collatz(%start: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  cf.br ^test(%start, %zero : i32, i32)
^test(%n: i32, %steps: i32):
  %more = arith.cmpi sgt, %n, %one : i32
  cf.cond_br %more, ^step, ^done
^step:
  %half = arith.shrui %n, %one : i32
  %count = arith.addi %steps, %one : i32
  %is_odd = arith.trunci %n : i32 to i1
  cf.cond_br %is_odd, ^odd, ^test(%half, %count : i32, i32)
^odd:
  %three = arith.constant 3 : i32
  %triple = arith.muli %n, %three : i32
  %up = arith.addi %triple, %one : i32
  cf.br ^test(%up, %count : i32, i32)
^done:
  return %steps : i32
}
