// The most steps that any start up to n needs to reach 1, if even numbers are halved and odd ones
// go to 3x + 1.
//
// topic: number theory
// arguments: 30
// expected: 111
// further: 1..12
// executed: 10796
// size: 57

func.func @main(%n: index) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  %c3_i64 = arith.constant 3 : i64
  %c1 = arith.constant 1 : index
  %longest.slot = memref.alloca() : memref<i64>
  %x.slot = memref.alloca() : memref<i64>
  %taken.slot = memref.alloca() : memref<i64>
  %peak.slot = memref.alloca() : memref<i64>
  // longest = 0
  memref.store %c0_i64, %longest.slot[] : memref<i64>
  // for start in range(1, n + 1)
  cf.br ^for_start(%c1 : index)
^for_start(%start: index):
  %n_plus_1 = arith.addi %n, %c1 : index
  %more = arith.cmpi slt, %start, %n_plus_1 : index
  cf.cond_br %more, ^for_start_body, ^for_start_end
^for_start_body:
  // x = start
  %start_i64 = arith.index_cast %start : index to i64
  memref.store %start_i64, %x.slot[] : memref<i64>
  // taken = 0
  memref.store %c0_i64, %taken.slot[] : memref<i64>
  // peak = 0
  memref.store %c0_i64, %peak.slot[] : memref<i64>
  // while x != 1
  cf.br ^while
^while:
  %x.1 = memref.load %x.slot[] : memref<i64>
  %differs = arith.cmpi ne, %x.1, %c1_i64 : i64
  cf.cond_br %differs, ^while_body, ^while_end
^while_body:
  // peak = max(peak, x)
  %peak.1 = memref.load %peak.slot[] : memref<i64>
  %x.2 = memref.load %x.slot[] : memref<i64>
  %larger = arith.maxsi %peak.1, %x.2 : i64
  memref.store %larger, %peak.slot[] : memref<i64>
  // if is_even(x)
  %x.3 = memref.load %x.slot[] : memref<i64>
  %is_even = func.call @is_even(%x.3) : (i64) -> i1
  cf.cond_br %is_even, ^then, ^else
^then:
  // x = x // 2
  %x.4 = memref.load %x.slot[] : memref<i64>
  %x_over_2 = arith.divsi %x.4, %c2_i64 : i64
  memref.store %x_over_2, %x.slot[] : memref<i64>
  cf.br ^join
^else:
  // x = 3 * x + 1
  %x.5 = memref.load %x.slot[] : memref<i64>
  %product = arith.muli %c3_i64, %x.5 : i64
  %sum = arith.addi %product, %c1_i64 : i64
  memref.store %sum, %x.slot[] : memref<i64>
  cf.br ^join
^join:
  // taken += 1
  %taken.1 = memref.load %taken.slot[] : memref<i64>
  %taken_plus_1 = arith.addi %taken.1, %c1_i64 : i64
  memref.store %taken_plus_1, %taken.slot[] : memref<i64>
  cf.br ^while
^while_end:
  // longest = max(longest, taken)
  %longest.1 = memref.load %longest.slot[] : memref<i64>
  %taken.2 = memref.load %taken.slot[] : memref<i64>
  %larger.1 = arith.maxsi %longest.1, %taken.2 : i64
  memref.store %larger.1, %longest.slot[] : memref<i64>
  %next_start = arith.addi %start, %c1 : index
  cf.br ^for_start(%next_start : index)
^for_start_end:
  // return longest
  %longest.2 = memref.load %longest.slot[] : memref<i64>
  return %longest.2 : i64
}

func.func private @is_even(%x: i64) -> i1 {
  %c0_i64 = arith.constant 0 : i64
  %c2_i64 = arith.constant 2 : i64
  // return x % 2 == 0
  %x_mod_2 = arith.remsi %x, %c2_i64 : i64
  %equal = arith.cmpi eq, %x_mod_2, %c0_i64 : i64
  return %equal : i1
}
