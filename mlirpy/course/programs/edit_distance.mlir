// Levenshtein's distance: the fewest insertions, deletions and replacements that turn one string of
// n letters into another.
//
// topic: dynamic programming
// arguments: 16, 15
// expected: 12
// further: 1..7, 0..999
// executed: 7599
// size: 88

func.func @main(%n: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c4_i64 = arith.constant 4 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // a = ints(n)
  %a = memref.alloc(%n) : memref<?xi64>
  // b = ints(n)
  %b = memref.alloc(%n) : memref<?xi64>
  // cost = ints(n + 1, n + 1)
  %n_plus_1 = arith.addi %n, %c1 : index
  %n_plus_1.1 = arith.addi %n, %c1 : index
  %cost = memref.alloc(%n_plus_1, %n_plus_1.1) : memref<?x?xi64>
  // fill(a, n, seed, 4)
  func.call @fill(%a, %n, %seed, %c4_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // fill(b, n, seed + 1, 4)
  %seed_plus_1 = arith.addi %seed, %c1_i64 : i64
  func.call @fill(%b, %n, %seed_plus_1, %c4_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // for i in range(n + 1)
  cf.br ^for_i(%c0 : index)
^for_i(%i: index):
  %n_plus_1.2 = arith.addi %n, %c1 : index
  %more = arith.cmpi slt, %i, %n_plus_1.2 : index
  cf.cond_br %more, ^for_i_body, ^for_i_end
^for_i_body:
  // cost[i, 0] = i
  %i_i64 = arith.index_cast %i : index to i64
  memref.store %i_i64, %cost[%i, %c0] : memref<?x?xi64>
  // cost[0, i] = i
  %i_i64.1 = arith.index_cast %i : index to i64
  memref.store %i_i64.1, %cost[%c0, %i] : memref<?x?xi64>
  %next_i = arith.addi %i, %c1 : index
  cf.br ^for_i(%next_i : index)
^for_i_end:
  // for i in range(1, n + 1)
  cf.br ^for_i2(%c1 : index)
^for_i2(%i.1: index):
  %n_plus_1.3 = arith.addi %n, %c1 : index
  %more.1 = arith.cmpi slt, %i.1, %n_plus_1.3 : index
  cf.cond_br %more.1, ^for_i2_body, ^for_i2_end
^for_i2_body:
  // for j in range(1, n + 1)
  cf.br ^for_j(%c1 : index)
^for_j(%j: index):
  %n_plus_1.4 = arith.addi %n, %c1 : index
  %more.2 = arith.cmpi slt, %j, %n_plus_1.4 : index
  cf.cond_br %more.2, ^for_j_body, ^for_j_end
^for_j_body:
  // replaced = cost[i - 1, j - 1] + (0 if a[i - 1] == b[j - 1] else 1)
  %i_minus_1 = arith.subi %i.1, %c1 : index
  %j_minus_1 = arith.subi %j, %c1 : index
  %cost_elem = memref.load %cost[%i_minus_1, %j_minus_1] : memref<?x?xi64>
  %i_minus_1.1 = arith.subi %i.1, %c1 : index
  %a_elem = memref.load %a[%i_minus_1.1] : memref<?xi64>
  %j_minus_1.1 = arith.subi %j, %c1 : index
  %b_elem = memref.load %b[%j_minus_1.1] : memref<?xi64>
  %equal = arith.cmpi eq, %a_elem, %b_elem : i64
  %chosen = arith.select %equal, %c0_i64, %c1_i64 : i64
  %replaced = arith.addi %cost_elem, %chosen : i64
  // cost[i, j] = least(replaced, cost[i - 1, j] + 1, cost[i, j - 1] + 1)
  %i_minus_1.2 = arith.subi %i.1, %c1 : index
  %cost_elem.1 = memref.load %cost[%i_minus_1.2, %j] : memref<?x?xi64>
  %sum = arith.addi %cost_elem.1, %c1_i64 : i64
  %j_minus_1.2 = arith.subi %j, %c1 : index
  %cost_elem.2 = memref.load %cost[%i.1, %j_minus_1.2] : memref<?x?xi64>
  %sum.1 = arith.addi %cost_elem.2, %c1_i64 : i64
  %least = func.call @least(%replaced, %sum, %sum.1) : (i64, i64, i64) -> i64
  memref.store %least, %cost[%i.1, %j] : memref<?x?xi64>
  %next_j = arith.addi %j, %c1 : index
  cf.br ^for_j(%next_j : index)
^for_j_end:
  %next_i.1 = arith.addi %i.1, %c1 : index
  cf.br ^for_i2(%next_i.1 : index)
^for_i2_end:
  // return cost[n, n]
  %cost_n_n = memref.load %cost[%n, %n] : memref<?x?xi64>
  memref.dealloc %a : memref<?xi64>
  memref.dealloc %b : memref<?xi64>
  memref.dealloc %cost : memref<?x?xi64>
  return %cost_n_n : i64
}

func.func private @least(%a: i64, %b: i64, %c: i64) -> i64 {
  // return min(a, min(b, c))
  %lesser = arith.minsi %b, %c : i64
  %lesser.1 = arith.minsi %a, %lesser : i64
  return %lesser.1 : i64
}

// Make up n numbers below the limit.
func.func private @fill(%a: memref<?xi64>, %n: index, %seed: i64, %limit: i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // for i in range(n)
  cf.br ^for_i(%c0 : index)
^for_i(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^for_i_body, ^for_i_end
^for_i_body:
  // a[i] = noise(seed, i) % limit
  %noise = func.call @noise(%seed, %i) : (i64, index) -> i64
  %rest = arith.remsi %noise, %limit : i64
  memref.store %rest, %a[%i] : memref<?xi64>
  %next_i = arith.addi %i, %c1 : index
  cf.br ^for_i(%next_i : index)
^for_i_end:
  return
}

// The i-th of a sequence of arbitrary numbers below 10007, which stand in for input data.
func.func private @noise(%seed: i64, %i: index) -> i64 {
  %c1_i64 = arith.constant 1 : i64
  %c7919_i64 = arith.constant 7919 : i64
  %c10007_i64 = arith.constant 10007 : i64
  %c104729 = arith.constant 104729 : index
  // x = (seed + 1) * 7919 + i * 104729
  %seed_plus_1 = arith.addi %seed, %c1_i64 : i64
  %product = arith.muli %seed_plus_1, %c7919_i64 : i64
  %i_times_104729 = arith.muli %i, %c104729 : index
  %i_times_104729_i64 = arith.index_cast %i_times_104729 : index to i64
  %x = arith.addi %product, %i_times_104729_i64 : i64
  // return x * x % 10007
  %x_times_x = arith.muli %x, %x : i64
  %rest = arith.remsi %x_times_x, %c10007_i64 : i64
  return %rest : i64
}
