// Union-find: join n nodes by n / 2 arbitrary edges. Returns a checksum of the lowest node in each
// node's component.
//
// topic: graphs
// arguments: 40, 8
// expected: 959287
// further: 1..12, 0..999
// executed: 3589
// size: 119

func.func @main(%n: index, %seed: i64) -> i64 {
  %c1_i64 = arith.constant 1 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %components.slot = memref.alloca() : memref<i64>
  // leader = ints(n)
  %leader = memref.alloc(%n) : memref<?xi64>
  // for u in range(n)
  cf.br ^for_u(%c0 : index)
^for_u(%u: index):
  %more = arith.cmpi slt, %u, %n : index
  cf.cond_br %more, ^for_u_body, ^for_u_end
^for_u_body:
  // leader[u] = u
  %u_i64 = arith.index_cast %u : index to i64
  memref.store %u_i64, %leader[%u] : memref<?xi64>
  %next_u = arith.addi %u, %c1 : index
  cf.br ^for_u(%next_u : index)
^for_u_end:
  // components = n
  %n_i64 = arith.index_cast %n : index to i64
  memref.store %n_i64, %components.slot[] : memref<i64>
  // for k in range(n // 2)
  cf.br ^for_k(%c0 : index)
^for_k(%k: index):
  %n_over_2 = arith.divsi %n, %c2 : index
  %more.1 = arith.cmpi slt, %k, %n_over_2 : index
  cf.cond_br %more.1, ^for_k_body, ^for_k_end
^for_k_body:
  // a = find(leader, noise(seed, 2 * k) % n)
  %product = arith.muli %c2, %k : index
  %noise = func.call @noise(%seed, %product) : (i64, index) -> i64
  %n_i64.1 = arith.index_cast %n : index to i64
  %rest = arith.remsi %noise, %n_i64.1 : i64
  %a = func.call @find(%leader, %rest) : (memref<?xi64>, i64) -> i64
  // b = find(leader, noise(seed, 2 * k + 1) % n)
  %product.1 = arith.muli %c2, %k : index
  %sum = arith.addi %product.1, %c1 : index
  %noise.1 = func.call @noise(%seed, %sum) : (i64, index) -> i64
  %n_i64.2 = arith.index_cast %n : index to i64
  %rest.1 = arith.remsi %noise.1, %n_i64.2 : i64
  %b = func.call @find(%leader, %rest.1) : (memref<?xi64>, i64) -> i64
  // if a != b
  %differs = arith.cmpi ne, %a, %b : i64
  cf.cond_br %differs, ^then, ^join
^then:
  // leader[max(a, b)] = min(a, b)
  %lesser = arith.minsi %a, %b : i64
  %larger = arith.maxsi %a, %b : i64
  %larger_index = arith.index_cast %larger : i64 to index
  memref.store %lesser, %leader[%larger_index] : memref<?xi64>
  // components -= 1
  %components.1 = memref.load %components.slot[] : memref<i64>
  %components_minus_1 = arith.subi %components.1, %c1_i64 : i64
  memref.store %components_minus_1, %components.slot[] : memref<i64>
  cf.br ^join
^join:
  %next_k = arith.addi %k, %c1 : index
  cf.br ^for_k(%next_k : index)
^for_k_end:
  // for u in range(n)
  cf.br ^for_u2(%c0 : index)
^for_u2(%u.1: index):
  %more.2 = arith.cmpi slt, %u.1, %n : index
  cf.cond_br %more.2, ^for_u2_body, ^for_u2_end
^for_u2_body:
  // leader[u] = find(leader, u)
  %u_i64.1 = arith.index_cast %u.1 : index to i64
  %find = func.call @find(%leader, %u_i64.1) : (memref<?xi64>, i64) -> i64
  memref.store %find, %leader[%u.1] : memref<?xi64>
  %next_u.1 = arith.addi %u.1, %c1 : index
  cf.br ^for_u2(%next_u.1 : index)
^for_u2_end:
  // return checksum(leader, n)
  %checksum = func.call @checksum(%leader, %n) : (memref<?xi64>, index) -> i64
  memref.dealloc %leader : memref<?xi64>
  return %checksum : i64
}

// Follow the links to the root, and halve the path on the way.
func.func private @find(%leader: memref<?xi64>, %node: i64) -> i64 {
  %node.slot = memref.alloca() : memref<i64>
  memref.store %node, %node.slot[] : memref<i64>
  // while leader[node] != node
  cf.br ^while
^while:
  %node.1 = memref.load %node.slot[] : memref<i64>
  %node_index = arith.index_cast %node.1 : i64 to index
  %leader_node = memref.load %leader[%node_index] : memref<?xi64>
  %node.2 = memref.load %node.slot[] : memref<i64>
  %differs = arith.cmpi ne, %leader_node, %node.2 : i64
  cf.cond_br %differs, ^while_body, ^while_end
^while_body:
  // leader[node] = leader[leader[node]]
  %node.3 = memref.load %node.slot[] : memref<i64>
  %node_index.1 = arith.index_cast %node.3 : i64 to index
  %leader_node.1 = memref.load %leader[%node_index.1] : memref<?xi64>
  %leader_node_index = arith.index_cast %leader_node.1 : i64 to index
  %leader_elem = memref.load %leader[%leader_node_index] : memref<?xi64>
  %node.4 = memref.load %node.slot[] : memref<i64>
  %node_index.2 = arith.index_cast %node.4 : i64 to index
  memref.store %leader_elem, %leader[%node_index.2] : memref<?xi64>
  // node = leader[node]
  %node.5 = memref.load %node.slot[] : memref<i64>
  %node_index.3 = arith.index_cast %node.5 : i64 to index
  %leader_node.2 = memref.load %leader[%node_index.3] : memref<?xi64>
  memref.store %leader_node.2, %node.slot[] : memref<i64>
  cf.br ^while
^while_end:
  // return node
  %node.6 = memref.load %node.slot[] : memref<i64>
  return %node.6 : i64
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
