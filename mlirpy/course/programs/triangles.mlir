// The number of triangles in a graph on n nodes. For i < j, g[i, j] is 1 if an edge joins them.
//
// topic: graphs
// arguments: 14, 12
// expected: 41
// further: 1..8, 0..999
// executed: 9240
// size: 56

func.func @main(%n: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c2_i64 = arith.constant 2 : i64
  %total.slot = memref.alloca() : memref<i64>
  %paths.slot = memref.alloca() : memref<i64>
  // g = ints(n, n)
  %g = memref.alloc(%n, %n) : memref<?x?xi64>
  // fill_grid(g, n, seed, 2)
  func.call @fill_grid(%g, %n, %seed, %c2_i64) : (memref<?x?xi64>, index, i64, i64) -> ()
  // total = 0
  memref.store %c0_i64, %total.slot[] : memref<i64>
  // paths = 0
  memref.store %c0_i64, %paths.slot[] : memref<i64>
  // for i in range(n)
  affine.for %i = 0 to %n {
    // for j in range(i + 1, n)
    affine.for %j = affine_map<(i) -> (i + 1)>(%i) to %n {
      // for k in range(j + 1, n)
      affine.for %k = affine_map<(j) -> (j + 1)>(%j) to %n {
        // paths += g[i, j] * g[j, k]
        %paths.1 = memref.load %paths.slot[] : memref<i64>
        %g_i_j = affine.load %g[%i, %j] : memref<?x?xi64>
        %g_j_k = affine.load %g[%j, %k] : memref<?x?xi64>
        %product = arith.muli %g_i_j, %g_j_k : i64
        %sum = arith.addi %paths.1, %product : i64
        memref.store %sum, %paths.slot[] : memref<i64>
        // total += g[i, j] * g[j, k] * g[i, k]
        %total.1 = memref.load %total.slot[] : memref<i64>
        %g_i_j.1 = affine.load %g[%i, %j] : memref<?x?xi64>
        %g_j_k.1 = affine.load %g[%j, %k] : memref<?x?xi64>
        %product.1 = arith.muli %g_i_j.1, %g_j_k.1 : i64
        %g_i_k = affine.load %g[%i, %k] : memref<?x?xi64>
        %product.2 = arith.muli %product.1, %g_i_k : i64
        %sum.1 = arith.addi %total.1, %product.2 : i64
        memref.store %sum.1, %total.slot[] : memref<i64>
      }
    }
  }
  // return total
  %total.2 = memref.load %total.slot[] : memref<i64>
  memref.dealloc %g : memref<?x?xi64>
  return %total.2 : i64
}

// Make up n by n numbers below the limit.
func.func private @fill_grid(%g: memref<?x?xi64>, %n: index, %seed: i64, %limit: i64) {
  // for i in range(n)
  affine.for %i = 0 to %n {
    // for j in range(n)
    affine.for %j = 0 to %n {
      // g[i, j] = noise(seed, i * n + j) % limit
      %i_times_n = arith.muli %i, %n : index
      %sum = arith.addi %i_times_n, %j : index
      %noise = func.call @noise(%seed, %sum) : (i64, index) -> i64
      %rest = arith.remsi %noise, %limit : i64
      affine.store %rest, %g[%i, %j] : memref<?x?xi64>
    }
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
