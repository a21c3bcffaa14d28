// Merge sort from the bottom up: merge runs of 1, then 2, then 4 elements. Returns a checksum of
// the n sorted numbers.
//
// topic: sorting
// arguments: 40, 17
// expected: 167100
// further: 1..14, 0..999
// executed: 11237
// size: 137

func.func @main(%n: index, %seed: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %width.slot = memref.alloca() : memref<index>
  %i.slot = memref.alloca() : memref<index>
  %j.slot = memref.alloca() : memref<index>
  // a = ints(n)
  %a = memref.alloc(%n) : memref<?xi64>
  // merged = ints(n)
  %merged = memref.alloc(%n) : memref<?xi64>
  // fill(a, n, seed, 100)
  func.call @fill(%a, %n, %seed, %c100_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // width = 1
  memref.store %c1, %width.slot[] : memref<index>
  // while width < n
  cf.br ^while
^while:
  %width.1 = memref.load %width.slot[] : memref<index>
  %less = arith.cmpi slt, %width.1, %n : index
  cf.cond_br %less, ^while_body, ^while_end
^while_body:
  // for lo in range(0, n, 2 * width)
  cf.br ^for_lo(%c0 : index)
^for_lo(%lo: index):
  %more = arith.cmpi slt, %lo, %n : index
  cf.cond_br %more, ^for_lo_body, ^for_lo_end
^for_lo_body:
  // i = lo
  memref.store %lo, %i.slot[] : memref<index>
  // j = min(lo + width, n)
  %width.2 = memref.load %width.slot[] : memref<index>
  %lo_plus_width = arith.addi %lo, %width.2 : index
  %lesser = arith.minsi %lo_plus_width, %n : index
  memref.store %lesser, %j.slot[] : memref<index>
  // for k in range(lo, min(lo + 2 * width, n))
  cf.br ^for_k(%lo : index)
^for_k(%k: index):
  %width.3 = memref.load %width.slot[] : memref<index>
  %product = arith.muli %c2, %width.3 : index
  %sum = arith.addi %lo, %product : index
  %lesser.1 = arith.minsi %sum, %n : index
  %more.1 = arith.cmpi slt, %k, %lesser.1 : index
  cf.cond_br %more.1, ^for_k_body, ^for_k_end
^for_k_body:
  // if j >= min(lo + 2 * width, n) or (i < min(lo + width, n) and a[i] <= a[j])
  %j.1 = memref.load %j.slot[] : memref<index>
  %width.4 = memref.load %width.slot[] : memref<index>
  %product.1 = arith.muli %c2, %width.4 : index
  %sum.1 = arith.addi %lo, %product.1 : index
  %lesser.2 = arith.minsi %sum.1, %n : index
  %at_least = arith.cmpi sge, %j.1, %lesser.2 : index
  cf.cond_br %at_least, ^then, ^or
^or:
  %i.1 = memref.load %i.slot[] : memref<index>
  %width.5 = memref.load %width.slot[] : memref<index>
  %lo_plus_width.1 = arith.addi %lo, %width.5 : index
  %lesser.3 = arith.minsi %lo_plus_width.1, %n : index
  %less.1 = arith.cmpi slt, %i.1, %lesser.3 : index
  cf.cond_br %less.1, ^and, ^else
^and:
  %i.2 = memref.load %i.slot[] : memref<index>
  %a_i = memref.load %a[%i.2] : memref<?xi64>
  %j.2 = memref.load %j.slot[] : memref<index>
  %a_j = memref.load %a[%j.2] : memref<?xi64>
  %at_most = arith.cmpi sle, %a_i, %a_j : i64
  cf.cond_br %at_most, ^then, ^else
^then:
  // merged[k] = a[i]
  %i.3 = memref.load %i.slot[] : memref<index>
  %a_i.1 = memref.load %a[%i.3] : memref<?xi64>
  memref.store %a_i.1, %merged[%k] : memref<?xi64>
  // i += 1
  %i.4 = memref.load %i.slot[] : memref<index>
  %i_plus_1 = arith.addi %i.4, %c1 : index
  memref.store %i_plus_1, %i.slot[] : memref<index>
  cf.br ^join
^else:
  // merged[k] = a[j]
  %j.3 = memref.load %j.slot[] : memref<index>
  %a_j.1 = memref.load %a[%j.3] : memref<?xi64>
  memref.store %a_j.1, %merged[%k] : memref<?xi64>
  // j += 1
  %j.4 = memref.load %j.slot[] : memref<index>
  %j_plus_1 = arith.addi %j.4, %c1 : index
  memref.store %j_plus_1, %j.slot[] : memref<index>
  cf.br ^join
^join:
  %next_k = arith.addi %k, %c1 : index
  cf.br ^for_k(%next_k : index)
^for_k_end:
  %width.6 = memref.load %width.slot[] : memref<index>
  %product.2 = arith.muli %c2, %width.6 : index
  %next_lo = arith.addi %lo, %product.2 : index
  cf.br ^for_lo(%next_lo : index)
^for_lo_end:
  // for k in range(n)
  cf.br ^for_k2(%c0 : index)
^for_k2(%k.1: index):
  %more.2 = arith.cmpi slt, %k.1, %n : index
  cf.cond_br %more.2, ^for_k2_body, ^for_k2_end
^for_k2_body:
  // a[k] = merged[k]
  %merged_k = memref.load %merged[%k.1] : memref<?xi64>
  memref.store %merged_k, %a[%k.1] : memref<?xi64>
  %next_k.1 = arith.addi %k.1, %c1 : index
  cf.br ^for_k2(%next_k.1 : index)
^for_k2_end:
  // width = 2 * width
  %width.7 = memref.load %width.slot[] : memref<index>
  %product.3 = arith.muli %c2, %width.7 : index
  memref.store %product.3, %width.slot[] : memref<index>
  cf.br ^while
^while_end:
  // return checksum(a, n)
  %checksum = func.call @checksum(%a, %n) : (memref<?xi64>, index) -> i64
  memref.dealloc %a : memref<?xi64>
  memref.dealloc %merged : memref<?xi64>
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
