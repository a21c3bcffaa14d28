// Counting sort of numbers below 16: count each, then write them out in order. Returns a checksum
// of the n sorted numbers.
//
// topic: sorting
// arguments: 80, 23
// expected: 506438
// further: 1..20, 0..999
// executed: 4053
// size: 98

func.func @main(%n: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %largest.slot = memref.alloca() : memref<i64>
  %at.slot = memref.alloca() : memref<index>
  // size = 1 << 4
  %size = arith.shli %c1, %c4 : index
  // a = ints(n)
  %a = memref.alloc(%n) : memref<?xi64>
  // counts = ints(size)
  %counts = memref.alloc(%size) : memref<?xi64>
  // fill(a, n, seed, size)
  %size_i64 = arith.index_cast %size : index to i64
  func.call @fill(%a, %n, %seed, %size_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // clear(counts, size, 0)
  func.call @clear(%counts, %size, %c0_i64) : (memref<?xi64>, index, i64) -> ()
  // largest = 0
  memref.store %c0_i64, %largest.slot[] : memref<i64>
  // for i in range(n)
  scf.for %i = %c0 to %n step %c1 {
    // counts[a[i]] += 1
    %a_i = memref.load %a[%i] : memref<?xi64>
    %a_i_index = arith.index_cast %a_i : i64 to index
    %counts_elem = memref.load %counts[%a_i_index] : memref<?xi64>
    %sum = arith.addi %counts_elem, %c1_i64 : i64
    %a_i.1 = memref.load %a[%i] : memref<?xi64>
    %a_i_index.1 = arith.index_cast %a_i.1 : i64 to index
    memref.store %sum, %counts[%a_i_index.1] : memref<?xi64>
    // largest = max(largest, a[i])
    %largest.1 = memref.load %largest.slot[] : memref<i64>
    %a_i.2 = memref.load %a[%i] : memref<?xi64>
    %larger = arith.maxsi %largest.1, %a_i.2 : i64
    memref.store %larger, %largest.slot[] : memref<i64>
  }
  // at = 0
  memref.store %c0, %at.slot[] : memref<index>
  // for v in range(size)
  scf.for %v = %c0 to %size step %c1 {
    // for k in range(counts[v])
    %counts_v = memref.load %counts[%v] : memref<?xi64>
    %counts_v_index = arith.index_cast %counts_v : i64 to index
    scf.for %k = %c0 to %counts_v_index step %c1 {
      // a[at] = v
      %v_i64 = arith.index_cast %v : index to i64
      %at.1 = memref.load %at.slot[] : memref<index>
      memref.store %v_i64, %a[%at.1] : memref<?xi64>
      // at += 1
      %at.2 = memref.load %at.slot[] : memref<index>
      %at_plus_1 = arith.addi %at.2, %c1 : index
      memref.store %at_plus_1, %at.slot[] : memref<index>
    }
  }
  // return checksum(a, n)
  %checksum = func.call @checksum(%a, %n) : (memref<?xi64>, index) -> i64
  memref.dealloc %a : memref<?xi64>
  memref.dealloc %counts : memref<?xi64>
  return %checksum : i64
}

// Make up n numbers below the limit.
func.func private @fill(%a: memref<?xi64>, %n: index, %seed: i64, %limit: i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // for i in range(n)
  scf.for %i = %c0 to %n step %c1 {
    // a[i] = noise(seed, i) % limit
    %noise = func.call @noise(%seed, %i) : (i64, index) -> i64
    %rest = arith.remsi %noise, %limit : i64
    memref.store %rest, %a[%i] : memref<?xi64>
  }
  return
}

func.func private @clear(%a: memref<?xi64>, %n: index, %value: i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // for i in range(n)
  scf.for %i = %c0 to %n step %c1 {
    // a[i] = value
    memref.store %value, %a[%i] : memref<?xi64>
  }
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
  scf.for %i = %c0 to %n step %c1 {
    // hash = mix(hash, a[i])
    %hash.1 = memref.load %hash.slot[] : memref<i64>
    %a_i = memref.load %a[%i] : memref<?xi64>
    %mix = func.call @mix(%hash.1, %a_i) : (i64, i64) -> i64
    memref.store %mix, %hash.slot[] : memref<i64>
  }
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
