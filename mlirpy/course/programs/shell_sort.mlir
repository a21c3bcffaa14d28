// Shell sort: insertion sort over elements a gap apart, with the gap halved each round. Returns a
// checksum of the n sorted numbers.
//
// topic: sorting
// arguments: 40, 5
// expected: 867672
// further: 1..14, 0..999
// executed: 6244
// size: 100

func.func @main(%n: index, %seed: i64) -> i64 {
  %false = arith.constant false
  %c100_i64 = arith.constant 100 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %gap.slot = memref.alloca() : memref<index>
  %j.slot = memref.alloca() : memref<index>
  // a = ints(n)
  %a = memref.alloc(%n) : memref<?xi64>
  // fill(a, n, seed, 100)
  func.call @fill(%a, %n, %seed, %c100_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // gap = n // 2
  %n_over_2 = arith.divsi %n, %c2 : index
  memref.store %n_over_2, %gap.slot[] : memref<index>
  // while gap > 0
  scf.while : () -> () {
    %gap.1 = memref.load %gap.slot[] : memref<index>
    %greater = arith.cmpi sgt, %gap.1, %c0 : index
    scf.condition(%greater)
  } do {
    // for i in range(gap, n)
    %gap.2 = memref.load %gap.slot[] : memref<index>
    scf.for %i = %gap.2 to %n step %c1 {
      // key = a[i]
      %key = memref.load %a[%i] : memref<?xi64>
      // j = i
      memref.store %i, %j.slot[] : memref<index>
      // while j >= gap and a[j - gap] > key
      scf.while : () -> () {
        %j.1 = memref.load %j.slot[] : memref<index>
        %gap.3 = memref.load %gap.slot[] : memref<index>
        %at_least = arith.cmpi sge, %j.1, %gap.3 : index
        %both = scf.if %at_least -> (i1) {
          %j.2 = memref.load %j.slot[] : memref<index>
          %gap.4 = memref.load %gap.slot[] : memref<index>
          %j_minus_gap = arith.subi %j.2, %gap.4 : index
          %a_elem = memref.load %a[%j_minus_gap] : memref<?xi64>
          %greater.1 = arith.cmpi sgt, %a_elem, %key : i64
          scf.yield %greater.1 : i1
        } else {
          scf.yield %false : i1
        }
        scf.condition(%both)
      } do {
        // a[j] = a[j - gap]
        %j.3 = memref.load %j.slot[] : memref<index>
        %gap.5 = memref.load %gap.slot[] : memref<index>
        %j_minus_gap.1 = arith.subi %j.3, %gap.5 : index
        %a_elem.1 = memref.load %a[%j_minus_gap.1] : memref<?xi64>
        %j.4 = memref.load %j.slot[] : memref<index>
        memref.store %a_elem.1, %a[%j.4] : memref<?xi64>
        // j = j - gap
        %j.5 = memref.load %j.slot[] : memref<index>
        %gap.6 = memref.load %gap.slot[] : memref<index>
        %j_minus_gap.2 = arith.subi %j.5, %gap.6 : index
        memref.store %j_minus_gap.2, %j.slot[] : memref<index>
        scf.yield
      }
      // a[j] = key
      %j.6 = memref.load %j.slot[] : memref<index>
      memref.store %key, %a[%j.6] : memref<?xi64>
    }
    // gap = gap // 2
    %gap.7 = memref.load %gap.slot[] : memref<index>
    %gap_over_2 = arith.divsi %gap.7, %c2 : index
    memref.store %gap_over_2, %gap.slot[] : memref<index>
    scf.yield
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
