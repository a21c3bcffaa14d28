// n choose k modulo 10007, by Pascal's triangle, of which one row is kept.
//
// topic: dynamic programming
// arguments: 30, 12
// expected: 2724
// further: 0..12, 0..12
// executed: 5698
// size: 46

func.func @main(%n: index, %k: index) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c7_i64 = arith.constant 7 : i64
  %c100_i64 = arith.constant 100 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // entries = ints(k + 1)
  %k_plus_1 = arith.addi %k, %c1 : index
  %entries = memref.alloc(%k_plus_1) : memref<?xi64>
  // clear(entries, k + 1, 0)
  %k_plus_1.1 = arith.addi %k, %c1 : index
  func.call @clear(%entries, %k_plus_1.1, %c0_i64) : (memref<?xi64>, index, i64) -> ()
  // entries[0] = 1
  memref.store %c1_i64, %entries[%c0] : memref<?xi64>
  // for i in range(n)
  cf.br ^for_i(%c0 : index)
^for_i(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^for_i_body, ^for_i_end
^for_i_body:
  // Go from right to left, so that the entry to the left is still that of the row above.
  // for j in range(k)
  cf.br ^for_j(%c0 : index)
^for_j(%j: index):
  %more.1 = arith.cmpi slt, %j, %k : index
  cf.cond_br %more.1, ^for_j_body, ^for_j_end
^for_j_body:
  // entries[k - j] = (entries[k - j] + entries[k - j - 1]) % (100 * 100 + 7)
  %k_minus_j = arith.subi %k, %j : index
  %entries_elem = memref.load %entries[%k_minus_j] : memref<?xi64>
  %k_minus_j.1 = arith.subi %k, %j : index
  %diff = arith.subi %k_minus_j.1, %c1 : index
  %entries_elem.1 = memref.load %entries[%diff] : memref<?xi64>
  %sum = arith.addi %entries_elem, %entries_elem.1 : i64
  %product = arith.muli %c100_i64, %c100_i64 : i64
  %sum.1 = arith.addi %product, %c7_i64 : i64
  %rest = arith.remsi %sum, %sum.1 : i64
  %k_minus_j.2 = arith.subi %k, %j : index
  memref.store %rest, %entries[%k_minus_j.2] : memref<?xi64>
  %next_j = arith.addi %j, %c1 : index
  cf.br ^for_j(%next_j : index)
^for_j_end:
  %next_i = arith.addi %i, %c1 : index
  cf.br ^for_i(%next_i : index)
^for_i_end:
  // return entries[k]
  %entries_k = memref.load %entries[%k] : memref<?xi64>
  memref.dealloc %entries : memref<?xi64>
  return %entries_k : i64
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
