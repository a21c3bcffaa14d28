// Conway's Game of Life on an n by n board whose edges wrap round. Returns a checksum of the board
// after the given steps.
//
// topic: stencils
// arguments: 6, 2, 25
// expected: 201401
// further: 3..4, 0..2, 0..999
// executed: 15049
// size: 143

func.func @main(%n: index, %steps: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  %c3_i64 = arith.constant 3 : i64
  %c4_i64 = arith.constant 4 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %alive.slot = memref.alloca() : memref<i64>
  // board = ints(n, n)
  %board = memref.alloc(%n, %n) : memref<?x?xi64>
  // future = ints(n, n)
  %future = memref.alloc(%n, %n) : memref<?x?xi64>
  // fill_grid(board, n, seed, 2)
  func.call @fill_grid(%board, %n, %seed, %c2_i64) : (memref<?x?xi64>, index, i64, i64) -> ()
  // for t in range(steps)
  cf.br ^for_t(%c0 : index)
^for_t(%t: index):
  %more = arith.cmpi slt, %t, %steps : index
  cf.cond_br %more, ^for_t_body, ^for_t_end
^for_t_body:
  // for i in range(n)
  cf.br ^for_i(%c0 : index)
^for_i(%i: index):
  %more.1 = arith.cmpi slt, %i, %n : index
  cf.cond_br %more.1, ^for_i_body, ^for_i_end
^for_i_body:
  // for j in range(n)
  cf.br ^for_j(%c0 : index)
^for_j(%j: index):
  %more.2 = arith.cmpi slt, %j, %n : index
  cf.cond_br %more.2, ^for_j_body, ^for_j_end
^for_j_body:
  // Count the 3 by 3 square, with the cell itself.
  // alive = 0
  memref.store %c0_i64, %alive.slot[] : memref<i64>
  // for u in range(3)
  cf.br ^for_u(%c0 : index)
^for_u(%u: index):
  %more.3 = arith.cmpi slt, %u, %c3 : index
  cf.cond_br %more.3, ^for_u_body, ^for_u_end
^for_u_body:
  // for v in range(3)
  cf.br ^for_v(%c0 : index)
^for_v(%v: index):
  %more.4 = arith.cmpi slt, %v, %c3 : index
  cf.cond_br %more.4, ^for_v_body, ^for_v_end
^for_v_body:
  // alive += board[(i + u + n - 1) % n, (j + v + n - 1) % n]
  %alive.1 = memref.load %alive.slot[] : memref<i64>
  %i_plus_u = arith.addi %i, %u : index
  %sum = arith.addi %i_plus_u, %n : index
  %diff = arith.subi %sum, %c1 : index
  %rest = arith.remsi %diff, %n : index
  %j_plus_v = arith.addi %j, %v : index
  %sum.1 = arith.addi %j_plus_v, %n : index
  %diff.1 = arith.subi %sum.1, %c1 : index
  %rest.1 = arith.remsi %diff.1, %n : index
  %board_elem = memref.load %board[%rest, %rest.1] : memref<?x?xi64>
  %sum.2 = arith.addi %alive.1, %board_elem : i64
  memref.store %sum.2, %alive.slot[] : memref<i64>
  %next_v = arith.addi %v, %c1 : index
  cf.br ^for_v(%next_v : index)
^for_v_end:
  %next_u = arith.addi %u, %c1 : index
  cf.br ^for_u(%next_u : index)
^for_u_end:
  // future[i, j] = 0
  memref.store %c0_i64, %future[%i, %j] : memref<?x?xi64>
  // if alive == 3 or (alive == 4 and board[i, j] == 1)
  %alive.2 = memref.load %alive.slot[] : memref<i64>
  %equal = arith.cmpi eq, %alive.2, %c3_i64 : i64
  cf.cond_br %equal, ^then, ^or
^or:
  %alive.3 = memref.load %alive.slot[] : memref<i64>
  %equal.1 = arith.cmpi eq, %alive.3, %c4_i64 : i64
  cf.cond_br %equal.1, ^and, ^join
^and:
  %board_i_j = memref.load %board[%i, %j] : memref<?x?xi64>
  %equal.2 = arith.cmpi eq, %board_i_j, %c1_i64 : i64
  cf.cond_br %equal.2, ^then, ^join
^then:
  // future[i, j] = 1
  memref.store %c1_i64, %future[%i, %j] : memref<?x?xi64>
  cf.br ^join
^join:
  %next_j = arith.addi %j, %c1 : index
  cf.br ^for_j(%next_j : index)
^for_j_end:
  %next_i = arith.addi %i, %c1 : index
  cf.br ^for_i(%next_i : index)
^for_i_end:
  // for i in range(n)
  cf.br ^for_i2(%c0 : index)
^for_i2(%i.1: index):
  %more.5 = arith.cmpi slt, %i.1, %n : index
  cf.cond_br %more.5, ^for_i2_body, ^for_i2_end
^for_i2_body:
  // for j in range(n)
  cf.br ^for_j2(%c0 : index)
^for_j2(%j.1: index):
  %more.6 = arith.cmpi slt, %j.1, %n : index
  cf.cond_br %more.6, ^for_j2_body, ^for_j2_end
^for_j2_body:
  // board[i, j] = future[i, j]
  %future_i_j = memref.load %future[%i.1, %j.1] : memref<?x?xi64>
  memref.store %future_i_j, %board[%i.1, %j.1] : memref<?x?xi64>
  %next_j.1 = arith.addi %j.1, %c1 : index
  cf.br ^for_j2(%next_j.1 : index)
^for_j2_end:
  %next_i.1 = arith.addi %i.1, %c1 : index
  cf.br ^for_i2(%next_i.1 : index)
^for_i2_end:
  %next_t = arith.addi %t, %c1 : index
  cf.br ^for_t(%next_t : index)
^for_t_end:
  // return checksum_grid(board, n)
  %checksum_grid = func.call @checksum_grid(%board, %n) : (memref<?x?xi64>, index) -> i64
  memref.dealloc %board : memref<?x?xi64>
  memref.dealloc %future : memref<?x?xi64>
  return %checksum_grid : i64
}

// Make up n by n numbers below the limit.
func.func private @fill_grid(%g: memref<?x?xi64>, %n: index, %seed: i64, %limit: i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // for i in range(n)
  cf.br ^for_i(%c0 : index)
^for_i(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^for_i_body, ^for_i_end
^for_i_body:
  // for j in range(n)
  cf.br ^for_j(%c0 : index)
^for_j(%j: index):
  %more.1 = arith.cmpi slt, %j, %n : index
  cf.cond_br %more.1, ^for_j_body, ^for_j_end
^for_j_body:
  // g[i, j] = noise(seed, i * n + j) % limit
  %i_times_n = arith.muli %i, %n : index
  %sum = arith.addi %i_times_n, %j : index
  %noise = func.call @noise(%seed, %sum) : (i64, index) -> i64
  %rest = arith.remsi %noise, %limit : i64
  memref.store %rest, %g[%i, %j] : memref<?x?xi64>
  %next_j = arith.addi %j, %c1 : index
  cf.br ^for_j(%next_j : index)
^for_j_end:
  %next_i = arith.addi %i, %c1 : index
  cf.br ^for_i(%next_i : index)
^for_i_end:
  return
}

// One number that depends on every element, and on their order.
func.func private @checksum_grid(%g: memref<?x?xi64>, %n: index) -> i64 {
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
  // for j in range(n)
  cf.br ^for_j(%c0 : index)
^for_j(%j: index):
  %more.1 = arith.cmpi slt, %j, %n : index
  cf.cond_br %more.1, ^for_j_body, ^for_j_end
^for_j_body:
  // hash = mix(hash, g[i, j])
  %hash.1 = memref.load %hash.slot[] : memref<i64>
  %g_i_j = memref.load %g[%i, %j] : memref<?x?xi64>
  %mix = func.call @mix(%hash.1, %g_i_j) : (i64, i64) -> i64
  memref.store %mix, %hash.slot[] : memref<i64>
  %next_j = arith.addi %j, %c1 : index
  cf.br ^for_j(%next_j : index)
^for_j_end:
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
