// y = 3 A x + 2 y, for an n by n matrix that is stored row after row in one array. Returns a
// checksum of y.
//
// topic: linear algebra
// arguments: 16, 27
// expected: 259229
// further: 1..6, 0..999
// executed: 9095
// size: 102

func.func @main(%n: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  %c10_i64 = arith.constant 10 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total.slot = memref.alloca() : memref<i64>
  // alpha = 3
  %alpha = arith.constant 3 : i64
  // beta = alpha - 1
  %beta = arith.subi %alpha, %c1_i64 : i64
  // a = ints(n * n)
  %n_times_n = arith.muli %n, %n : index
  %a = memref.alloc(%n_times_n) : memref<?xi64>
  // x = ints(n)
  %x = memref.alloc(%n) : memref<?xi64>
  // y = ints(n)
  %y = memref.alloc(%n) : memref<?xi64>
  // fill(a, n * n, seed, 10)
  %n_times_n.1 = arith.muli %n, %n : index
  func.call @fill(%a, %n_times_n.1, %seed, %c10_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // fill(x, n, seed + 1, 10)
  %seed_plus_1 = arith.addi %seed, %c1_i64 : i64
  func.call @fill(%x, %n, %seed_plus_1, %c10_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // fill(y, n, seed + 2, 10)
  %seed_plus_2 = arith.addi %seed, %c2_i64 : i64
  func.call @fill(%y, %n, %seed_plus_2, %c10_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // for i in range(n)
  cf.br ^for_i(%c0 : index)
^for_i(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^for_i_body, ^for_i_end
^for_i_body:
  // total = 0
  memref.store %c0_i64, %total.slot[] : memref<i64>
  // for j in range(n)
  cf.br ^for_j(%c0 : index)
^for_j(%j: index):
  %more.1 = arith.cmpi slt, %j, %n : index
  cf.cond_br %more.1, ^for_j_body, ^for_j_end
^for_j_body:
  // total += a[i * n + j] * x[j]
  %total.1 = memref.load %total.slot[] : memref<i64>
  %i_times_n = arith.muli %i, %n : index
  %sum = arith.addi %i_times_n, %j : index
  %a_elem = memref.load %a[%sum] : memref<?xi64>
  %x_j = memref.load %x[%j] : memref<?xi64>
  %product = arith.muli %a_elem, %x_j : i64
  %sum.1 = arith.addi %total.1, %product : i64
  memref.store %sum.1, %total.slot[] : memref<i64>
  %next_j = arith.addi %j, %c1 : index
  cf.br ^for_j(%next_j : index)
^for_j_end:
  // y[i] = alpha * total + beta * y[i]
  %total.2 = memref.load %total.slot[] : memref<i64>
  %alpha_times_total = arith.muli %alpha, %total.2 : i64
  %y_i = memref.load %y[%i] : memref<?xi64>
  %product.1 = arith.muli %beta, %y_i : i64
  %sum.2 = arith.addi %alpha_times_total, %product.1 : i64
  memref.store %sum.2, %y[%i] : memref<?xi64>
  %next_i = arith.addi %i, %c1 : index
  cf.br ^for_i(%next_i : index)
^for_i_end:
  // return checksum(y, n)
  %checksum = func.call @checksum(%y, %n) : (memref<?xi64>, index) -> i64
  memref.dealloc %a : memref<?xi64>
  memref.dealloc %x : memref<?xi64>
  memref.dealloc %y : memref<?xi64>
  return %checksum : i64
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

// One number that depends on every element, and on their order.
func.func private @checksum(%a: memref<?xi64>, %n: index) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %hash.slot = memref.alloca() : memref<i64>
  // hash = 0
  memref.store %c0_i64, %hash.slot[] : memref<i64>
  // for i in range(n)
  cf.br ^for_i(%c0 : index)
^for_i(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^for_i_body, ^for_i_end
^for_i_body:
  // hash = mix(hash, a[i])
  %hash.1 = memref.load %hash.slot[] : memref<i64>
  %a_i = memref.load %a[%i] : memref<?xi64>
  %mix = func.call @mix(%hash.1, %a_i) : (i64, i64) -> i64
  memref.store %mix, %hash.slot[] : memref<i64>
  %next_i = arith.addi %i, %c1 : index
  cf.br ^for_i(%next_i : index)
^for_i_end:
  // return hash
  %hash.2 = memref.load %hash.slot[] : memref<i64>
  return %hash.2 : i64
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

// Fold one more number into a checksum.
func.func private @mix(%hash: i64, %x: i64) -> i64 {
  %c3_i64 = arith.constant 3 : i64
  %c31_i64 = arith.constant 31 : i64
  %c1000_i64 = arith.constant 1000 : i64
  // return (hash * 31 + x) % (1000 * 1000 + 3)
  %hash_times_31 = arith.muli %hash, %c31_i64 : i64
  %sum = arith.addi %hash_times_31, %x : i64
  %product = arith.muli %c1000_i64, %c1000_i64 : i64
  %sum.1 = arith.addi %product, %c3_i64 : i64
  %rest = arith.remsi %sum, %sum.1 : i64
  return %rest : i64
}
