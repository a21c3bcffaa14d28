// The number of ways to pay the amount n with m kinds of coin, worth 1, 4, 9, 16 and so on.
//
// topic: dynamic programming
// arguments: 100, 6
// expected: 955
// further: 0..25, 1..5
// executed: 11269
// size: 48

func.func @main(%n: index, %m: index) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // ways = ints(n + 1)
  %n_plus_1 = arith.addi %n, %c1 : index
  %ways = memref.alloc(%n_plus_1) : memref<?xi64>
  // clear(ways, n + 1, 0)
  %n_plus_1.1 = arith.addi %n, %c1 : index
  func.call @clear(%ways, %n_plus_1.1, %c0_i64) : (memref<?xi64>, index, i64) -> ()
  // ways[0] = 1
  memref.store %c1_i64, %ways[%c0] : memref<?xi64>
  // for k in range(m)
  cf.br ^for_k(%c0 : index)
^for_k(%k: index):
  %more = arith.cmpi slt, %k, %m : index
  cf.cond_br %more, ^for_k_body, ^for_k_end
^for_k_body:
  // for i in range(n + 1)
  cf.br ^for_i(%c0 : index)
^for_i(%i: index):
  %n_plus_1.2 = arith.addi %n, %c1 : index
  %more.1 = arith.cmpi slt, %i, %n_plus_1.2 : index
  cf.cond_br %more.1, ^for_i_body, ^for_i_end
^for_i_body:
  // if i >= (k + 1) * (k + 1)
  %k_plus_1 = arith.addi %k, %c1 : index
  %k_plus_1.1 = arith.addi %k, %c1 : index
  %product = arith.muli %k_plus_1, %k_plus_1.1 : index
  %at_least = arith.cmpi sge, %i, %product : index
  cf.cond_br %at_least, ^then, ^join
^then:
  // ways[i] += ways[i - (k + 1) * (k + 1)]
  %ways_i = memref.load %ways[%i] : memref<?xi64>
  %k_plus_1.2 = arith.addi %k, %c1 : index
  %k_plus_1.3 = arith.addi %k, %c1 : index
  %product.1 = arith.muli %k_plus_1.2, %k_plus_1.3 : index
  %diff = arith.subi %i, %product.1 : index
  %ways_elem = memref.load %ways[%diff] : memref<?xi64>
  %sum = arith.addi %ways_i, %ways_elem : i64
  memref.store %sum, %ways[%i] : memref<?xi64>
  cf.br ^join
^join:
  %next_i = arith.addi %i, %c1 : index
  cf.br ^for_i(%next_i : index)
^for_i_end:
  %next_k = arith.addi %k, %c1 : index
  cf.br ^for_k(%next_k : index)
^for_k_end:
  // return ways[n]
  %ways_n = memref.load %ways[%n] : memref<?xi64>
  memref.dealloc %ways : memref<?xi64>
  return %ways_n : i64
}

func.func private @clear(%a: memref<?xi64>, %n: index, %value: i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // for i in range(n)
  cf.br ^for_i(%c0 : index)
^for_i(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^for_i_body, ^for_i_end
^for_i_body:
  // a[i] = value
  memref.store %value, %a[%i] : memref<?xi64>
  %next_i = arith.addi %i, %c1 : index
  cf.br ^for_i(%next_i : index)
^for_i_end:
  return
}
