// The length of the longest strictly increasing subsequence of n numbers.
//
// topic: dynamic programming
// arguments: 32, 16
// expected: 8
// further: 1..12, 0..999
// executed: 5663
// size: 70

func.func @main(%n: index, %seed: i64) -> i64 {
  %false = arith.constant false
  %cm1_i64 = arith.constant -1 : i64
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c100_i64 = arith.constant 100 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %longest.slot = memref.alloca() : memref<i64>
  %best.slot = memref.alloca() : memref<i64>
  %predecessor.slot = memref.alloca() : memref<i64>
  // a = ints(n)
  %a = memref.alloc(%n) : memref<?xi64>
  // ending_at = ints(n)
  %ending_at = memref.alloc(%n) : memref<?xi64>
  // fill(a, n, seed, 100)
  func.call @fill(%a, %n, %seed, %c100_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // longest = 0
  memref.store %c0_i64, %longest.slot[] : memref<i64>
  // for i in range(n)
  scf.for %i = %c0 to %n step %c1 {
    // best = 1
    memref.store %c1_i64, %best.slot[] : memref<i64>
    // predecessor = -1
    memref.store %cm1_i64, %predecessor.slot[] : memref<i64>
    // for j in range(i)
    scf.for %j = %c0 to %i step %c1 {
      // if a[j] < a[i] and ending_at[j] + 1 > best
      %a_j = memref.load %a[%j] : memref<?xi64>
      %a_i = memref.load %a[%i] : memref<?xi64>
      %less = arith.cmpi slt, %a_j, %a_i : i64
      %both = scf.if %less -> (i1) {
        %ending_at_j = memref.load %ending_at[%j] : memref<?xi64>
        %sum = arith.addi %ending_at_j, %c1_i64 : i64
        %best.1 = memref.load %best.slot[] : memref<i64>
        %greater = arith.cmpi sgt, %sum, %best.1 : i64
        scf.yield %greater : i1
      } else {
        scf.yield %false : i1
      }
      scf.if %both {
        // best = ending_at[j] + 1
        %ending_at_j.1 = memref.load %ending_at[%j] : memref<?xi64>
        %sum.1 = arith.addi %ending_at_j.1, %c1_i64 : i64
        memref.store %sum.1, %best.slot[] : memref<i64>
        // predecessor = j
        %j_i64 = arith.index_cast %j : index to i64
        memref.store %j_i64, %predecessor.slot[] : memref<i64>
      }
    }
    // ending_at[i] = best
    %best.2 = memref.load %best.slot[] : memref<i64>
    memref.store %best.2, %ending_at[%i] : memref<?xi64>
    // longest = max(longest, best)
    %longest.1 = memref.load %longest.slot[] : memref<i64>
    %best.3 = memref.load %best.slot[] : memref<i64>
    %larger = arith.maxsi %longest.1, %best.3 : i64
    memref.store %larger, %longest.slot[] : memref<i64>
  }
  // return longest
  %longest.2 = memref.load %longest.slot[] : memref<i64>
  memref.dealloc %a : memref<?xi64>
  memref.dealloc %ending_at : memref<?xi64>
  return %longest.2 : i64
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
