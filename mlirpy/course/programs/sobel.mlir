// Sobel's edge detector on an n by n image: a checksum of the strength of the gradient at each
// inner pixel.
//
// topic: stencils
// arguments: 12, 24
// expected: 908750
// further: 3..6, 0..999
// executed: 8863
// size: 106

func.func @main(%n: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c2_i64 = arith.constant 2 : i64
  %c256_i64 = arith.constant 256 : i64
  %c1 = arith.constant 1 : index
  %hash.slot = memref.alloca() : memref<i64>
  // g = ints(n, n)
  %g = memref.alloc(%n, %n) : memref<?x?xi64>
  // fill_grid(g, n, seed, 256)
  func.call @fill_grid(%g, %n, %seed, %c256_i64) : (memref<?x?xi64>, index, i64, i64) -> ()
  // hash = 0
  memref.store %c0_i64, %hash.slot[] : memref<i64>
  // for i in range(1, n - 1)
  %n_minus_1 = arith.subi %n, %c1 : index
  scf.for %i = %c1 to %n_minus_1 step %c1 {
    // for j in range(1, n - 1)
    %n_minus_1.1 = arith.subi %n, %c1 : index
    scf.for %j = %c1 to %n_minus_1.1 step %c1 {
      // east = g[i - 1, j + 1] + 2 * g[i, j + 1] + g[i + 1, j + 1]
      %i_minus_1 = arith.subi %i, %c1 : index
      %j_plus_1 = arith.addi %j, %c1 : index
      %g_elem = memref.load %g[%i_minus_1, %j_plus_1] : memref<?x?xi64>
      %j_plus_1.1 = arith.addi %j, %c1 : index
      %g_elem.1 = memref.load %g[%i, %j_plus_1.1] : memref<?x?xi64>
      %product = arith.muli %c2_i64, %g_elem.1 : i64
      %sum = arith.addi %g_elem, %product : i64
      %i_plus_1 = arith.addi %i, %c1 : index
      %j_plus_1.2 = arith.addi %j, %c1 : index
      %g_elem.2 = memref.load %g[%i_plus_1, %j_plus_1.2] : memref<?x?xi64>
      %east = arith.addi %sum, %g_elem.2 : i64
      // west = g[i - 1, j - 1] + 2 * g[i, j - 1] + g[i + 1, j - 1]
      %i_minus_1.1 = arith.subi %i, %c1 : index
      %j_minus_1 = arith.subi %j, %c1 : index
      %g_elem.3 = memref.load %g[%i_minus_1.1, %j_minus_1] : memref<?x?xi64>
      %j_minus_1.1 = arith.subi %j, %c1 : index
      %g_elem.4 = memref.load %g[%i, %j_minus_1.1] : memref<?x?xi64>
      %product.1 = arith.muli %c2_i64, %g_elem.4 : i64
      %sum.1 = arith.addi %g_elem.3, %product.1 : i64
      %i_plus_1.1 = arith.addi %i, %c1 : index
      %j_minus_1.2 = arith.subi %j, %c1 : index
      %g_elem.5 = memref.load %g[%i_plus_1.1, %j_minus_1.2] : memref<?x?xi64>
      %west = arith.addi %sum.1, %g_elem.5 : i64
      // south = g[i + 1, j - 1] + 2 * g[i + 1, j] + g[i + 1, j + 1]
      %i_plus_1.2 = arith.addi %i, %c1 : index
      %j_minus_1.3 = arith.subi %j, %c1 : index
      %g_elem.6 = memref.load %g[%i_plus_1.2, %j_minus_1.3] : memref<?x?xi64>
      %i_plus_1.3 = arith.addi %i, %c1 : index
      %g_elem.7 = memref.load %g[%i_plus_1.3, %j] : memref<?x?xi64>
      %product.2 = arith.muli %c2_i64, %g_elem.7 : i64
      %sum.2 = arith.addi %g_elem.6, %product.2 : i64
      %i_plus_1.4 = arith.addi %i, %c1 : index
      %j_plus_1.3 = arith.addi %j, %c1 : index
      %g_elem.8 = memref.load %g[%i_plus_1.4, %j_plus_1.3] : memref<?x?xi64>
      %south = arith.addi %sum.2, %g_elem.8 : i64
      // north = g[i - 1, j - 1] + 2 * g[i - 1, j] + g[i - 1, j + 1]
      %i_minus_1.2 = arith.subi %i, %c1 : index
      %j_minus_1.4 = arith.subi %j, %c1 : index
      %g_elem.9 = memref.load %g[%i_minus_1.2, %j_minus_1.4] : memref<?x?xi64>
      %i_minus_1.3 = arith.subi %i, %c1 : index
      %g_elem.10 = memref.load %g[%i_minus_1.3, %j] : memref<?x?xi64>
      %product.3 = arith.muli %c2_i64, %g_elem.10 : i64
      %sum.3 = arith.addi %g_elem.9, %product.3 : i64
      %i_minus_1.4 = arith.subi %i, %c1 : index
      %j_plus_1.4 = arith.addi %j, %c1 : index
      %g_elem.11 = memref.load %g[%i_minus_1.4, %j_plus_1.4] : memref<?x?xi64>
      %north = arith.addi %sum.3, %g_elem.11 : i64
      // hash = mix(hash, abs(east - west) + abs(south - north))
      %hash.1 = memref.load %hash.slot[] : memref<i64>
      %east_minus_west = arith.subi %east, %west : i64
      %magnitude = math.absi %east_minus_west : i64
      %south_minus_north = arith.subi %south, %north : i64
      %magnitude.1 = math.absi %south_minus_north : i64
      %sum.4 = arith.addi %magnitude, %magnitude.1 : i64
      %mix = func.call @mix(%hash.1, %sum.4) : (i64, i64) -> i64
      memref.store %mix, %hash.slot[] : memref<i64>
    }
  }
  // return hash
  %hash.2 = memref.load %hash.slot[] : memref<i64>
  memref.dealloc %g : memref<?x?xi64>
  return %hash.2 : i64
}

// Make up n by n numbers below the limit.
func.func private @fill_grid(%g: memref<?x?xi64>, %n: index, %seed: i64, %limit: i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // for i in range(n)
  scf.for %i = %c0 to %n step %c1 {
    // for j in range(n)
    scf.for %j = %c0 to %n step %c1 {
      // g[i, j] = noise(seed, i * n + j) % limit
      %i_times_n = arith.muli %i, %n : index
      %sum = arith.addi %i_times_n, %j : index
      %noise = func.call @noise(%seed, %sum) : (i64, index) -> i64
      %rest = arith.remsi %noise, %limit : i64
      memref.store %rest, %g[%i, %j] : memref<?x?xi64>
    }
  }
  return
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
