// Heap sort: build a heap with the largest on top, then move the top to the end again and again.
// Returns a checksum of the n sorted numbers.
//
// topic: sorting
// arguments: 36, 19
// expected: 927846
// further: 1..14, 0..999
// executed: 7657
// size: 132

func.func @main(%n: index, %seed: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  // a = ints(n)
  %a = memref.alloc(%n) : memref<?xi64>
  // fill(a, n, seed, 100)
  func.call @fill(%a, %n, %seed, %c100_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // for i in range(n // 2)
  cf.br ^for_i(%c0 : index)
^for_i(%i: index):
  %n_over_2 = arith.divsi %n, %c2 : index
  %more = arith.cmpi slt, %i, %n_over_2 : index
  cf.cond_br %more, ^for_i_body, ^for_i_end
^for_i_body:
  // sift_down(a, n // 2 - 1 - i, n)
  %n_over_2.1 = arith.divsi %n, %c2 : index
  %diff = arith.subi %n_over_2.1, %c1 : index
  %diff.1 = arith.subi %diff, %i : index
  func.call @sift_down(%a, %diff.1, %n) : (memref<?xi64>, index, index) -> ()
  %next_i = arith.addi %i, %c1 : index
  cf.br ^for_i(%next_i : index)
^for_i_end:
  // for i in range(1, n)
  cf.br ^for_i2(%c1 : index)
^for_i2(%i.1: index):
  %more.1 = arith.cmpi slt, %i.1, %n : index
  cf.cond_br %more.1, ^for_i2_body, ^for_i2_end
^for_i2_body:
  // swap(a, 0, n - i)
  %n_minus_i = arith.subi %n, %i.1 : index
  func.call @swap(%a, %c0, %n_minus_i) : (memref<?xi64>, index, index) -> ()
  // sift_down(a, 0, n - i)
  %n_minus_i.1 = arith.subi %n, %i.1 : index
  func.call @sift_down(%a, %c0, %n_minus_i.1) : (memref<?xi64>, index, index) -> ()
  %next_i.1 = arith.addi %i.1, %c1 : index
  cf.br ^for_i2(%next_i.1 : index)
^for_i2_end:
  // return checksum(a, n)
  %checksum = func.call @checksum(%a, %n) : (memref<?xi64>, index) -> i64
  memref.dealloc %a : memref<?xi64>
  return %checksum : i64
}

// Let a[root] sink until neither of its children is larger.
func.func private @sift_down(%a: memref<?xi64>, %root: index, %size: index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %root.slot = memref.alloca() : memref<index>
  %child.slot = memref.alloca() : memref<index>
  memref.store %root, %root.slot[] : memref<index>
  // while 2 * root + 1 < size
  cf.br ^while
^while:
  %root.1 = memref.load %root.slot[] : memref<index>
  %product = arith.muli %c2, %root.1 : index
  %sum = arith.addi %product, %c1 : index
  %less = arith.cmpi slt, %sum, %size : index
  cf.cond_br %less, ^while_body, ^while_end
^while_body:
  // child = 2 * root + 1
  %root.2 = memref.load %root.slot[] : memref<index>
  %product.1 = arith.muli %c2, %root.2 : index
  %sum.1 = arith.addi %product.1, %c1 : index
  memref.store %sum.1, %child.slot[] : memref<index>
  // if child + 1 < size and a[child] < a[child + 1]
  %child.1 = memref.load %child.slot[] : memref<index>
  %child_plus_1 = arith.addi %child.1, %c1 : index
  %less.1 = arith.cmpi slt, %child_plus_1, %size : index
  cf.cond_br %less.1, ^and, ^join
^and:
  %child.2 = memref.load %child.slot[] : memref<index>
  %a_child = memref.load %a[%child.2] : memref<?xi64>
  %child.3 = memref.load %child.slot[] : memref<index>
  %child_plus_1.1 = arith.addi %child.3, %c1 : index
  %a_elem = memref.load %a[%child_plus_1.1] : memref<?xi64>
  %less.2 = arith.cmpi slt, %a_child, %a_elem : i64
  cf.cond_br %less.2, ^then, ^join
^then:
  // child = child + 1
  %child.4 = memref.load %child.slot[] : memref<index>
  %child_plus_1.2 = arith.addi %child.4, %c1 : index
  memref.store %child_plus_1.2, %child.slot[] : memref<index>
  cf.br ^join
^join:
  // if a[root] >= a[child]
  %root.3 = memref.load %root.slot[] : memref<index>
  %a_root = memref.load %a[%root.3] : memref<?xi64>
  %child.5 = memref.load %child.slot[] : memref<index>
  %a_child.1 = memref.load %a[%child.5] : memref<?xi64>
  %at_least = arith.cmpi sge, %a_root, %a_child.1 : i64
  cf.cond_br %at_least, ^then2, ^join2
^then2:
  // break
  cf.br ^while_end
^join2:
  // swap(a, root, child)
  %root.4 = memref.load %root.slot[] : memref<index>
  %child.6 = memref.load %child.slot[] : memref<index>
  func.call @swap(%a, %root.4, %child.6) : (memref<?xi64>, index, index) -> ()
  // root = child
  %child.7 = memref.load %child.slot[] : memref<index>
  memref.store %child.7, %root.slot[] : memref<index>
  cf.br ^while
^while_end:
  return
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
