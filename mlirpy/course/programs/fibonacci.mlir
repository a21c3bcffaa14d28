// The n-th Fibonacci number modulo 1000003, keeping only the last two.
//
// topic: dynamic programming
// arguments: 200
// expected: 269624
// further: 0..40
// executed: 3215
// size: 30

func.func @main(%n: index) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c3_i64 = arith.constant 3 : i64
  %c1000_i64 = arith.constant 1000 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %previous.slot = memref.alloca() : memref<i64>
  %current.slot = memref.alloca() : memref<i64>
  // previous = 1
  memref.store %c1_i64, %previous.slot[] : memref<i64>
  // current = 0
  memref.store %c0_i64, %current.slot[] : memref<i64>
  // for i in range(n)
  cf.br ^for_i(%c0 : index)
^for_i(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^for_i_body, ^for_i_end
^for_i_body:
  // modulus = 1000 * 1000 + 3
  %product = arith.muli %c1000_i64, %c1000_i64 : i64
  %modulus = arith.addi %product, %c3_i64 : i64
  // difference = current - previous
  %current.1 = memref.load %current.slot[] : memref<i64>
  %previous.1 = memref.load %previous.slot[] : memref<i64>
  %difference = arith.subi %current.1, %previous.1 : i64
  // following = (previous + current) % modulus
  %previous.2 = memref.load %previous.slot[] : memref<i64>
  %current.2 = memref.load %current.slot[] : memref<i64>
  %previous_plus_current = arith.addi %previous.2, %current.2 : i64
  %following = arith.remsi %previous_plus_current, %modulus : i64
  // previous = current
  %current.3 = memref.load %current.slot[] : memref<i64>
  memref.store %current.3, %previous.slot[] : memref<i64>
  // current = following
  memref.store %following, %current.slot[] : memref<i64>
  %next_i = arith.addi %i, %c1 : index
  cf.br ^for_i(%next_i : index)
^for_i_end:
  // return current
  %current.4 = memref.load %current.slot[] : memref<i64>
  return %current.4 : i64
}
