// The Floyd-Warshall algorithm: a checksum of the distances between all pairs of n nodes, with 1000
// where there is no path.
//
// topic: graphs
// arguments: 9, 6
// expected: 211100
// further: 1..5, 0..999
// executed: 11038
// size: 92

func.func @main(%n: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c10_i64 = arith.constant 10 : i64
  %c100_i64 = arith.constant 100 : i64
  // g = ints(n, n)
  %g = memref.alloc(%n, %n) : memref<?x?xi64>
  // make_graph(g, n, seed)
  func.call @make_graph(%g, %n, %seed) : (memref<?x?xi64>, index, i64) -> ()
  // for i in range(n)
  affine.for %i = 0 to %n {
    // for j in range(n)
    affine.for %j = 0 to %n {
      // g[i, j] = 10 * 100 if g[i, j] == 0 else g[i, j]
      %g_i_j = affine.load %g[%i, %j] : memref<?x?xi64>
      %equal = arith.cmpi eq, %g_i_j, %c0_i64 : i64
      %product = arith.muli %c10_i64, %c100_i64 : i64
      %g_i_j.1 = affine.load %g[%i, %j] : memref<?x?xi64>
      %chosen = arith.select %equal, %product, %g_i_j.1 : i64
      affine.store %chosen, %g[%i, %j] : memref<?x?xi64>
    }
    // g[i, i] = 0
    affine.store %c0_i64, %g[%i, %i] : memref<?x?xi64>
  }
  // for k in range(n)
  affine.for %k = 0 to %n {
    // for i in range(n)
    affine.for %i.1 = 0 to %n {
      // for j in range(n)
      affine.for %j.1 = 0 to %n {
        // g[i, j] = shorter(g[i, j], g[i, k] + g[k, j])
        %g_i_j.2 = affine.load %g[%i.1, %j.1] : memref<?x?xi64>
        %g_i_k = affine.load %g[%i.1, %k] : memref<?x?xi64>
        %g_k_j = affine.load %g[%k, %j.1] : memref<?x?xi64>
        %sum = arith.addi %g_i_k, %g_k_j : i64
        %shorter = func.call @shorter(%g_i_j.2, %sum) : (i64, i64) -> i64
        affine.store %shorter, %g[%i.1, %j.1] : memref<?x?xi64>
      }
    }
  }
  // return checksum_grid(g, n)
  %checksum_grid = func.call @checksum_grid(%g, %n) : (memref<?x?xi64>, index) -> i64
  memref.dealloc %g : memref<?x?xi64>
  return %checksum_grid : i64
}

func.func private @shorter(%a: i64, %b: i64) -> i64 {
  // return a if a < b else b
  %less = arith.cmpi slt, %a, %b : i64
  %chosen = arith.select %less, %a, %b : i64
  return %chosen : i64
}

// g[u, v] is the length of the edge from u to v, or 0. About a quarter of the pairs have one.
func.func private @make_graph(%g: memref<?x?xi64>, %n: index, %seed: i64) {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c4_i64 = arith.constant 4 : i64
  %c9_i64 = arith.constant 9 : i64
  // for u in range(n)
  affine.for %u = 0 to %n {
    // for v in range(n)
    affine.for %v = 0 to %n {
      // draw = noise(seed, u * n + v)
      %u_times_n = arith.muli %u, %n : index
      %sum = arith.addi %u_times_n, %v : index
      %draw = func.call @noise(%seed, %sum) : (i64, index) -> i64
      // g[u, v] = draw % 9 + 1 if draw % 4 == 0 else 0
      %draw_mod_4 = arith.remsi %draw, %c4_i64 : i64
      %equal = arith.cmpi eq, %draw_mod_4, %c0_i64 : i64
      %draw_mod_9 = arith.remsi %draw, %c9_i64 : i64
      %sum.1 = arith.addi %draw_mod_9, %c1_i64 : i64
      %chosen = arith.select %equal, %sum.1, %c0_i64 : i64
      affine.store %chosen, %g[%u, %v] : memref<?x?xi64>
    }
  }
  return
}

// One number that depends on every element, and on their order.
func.func private @checksum_grid(%g: memref<?x?xi64>, %n: index) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %hash.slot = memref.alloca() : memref<i64>
  // hash = 0
  memref.store %c0_i64, %hash.slot[] : memref<i64>
  // for i in range(n)
  affine.for %i = 0 to %n {
    // for j in range(n)
    affine.for %j = 0 to %n {
      // hash = mix(hash, g[i, j])
      %hash.1 = memref.load %hash.slot[] : memref<i64>
      %g_i_j = affine.load %g[%i, %j] : memref<?x?xi64>
      %mix = func.call @mix(%hash.1, %g_i_j) : (i64, i64) -> i64
      memref.store %mix, %hash.slot[] : memref<i64>
    }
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
