// Breadth-first search: a checksum of how many edges each of n nodes is from node 0, or n if it
// cannot be reached.
//
// topic: graphs
// arguments: 16, 4
// expected: 504991
// further: 1..8, 0..999
// executed: 9322
// size: 133

func.func @main(%n: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %head.slot = memref.alloca() : memref<index>
  %tail.slot = memref.alloca() : memref<index>
  // g = ints(n, n)
  %g = memref.alloc(%n, %n) : memref<?x?xi64>
  // hops = ints(n)
  %hops = memref.alloc(%n) : memref<?xi64>
  // queue = ints(n)
  %queue = memref.alloc(%n) : memref<?xi64>
  // make_graph(g, n, seed)
  func.call @make_graph(%g, %n, %seed) : (memref<?x?xi64>, index, i64) -> ()
  // clear(hops, n, n)
  %n_i64 = arith.index_cast %n : index to i64
  func.call @clear(%hops, %n, %n_i64) : (memref<?xi64>, index, i64) -> ()
  // hops[0] = 0
  memref.store %c0_i64, %hops[%c0] : memref<?xi64>
  // queue[0] = 0
  memref.store %c0_i64, %queue[%c0] : memref<?xi64>
  // head = 0
  memref.store %c0, %head.slot[] : memref<index>
  // tail = 1
  memref.store %c1, %tail.slot[] : memref<index>
  // while head < tail
  cf.br ^while
^while:
  %head.1 = memref.load %head.slot[] : memref<index>
  %tail.1 = memref.load %tail.slot[] : memref<index>
  %less = arith.cmpi slt, %head.1, %tail.1 : index
  cf.cond_br %less, ^while_body, ^while_end
^while_body:
  // u = queue[head]
  %head.2 = memref.load %head.slot[] : memref<index>
  %queue_head = memref.load %queue[%head.2] : memref<?xi64>
  %u = arith.index_cast %queue_head : i64 to index
  // head += 1
  %head.3 = memref.load %head.slot[] : memref<index>
  %head_plus_1 = arith.addi %head.3, %c1 : index
  memref.store %head_plus_1, %head.slot[] : memref<index>
  // for v in range(n)
  cf.br ^for_v(%c0 : index)
^for_v(%v: index):
  %more = arith.cmpi slt, %v, %n : index
  cf.cond_br %more, ^for_v_body, ^for_v_end
^for_v_body:
  // if g[u, v] != 0 and hops[v] == n
  %g_u_v = memref.load %g[%u, %v] : memref<?x?xi64>
  %differs = arith.cmpi ne, %g_u_v, %c0_i64 : i64
  cf.cond_br %differs, ^and, ^join
^and:
  %hops_v = memref.load %hops[%v] : memref<?xi64>
  %n_i64.1 = arith.index_cast %n : index to i64
  %equal = arith.cmpi eq, %hops_v, %n_i64.1 : i64
  cf.cond_br %equal, ^then, ^join
^then:
  // hops[v] = hops[u] + 1
  %hops_u = memref.load %hops[%u] : memref<?xi64>
  %sum = arith.addi %hops_u, %c1_i64 : i64
  memref.store %sum, %hops[%v] : memref<?xi64>
  // queue[tail] = v
  %v_i64 = arith.index_cast %v : index to i64
  %tail.2 = memref.load %tail.slot[] : memref<index>
  memref.store %v_i64, %queue[%tail.2] : memref<?xi64>
  // tail += 1
  %tail.3 = memref.load %tail.slot[] : memref<index>
  %tail_plus_1 = arith.addi %tail.3, %c1 : index
  memref.store %tail_plus_1, %tail.slot[] : memref<index>
  cf.br ^join
^join:
  %next_v = arith.addi %v, %c1 : index
  cf.br ^for_v(%next_v : index)
^for_v_end:
  cf.br ^while
^while_end:
  // return checksum(hops, n)
  %checksum = func.call @checksum(%hops, %n) : (memref<?xi64>, index) -> i64
  memref.dealloc %g : memref<?x?xi64>
  memref.dealloc %hops : memref<?xi64>
  memref.dealloc %queue : memref<?xi64>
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
