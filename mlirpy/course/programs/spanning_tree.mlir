// Prim's algorithm: the weight of a minimum spanning tree of a complete graph on n nodes.
//
// topic: graphs
// arguments: 14, 10
// expected: 66
// further: 1..7, 0..999
// executed: 7370
// size: 87

func.func @main(%n: index, %seed: i64) -> i64 {
  %false = arith.constant false
  %true = arith.constant true
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c10_i64 = arith.constant 10 : i64
  %c100_i64 = arith.constant 100 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total.slot = memref.alloca() : memref<i64>
  %u.slot = memref.alloca() : memref<index>
  // cheapest = ints(n)
  %cheapest = memref.alloc(%n) : memref<?xi64>
  // in_tree = ints(n)
  %in_tree = memref.alloc(%n) : memref<?xi64>
  // clear(cheapest, n, 10 * 100)
  %product = arith.muli %c10_i64, %c100_i64 : i64
  func.call @clear(%cheapest, %n, %product) : (memref<?xi64>, index, i64) -> ()
  // clear(in_tree, n, 0)
  func.call @clear(%in_tree, %n, %c0_i64) : (memref<?xi64>, index, i64) -> ()
  // cheapest[0] = 0
  memref.store %c0_i64, %cheapest[%c0] : memref<?xi64>
  // total = 0
  memref.store %c0_i64, %total.slot[] : memref<i64>
  // for k in range(n)
  scf.for %k = %c0 to %n step %c1 {
    // Find the node that is cheapest to add; n stands for none.
    // u = n
    memref.store %n, %u.slot[] : memref<index>
    // for v in range(n)
    scf.for %v = %c0 to %n step %c1 {
      // if in_tree[v] == 0 and (u == n or cheapest[v] < cheapest[u])
      %in_tree_v = memref.load %in_tree[%v] : memref<?xi64>
      %equal = arith.cmpi eq, %in_tree_v, %c0_i64 : i64
      %both = scf.if %equal -> (i1) {
        %u.1 = memref.load %u.slot[] : memref<index>
        %equal.1 = arith.cmpi eq, %u.1, %n : index
        %either = scf.if %equal.1 -> (i1) {
          scf.yield %true : i1
        } else {
          %cheapest_v = memref.load %cheapest[%v] : memref<?xi64>
          %u.2 = memref.load %u.slot[] : memref<index>
          %cheapest_u = memref.load %cheapest[%u.2] : memref<?xi64>
          %less = arith.cmpi slt, %cheapest_v, %cheapest_u : i64
          scf.yield %less : i1
        }
        scf.yield %either : i1
      } else {
        scf.yield %false : i1
      }
      scf.if %both {
        // u = v
        memref.store %v, %u.slot[] : memref<index>
      }
    }
    // in_tree[u] = 1
    %u.3 = memref.load %u.slot[] : memref<index>
    memref.store %c1_i64, %in_tree[%u.3] : memref<?xi64>
    // total += cheapest[u]
    %total.1 = memref.load %total.slot[] : memref<i64>
    %u.4 = memref.load %u.slot[] : memref<index>
    %cheapest_u.1 = memref.load %cheapest[%u.4] : memref<?xi64>
    %sum = arith.addi %total.1, %cheapest_u.1 : i64
    memref.store %sum, %total.slot[] : memref<i64>
    // for v in range(n)
    scf.for %v.1 = %c0 to %n step %c1 {
      // cheapest[v] = min(cheapest[v], weight(seed, n, u, v))
      %cheapest_v.1 = memref.load %cheapest[%v.1] : memref<?xi64>
      %u.5 = memref.load %u.slot[] : memref<index>
      %weight = func.call @weight(%seed, %n, %u.5, %v.1) : (i64, index, index, index) -> i64
      %lesser = arith.minsi %cheapest_v.1, %weight : i64
      memref.store %lesser, %cheapest[%v.1] : memref<?xi64>
    }
  }
  // return total
  %total.2 = memref.load %total.slot[] : memref<i64>
  memref.dealloc %cheapest : memref<?xi64>
  memref.dealloc %in_tree : memref<?xi64>
  return %total.2 : i64
}

// The same in both directions.
func.func private @weight(%seed: i64, %n: index, %u: index, %v: index) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  // return noise(seed, min(u, v) * n + max(u, v)) % 100
  %lesser = arith.minsi %u, %v : index
  %product = arith.muli %lesser, %n : index
  %larger = arith.maxsi %u, %v : index
  %sum = arith.addi %product, %larger : index
  %noise = func.call @noise(%seed, %sum) : (i64, index) -> i64
  %rest = arith.remsi %noise, %c100_i64 : i64
  return %rest : i64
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
