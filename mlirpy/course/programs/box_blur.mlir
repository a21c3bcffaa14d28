// Blur an n by n image: each pixel becomes the mean of the 3 by 3 square round it, with the edges
// repeated. Returns a checksum.
//
// topic: stencils
// arguments: 9, 22
// expected: 760692
// further: 1..4, 0..999
// executed: 21546
// size: 106

func.func @main(%n: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c256_i64 = arith.constant 256 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %total.slot = memref.alloca() : memref<i64>
  // radius: index = 1
  %radius = arith.constant 1 : index
  // image = ints(n, n)
  %image = memref.alloc(%n, %n) : memref<?x?xi64>
  // blurred = ints(n, n)
  %blurred = memref.alloc(%n, %n) : memref<?x?xi64>
  // fill_grid(image, n, seed, 256)
  func.call @fill_grid(%image, %n, %seed, %c256_i64) : (memref<?x?xi64>, index, i64, i64) -> ()
  // for i in range(n)
  scf.for %i = %c0 to %n step %c1 {
    // for j in range(n)
    scf.for %j = %c0 to %n step %c1 {
      // total = 0
      memref.store %c0_i64, %total.slot[] : memref<i64>
      // for u in range(2 * radius + 1)
      %product = arith.muli %c2, %radius : index
      %sum = arith.addi %product, %c1 : index
      scf.for %u = %c0 to %sum step %c1 {
        // for v in range(2 * radius + 1)
        %product.1 = arith.muli %c2, %radius : index
        %sum.1 = arith.addi %product.1, %c1 : index
        scf.for %v = %c0 to %sum.1 step %c1 {
          // total += image[clamp(i + u - radius, n), clamp(j + v - radius, n)]
          %total.1 = memref.load %total.slot[] : memref<i64>
          %i_plus_u = arith.addi %i, %u : index
          %diff = arith.subi %i_plus_u, %radius : index
          %clamp = func.call @clamp(%diff, %n) : (index, index) -> index
          %j_plus_v = arith.addi %j, %v : index
          %diff.1 = arith.subi %j_plus_v, %radius : index
          %clamp.1 = func.call @clamp(%diff.1, %n) : (index, index) -> index
          %image_elem = memref.load %image[%clamp, %clamp.1] : memref<?x?xi64>
          %sum.2 = arith.addi %total.1, %image_elem : i64
          memref.store %sum.2, %total.slot[] : memref<i64>
        }
      }
      // blurred[i, j] = total // ((2 * radius + 1) * (2 * radius + 1))
      %total.2 = memref.load %total.slot[] : memref<i64>
      %product.2 = arith.muli %c2, %radius : index
      %sum.3 = arith.addi %product.2, %c1 : index
      %product.3 = arith.muli %c2, %radius : index
      %sum.4 = arith.addi %product.3, %c1 : index
      %product.4 = arith.muli %sum.3, %sum.4 : index
      %product_i64 = arith.index_cast %product.4 : index to i64
      %quotient = arith.divsi %total.2, %product_i64 : i64
      memref.store %quotient, %blurred[%i, %j] : memref<?x?xi64>
    }
  }
  // return checksum_grid(blurred, n)
  %checksum_grid = func.call @checksum_grid(%blurred, %n) : (memref<?x?xi64>, index) -> i64
  memref.dealloc %image : memref<?x?xi64>
  memref.dealloc %blurred : memref<?x?xi64>
  return %checksum_grid : i64
}

// The nearest position that is inside the image.
func.func private @clamp(%i: index, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // return max(0, min(i, n - 1))
  %n_minus_1 = arith.subi %n, %c1 : index
  %lesser = arith.minsi %i, %n_minus_1 : index
  %larger = arith.maxsi %c0, %lesser : index
  return %larger : index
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

// One number that depends on every element, and on their order.
func.func private @checksum_grid(%g: memref<?x?xi64>, %n: index) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %hash.slot = memref.alloca() : memref<i64>
  // hash = 0
  memref.store %c0_i64, %hash.slot[] : memref<i64>
  // for i in range(n)
  scf.for %i = %c0 to %n step %c1 {
    // for j in range(n)
    scf.for %j = %c0 to %n step %c1 {
      // hash = mix(hash, g[i, j])
      %hash.1 = memref.load %hash.slot[] : memref<i64>
      %g_i_j = memref.load %g[%i, %j] : memref<?x?xi64>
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
