// Bubble sort: swap neighbours that are out of order, until the largest have risen to the end.
// Returns a checksum of the n sorted numbers.
//
// topic: sorting
// arguments: 24, 7
// expected: 500309
// further: 1..12, 0..999
// executed: 4001
// size: 83

func.func @main(%n: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c100_i64 = arith.constant 100 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %swaps.slot = memref.alloca() : memref<i64>
  // a = ints(n)
  %a = memref.alloc(%n) : memref<?xi64>
  // fill(a, n, seed, 100)
  func.call @fill(%a, %n, %seed, %c100_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // swaps = 0
  memref.store %c0_i64, %swaps.slot[] : memref<i64>
  // for i in range(n - 1)
  %n_minus_1 = arith.subi %n, %c1 : index
  scf.for %i = %c0 to %n_minus_1 step %c1 {
    // for j in range(n - 1 - i)
    %n_minus_1.1 = arith.subi %n, %c1 : index
    %diff = arith.subi %n_minus_1.1, %i : index
    scf.for %j = %c0 to %diff step %c1 {
      // if a[j] > a[j + 1]
      %a_j = memref.load %a[%j] : memref<?xi64>
      %j_plus_1 = arith.addi %j, %c1 : index
      %a_elem = memref.load %a[%j_plus_1] : memref<?xi64>
      %greater = arith.cmpi sgt, %a_j, %a_elem : i64
      scf.if %greater {
        // swap(a, j, j + 1)
        %j_plus_1.1 = arith.addi %j, %c1 : index
        func.call @swap(%a, %j, %j_plus_1.1) : (memref<?xi64>, index, index) -> ()
        // swaps += 1
        %swaps.1 = memref.load %swaps.slot[] : memref<i64>
        %swaps_plus_1 = arith.addi %swaps.1, %c1_i64 : i64
        memref.store %swaps_plus_1, %swaps.slot[] : memref<i64>
      }
    }
  }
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
  scf.for %i = %c0 to %n step %c1 {
    // a[i] = noise(seed, i) % limit
    %noise = func.call @noise(%seed, %i) : (i64, index) -> i64
    %rest = arith.remsi %noise, %limit : i64
    memref.store %rest, %a[%i] : memref<?xi64>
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
