// Dijkstra's algorithm: a checksum of the distances from node 0 to each of n nodes, with 1000 for
// those out of reach.
//
// topic: graphs
// arguments: 14, 21
// expected: 107410
// further: 1..8, 0..999
// executed: 9869
// size: 148

func.func @main(%n: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c10_i64 = arith.constant 10 : i64
  %c100_i64 = arith.constant 100 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %u.slot = memref.alloca() : memref<index>
  // far = 10 * 100
  %far = arith.muli %c10_i64, %c100_i64 : i64
  // g = ints(n, n)
  %g = memref.alloc(%n, %n) : memref<?x?xi64>
  // distance = ints(n)
  %distance = memref.alloc(%n) : memref<?xi64>
  // settled = ints(n)
  %settled = memref.alloc(%n) : memref<?xi64>
  // make_graph(g, n, seed)
  func.call @make_graph(%g, %n, %seed) : (memref<?x?xi64>, index, i64) -> ()
  // clear(distance, n, far)
  func.call @clear(%distance, %n, %far) : (memref<?xi64>, index, i64) -> ()
  // clear(settled, n, 0)
  func.call @clear(%settled, %n, %c0_i64) : (memref<?xi64>, index, i64) -> ()
  // distance[0] = 0
  memref.store %c0_i64, %distance[%c0] : memref<?xi64>
  // for k in range(n)
  cf.br ^for_k(%c0 : index)
^for_k(%k: index):
  %more = arith.cmpi slt, %k, %n : index
  cf.cond_br %more, ^for_k_body, ^for_k_end
^for_k_body:
  // Find the nearest node that is not settled; n stands for none.
  // u = n
  memref.store %n, %u.slot[] : memref<index>
  // for v in range(n)
  cf.br ^for_v(%c0 : index)
^for_v(%v: index):
  %more.1 = arith.cmpi slt, %v, %n : index
  cf.cond_br %more.1, ^for_v_body, ^for_v_end
^for_v_body:
  // if settled[v] == 0 and (u == n or distance[v] < distance[u])
  %settled_v = memref.load %settled[%v] : memref<?xi64>
  %equal = arith.cmpi eq, %settled_v, %c0_i64 : i64
  cf.cond_br %equal, ^and, ^join
^and:
  %u.1 = memref.load %u.slot[] : memref<index>
  %equal.1 = arith.cmpi eq, %u.1, %n : index
  cf.cond_br %equal.1, ^then, ^or
^or:
  %distance_v = memref.load %distance[%v] : memref<?xi64>
  %u.2 = memref.load %u.slot[] : memref<index>
  %distance_u = memref.load %distance[%u.2] : memref<?xi64>
  %less = arith.cmpi slt, %distance_v, %distance_u : i64
  cf.cond_br %less, ^then, ^join
^then:
  // u = v
  memref.store %v, %u.slot[] : memref<index>
  cf.br ^join
^join:
  %next_v = arith.addi %v, %c1 : index
  cf.br ^for_v(%next_v : index)
^for_v_end:
  // settled[u] = 1
  %u.3 = memref.load %u.slot[] : memref<index>
  memref.store %c1_i64, %settled[%u.3] : memref<?xi64>
  // for v in range(n)
  cf.br ^for_v2(%c0 : index)
^for_v2(%v.1: index):
  %more.2 = arith.cmpi slt, %v.1, %n : index
  cf.cond_br %more.2, ^for_v2_body, ^for_v2_end
^for_v2_body:
  // if g[u, v] != 0 and distance[u] + g[u, v] < distance[v]
  %u.4 = memref.load %u.slot[] : memref<index>
  %g_u_v = memref.load %g[%u.4, %v.1] : memref<?x?xi64>
  %differs = arith.cmpi ne, %g_u_v, %c0_i64 : i64
  cf.cond_br %differs, ^and2, ^join2
^and2:
  %u.5 = memref.load %u.slot[] : memref<index>
  %distance_u.1 = memref.load %distance[%u.5] : memref<?xi64>
  %u.6 = memref.load %u.slot[] : memref<index>
  %g_u_v.1 = memref.load %g[%u.6, %v.1] : memref<?x?xi64>
  %sum = arith.addi %distance_u.1, %g_u_v.1 : i64
  %distance_v.1 = memref.load %distance[%v.1] : memref<?xi64>
  %less.1 = arith.cmpi slt, %sum, %distance_v.1 : i64
  cf.cond_br %less.1, ^then2, ^join2
^then2:
  // distance[v] = distance[u] + g[u, v]
  %u.7 = memref.load %u.slot[] : memref<index>
  %distance_u.2 = memref.load %distance[%u.7] : memref<?xi64>
  %u.8 = memref.load %u.slot[] : memref<index>
  %g_u_v.2 = memref.load %g[%u.8, %v.1] : memref<?x?xi64>
  %sum.1 = arith.addi %distance_u.2, %g_u_v.2 : i64
  memref.store %sum.1, %distance[%v.1] : memref<?xi64>
  cf.br ^join2
^join2:
  %next_v.1 = arith.addi %v.1, %c1 : index
  cf.br ^for_v2(%next_v.1 : index)
^for_v2_end:
  %next_k = arith.addi %k, %c1 : index
  cf.br ^for_k(%next_k : index)
^for_k_end:
  // return checksum(distance, n)
  %checksum = func.call @checksum(%distance, %n) : (memref<?xi64>, index) -> i64
  memref.dealloc %g : memref<?x?xi64>
  memref.dealloc %distance : memref<?xi64>
  memref.dealloc %settled : memref<?xi64>
  return %checksum : i64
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
  cf.br ^for_u(%c0 : index)
^for_u(%u: index):
  %more = arith.cmpi slt, %u, %n : index
  cf.cond_br %more, ^for_u_body, ^for_u_end
^for_u_body:
  // for v in range(n)
  cf.br ^for_v(%c0 : index)
^for_v(%v: index):
  %more.1 = arith.cmpi slt, %v, %n : index
  cf.cond_br %more.1, ^for_v_body, ^for_v_end
^for_v_body:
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
  %next_v = arith.addi %v, %c1 : index
  cf.br ^for_v(%next_v : index)
^for_v_end:
  %next_u = arith.addi %u, %c1 : index
  cf.br ^for_u(%next_u : index)
^for_u_end:
  return
}

func.func private @clear(%a: memref<?xi64>, %n: index, %value: i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // for i in range(n)
  cf.br ^for_i(%c0 : index)
^for_i(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^for_i_body, ^for_i_end
^for_i_body:
  // a[i] = value
  memref.store %value, %a[%i] : memref<?xi64>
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
