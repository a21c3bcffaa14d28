// The length of the longest common subsequence of two strings of n letters each.
//
// topic: dynamic programming
// arguments: 20, 40
// expected: 11
// further: 1..8, 0..999
// executed: 4974
// size: 64

func.func @main(%n: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c4_i64 = arith.constant 4 : i64
  %c1 = arith.constant 1 : index
  %matches.slot = memref.alloca() : memref<i64>
  // a = ints(n)
  %a = memref.alloc(%n) : memref<?xi64>
  // b = ints(n)
  %b = memref.alloc(%n) : memref<?xi64>
  // best = ints(n + 1, n + 1)
  %n_plus_1 = arith.addi %n, %c1 : index
  %n_plus_1.1 = arith.addi %n, %c1 : index
  %best = memref.alloc(%n_plus_1, %n_plus_1.1) : memref<?x?xi64>
  // fill(a, n, seed, 4)
  func.call @fill(%a, %n, %seed, %c4_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // fill(b, n, seed + 1, 4)
  %seed_plus_1 = arith.addi %seed, %c1_i64 : i64
  func.call @fill(%b, %n, %seed_plus_1, %c4_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // for i in range(n + 1)
  affine.for %i = 0 to affine_map<()[n] -> (n + 1)>()[%n] {
    // best[i, 0] = 0
    affine.store %c0_i64, %best[%i, 0] : memref<?x?xi64>
    // best[0, i] = 0
    affine.store %c0_i64, %best[0, %i] : memref<?x?xi64>
  }
  // matches = 0
  memref.store %c0_i64, %matches.slot[] : memref<i64>
  // for i in range(n)
  affine.for %i.1 = 0 to %n {
    // for j in range(n)
    affine.for %j = 0 to %n {
      // if a[i] == b[j]
      %a_i = affine.load %a[%i.1] : memref<?xi64>
      %b_j = affine.load %b[%j] : memref<?xi64>
      %equal = arith.cmpi eq, %a_i, %b_j : i64
      scf.if %equal {
        // best[i + 1, j + 1] = best[i, j] + 1
        %best_i_j = affine.load %best[%i.1, %j] : memref<?x?xi64>
        %sum = arith.addi %best_i_j, %c1_i64 : i64
        affine.store %sum, %best[%i.1 + 1, %j + 1] : memref<?x?xi64>
        // matches += 1
        %matches.1 = memref.load %matches.slot[] : memref<i64>
        %matches_plus_1 = arith.addi %matches.1, %c1_i64 : i64
        memref.store %matches_plus_1, %matches.slot[] : memref<i64>
      } else {
        // best[i + 1, j + 1] = max(best[i, j + 1], best[i + 1, j])
        %best_elem = affine.load %best[%i.1, %j + 1] : memref<?x?xi64>
        %best_elem.1 = affine.load %best[%i.1 + 1, %j] : memref<?x?xi64>
        %larger = arith.maxsi %best_elem, %best_elem.1 : i64
        affine.store %larger, %best[%i.1 + 1, %j + 1] : memref<?x?xi64>
      }
    }
  }
  // return best[n, n]
  %best_n_n = memref.load %best[%n, %n] : memref<?x?xi64>
  memref.dealloc %a : memref<?xi64>
  memref.dealloc %b : memref<?xi64>
  memref.dealloc %best : memref<?x?xi64>
  return %best_n_n : i64
}

// Make up n numbers below the limit.
func.func private @fill(%a: memref<?xi64>, %n: index, %seed: i64, %limit: i64) {
  // for i in range(n)
  affine.for %i = 0 to %n {
    // a[i] = noise(seed, i) % limit
    %noise = func.call @noise(%seed, %i) : (i64, index) -> i64
    %rest = arith.remsi %noise, %limit : i64
    affine.store %rest, %a[%i] : memref<?xi64>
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
