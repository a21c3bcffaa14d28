// The product of two n by n matrices, by three nested loops. Returns a checksum.
//
// topic: linear algebra
// arguments: 9, 26
// expected: 752339
// further: 1..5, 0..999
// executed: 9656
// size: 79

func.func @main(%n: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c10_i64 = arith.constant 10 : i64
  %total.slot = memref.alloca() : memref<i64>
  // a = ints(n, n)
  %a = memref.alloc(%n, %n) : memref<?x?xi64>
  // b = ints(n, n)
  %b = memref.alloc(%n, %n) : memref<?x?xi64>
  // c = ints(n, n)
  %c = memref.alloc(%n, %n) : memref<?x?xi64>
  // fill_grid(a, n, seed, 10)
  func.call @fill_grid(%a, %n, %seed, %c10_i64) : (memref<?x?xi64>, index, i64, i64) -> ()
  // fill_grid(b, n, seed + 1, 10)
  %seed_plus_1 = arith.addi %seed, %c1_i64 : i64
  func.call @fill_grid(%b, %n, %seed_plus_1, %c10_i64) : (memref<?x?xi64>, index, i64, i64) -> ()
  // for i in range(n)
  affine.for %i = 0 to %n {
    // for j in range(n)
    affine.for %j = 0 to %n {
      // total = 0
      memref.store %c0_i64, %total.slot[] : memref<i64>
      // for k in range(n)
      affine.for %k = 0 to %n {
        // total += a[i, k] * b[k, j]
        %total.1 = memref.load %total.slot[] : memref<i64>
        %a_i_k = affine.load %a[%i, %k] : memref<?x?xi64>
        %b_k_j = affine.load %b[%k, %j] : memref<?x?xi64>
        %product = arith.muli %a_i_k, %b_k_j : i64
        %sum = arith.addi %total.1, %product : i64
        memref.store %sum, %total.slot[] : memref<i64>
      }
      // c[i, j] = total
      %total.2 = memref.load %total.slot[] : memref<i64>
      affine.store %total.2, %c[%i, %j] : memref<?x?xi64>
    }
  }
  // return checksum_grid(c, n)
  %checksum_grid = func.call @checksum_grid(%c, %n) : (memref<?x?xi64>, index) -> i64
  memref.dealloc %a : memref<?x?xi64>
  memref.dealloc %b : memref<?x?xi64>
  memref.dealloc %c : memref<?x?xi64>
  return %checksum_grid : i64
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
