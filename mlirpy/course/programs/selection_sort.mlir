// Selection sort: find the smallest of the rest, and swap it into place. Returns a checksum of the
// n sorted numbers.
//
// topic: sorting
// arguments: 28, 3
// expected: 708812
// further: 1..12, 0..999
// executed: 6144
// size: 97

func.func @main(%n: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c100_i64 = arith.constant 100 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %comparisons.slot = memref.alloca() : memref<i64>
  %smallest.slot = memref.alloca() : memref<index>
  // a = ints(n)
  %a = memref.alloc(%n) : memref<?xi64>
  // fill(a, n, seed, 100)
  func.call @fill(%a, %n, %seed, %c100_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // comparisons = 0
  memref.store %c0_i64, %comparisons.slot[] : memref<i64>
  // for i in range(n - 1)
  cf.br ^for_i(%c0 : index)
^for_i(%i: index):
  %n_minus_1 = arith.subi %n, %c1 : index
  %more = arith.cmpi slt, %i, %n_minus_1 : index
  cf.cond_br %more, ^for_i_body, ^for_i_end
^for_i_body:
  // smallest = i
  memref.store %i, %smallest.slot[] : memref<index>
  // for j in range(i + 1, n)
  %i_plus_1 = arith.addi %i, %c1 : index
  cf.br ^for_j(%i_plus_1 : index)
^for_j(%j: index):
  %more.1 = arith.cmpi slt, %j, %n : index
  cf.cond_br %more.1, ^for_j_body, ^for_j_end
^for_j_body:
  // comparisons += 1
  %comparisons.1 = memref.load %comparisons.slot[] : memref<i64>
  %comparisons_plus_1 = arith.addi %comparisons.1, %c1_i64 : i64
  memref.store %comparisons_plus_1, %comparisons.slot[] : memref<i64>
  // if a[j] < a[smallest]
  %a_j = memref.load %a[%j] : memref<?xi64>
  %smallest.1 = memref.load %smallest.slot[] : memref<index>
  %a_smallest = memref.load %a[%smallest.1] : memref<?xi64>
  %less = arith.cmpi slt, %a_j, %a_smallest : i64
  cf.cond_br %less, ^then, ^join
^then:
  // smallest = j
  memref.store %j, %smallest.slot[] : memref<index>
  cf.br ^join
^join:
  %next_j = arith.addi %j, %c1 : index
  cf.br ^for_j(%next_j : index)
^for_j_end:
  // swap(a, i, smallest)
  %smallest.2 = memref.load %smallest.slot[] : memref<index>
  func.call @swap(%a, %i, %smallest.2) : (memref<?xi64>, index, index) -> ()
  %next_i = arith.addi %i, %c1 : index
  cf.br ^for_i(%next_i : index)
^for_i_end:
  // return checksum(a, n)
  %checksum = func.call @checksum(%a, %n) : (memref<?xi64>, index) -> i64
  memref.dealloc %a : memref<?xi64>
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

func.func private @swap(%a: memref<?xi64>, %i: index, %j: index) {
  // old = a[i]
  %old = memref.load %a[%i] : memref<?xi64>
  // a[i] = a[j]
  %a_j = memref.load %a[%j] : memref<?xi64>
  memref.store %a_j, %a[%i] : memref<?xi64>
  // a[j] = old
  memref.store %old, %a[%j] : memref<?xi64>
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
