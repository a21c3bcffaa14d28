// The Bellman-Ford algorithm: relax every edge n - 1 times. Returns a checksum of the distances
// from node 0, with 1000 for nodes out of reach.
//
// topic: graphs
// arguments: 10, 2
// expected: 10706
// further: 1..6, 0..999
// executed: 12014
// size: 115

func.func @main(%n: index, %seed: i64) -> i64 {
  %false = arith.constant false
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c10_i64 = arith.constant 10 : i64
  %c100_i64 = arith.constant 100 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %improvements.slot = memref.alloca() : memref<i64>
  // g = ints(n, n)
  %g = memref.alloc(%n, %n) : memref<?x?xi64>
  // distance = ints(n)
  %distance = memref.alloc(%n) : memref<?xi64>
  // make_graph(g, n, seed)
  func.call @make_graph(%g, %n, %seed) : (memref<?x?xi64>, index, i64) -> ()
  // clear(distance, n, 10 * 100)
  %product = arith.muli %c10_i64, %c100_i64 : i64
  func.call @clear(%distance, %n, %product) : (memref<?xi64>, index, i64) -> ()
  // distance[0] = 0
  memref.store %c0_i64, %distance[%c0] : memref<?xi64>
  // improvements = 0
  memref.store %c0_i64, %improvements.slot[] : memref<i64>
  // for k in range(n - 1)
  %n_minus_1 = arith.subi %n, %c1 : index
  scf.for %k = %c0 to %n_minus_1 step %c1 {
    // for u in range(n)
    scf.for %u = %c0 to %n step %c1 {
      // for v in range(n)
      scf.for %v = %c0 to %n step %c1 {
        // if has_edge(g, u, v) and distance[u] + g[u, v] < distance[v]
        %has_edge = func.call @has_edge(%g, %u, %v) : (memref<?x?xi64>, index, index) -> i1
        %both = scf.if %has_edge -> (i1) {
          %distance_u = memref.load %distance[%u] : memref<?xi64>
          %g_u_v = memref.load %g[%u, %v] : memref<?x?xi64>
          %sum = arith.addi %distance_u, %g_u_v : i64
          %distance_v = memref.load %distance[%v] : memref<?xi64>
          %less = arith.cmpi slt, %sum, %distance_v : i64
          scf.yield %less : i1
        } else {
          scf.yield %false : i1
        }
        scf.if %both {
          // distance[v] = distance[u] + g[u, v]
          %distance_u.1 = memref.load %distance[%u] : memref<?xi64>
          %g_u_v.1 = memref.load %g[%u, %v] : memref<?x?xi64>
          %sum.1 = arith.addi %distance_u.1, %g_u_v.1 : i64
          memref.store %sum.1, %distance[%v] : memref<?xi64>
          // improvements += 1
          %improvements.1 = memref.load %improvements.slot[] : memref<i64>
          %improvements_plus_1 = arith.addi %improvements.1, %c1_i64 : i64
          memref.store %improvements_plus_1, %improvements.slot[] : memref<i64>
        }
      }
    }
  }
  // return checksum(distance, n)
  %checksum = func.call @checksum(%distance, %n) : (memref<?xi64>, index) -> i64
  memref.dealloc %g : memref<?x?xi64>
  memref.dealloc %distance : memref<?xi64>
  return %checksum : i64
}

func.func private @has_edge(%g: memref<?x?xi64>, %u: index, %v: index) -> i1 {
  %c0_i64 = arith.constant 0 : i64
  // return g[u, v] != 0
  %g_u_v = memref.load %g[%u, %v] : memref<?x?xi64>
  %differs = arith.cmpi ne, %g_u_v, %c0_i64 : i64
  return %differs : i1
}

// g[u, v] is the length of the edge from u to v, or 0. About a quarter of the pairs have one.
func.func private @make_graph(%g: memref<?x?xi64>, %n: index, %seed: i64) {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c4_i64 = arith.constant 4 : i64
  %c9_i64 = arith.constant 9 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // for u in range(n)
  scf.for %u = %c0 to %n step %c1 {
    // for v in range(n)
    scf.for %v = %c0 to %n step %c1 {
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
      memref.store %chosen, %g[%u, %v] : memref<?x?xi64>
    }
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
