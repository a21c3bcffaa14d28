// The fewest multiplications needed for a product of n matrices, of which the i-th is side[i] by
// side[i + 1].
//
// topic: dynamic programming
// arguments: 12, 18
// expected: 5028
// further: 1..6, 0..999
// executed: 5973
// size: 69

func.func @main(%n: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c20_i64 = arith.constant 20 : i64
  %c40_i64 = arith.constant 40 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %best.slot = memref.alloca() : memref<i64>
  // side = ints(n + 1)
  %n_plus_1 = arith.addi %n, %c1 : index
  %side = memref.alloc(%n_plus_1) : memref<?xi64>
  // cost = ints(n, n)
  %cost = memref.alloc(%n, %n) : memref<?x?xi64>
  // for i in range(n + 1)
  %n_plus_1.1 = arith.addi %n, %c1 : index
  scf.for %i = %c0 to %n_plus_1.1 step %c1 {
    // side[i] = noise(seed, i) % 20 + 1
    %noise = func.call @noise(%seed, %i) : (i64, index) -> i64
    %rest = arith.remsi %noise, %c20_i64 : i64
    %sum = arith.addi %rest, %c1_i64 : i64
    memref.store %sum, %side[%i] : memref<?xi64>
  }
  // for i in range(n)
  scf.for %i.1 = %c0 to %n step %c1 {
    // cost[i, i] = 0
    memref.store %c0_i64, %cost[%i.1, %i.1] : memref<?x?xi64>
  }
  // for gap in range(1, n)
  scf.for %gap = %c1 to %n step %c1 {
    // for i in range(n - gap)
    %n_minus_gap = arith.subi %n, %gap : index
    scf.for %i.2 = %c0 to %n_minus_gap step %c1 {
      // best = 1 << 40
      %shifted = arith.shli %c1_i64, %c40_i64 : i64
      memref.store %shifted, %best.slot[] : memref<i64>
      // for k in range(i, i + gap)
      %i_plus_gap = arith.addi %i.2, %gap : index
      scf.for %k = %i.2 to %i_plus_gap step %c1 {
        // last = side[i] * side[i + gap + 1] * side[k + 1]
        %side_i = memref.load %side[%i.2] : memref<?xi64>
        %i_plus_gap.1 = arith.addi %i.2, %gap : index
        %sum.1 = arith.addi %i_plus_gap.1, %c1 : index
        %side_elem = memref.load %side[%sum.1] : memref<?xi64>
        %product = arith.muli %side_i, %side_elem : i64
        %k_plus_1 = arith.addi %k, %c1 : index
        %side_elem.1 = memref.load %side[%k_plus_1] : memref<?xi64>
        %last = arith.muli %product, %side_elem.1 : i64
        // best = min(best, cost[i, k] + cost[k + 1, i + gap] + last)
        %best.1 = memref.load %best.slot[] : memref<i64>
        %cost_i_k = memref.load %cost[%i.2, %k] : memref<?x?xi64>
        %k_plus_1.1 = arith.addi %k, %c1 : index
        %i_plus_gap.2 = arith.addi %i.2, %gap : index
        %cost_elem = memref.load %cost[%k_plus_1.1, %i_plus_gap.2] : memref<?x?xi64>
        %sum.2 = arith.addi %cost_i_k, %cost_elem : i64
        %sum.3 = arith.addi %sum.2, %last : i64
        %lesser = arith.minsi %best.1, %sum.3 : i64
        memref.store %lesser, %best.slot[] : memref<i64>
      }
      // cost[i, i + gap] = best
      %best.2 = memref.load %best.slot[] : memref<i64>
      %i_plus_gap.3 = arith.addi %i.2, %gap : index
      memref.store %best.2, %cost[%i.2, %i_plus_gap.3] : memref<?x?xi64>
    }
  }
  // return cost[0, n - 1]
  %n_minus_1 = arith.subi %n, %c1 : index
  %cost_elem.1 = memref.load %cost[%c0, %n_minus_1] : memref<?x?xi64>
  memref.dealloc %side : memref<?xi64>
  memref.dealloc %cost : memref<?x?xi64>
  return %cost_elem.1 : i64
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
