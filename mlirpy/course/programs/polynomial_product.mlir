// Multiply two polynomials of n coefficients each, which is to convolve two vectors. Returns a
// checksum of the coefficients.
//
// topic: linear algebra
// arguments: 20, 31
// expected: 34128
// further: 1..8, 0..999
// executed: 4940
// size: 84

func.func @main(%n: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c10_i64 = arith.constant 10 : i64
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  // a = ints(n)
  %a = memref.alloc(%n) : memref<?xi64>
  // b = ints(n)
  %b = memref.alloc(%n) : memref<?xi64>
  // c = ints(2 * n - 1)
  %product = arith.muli %c2, %n : index
  %diff = arith.subi %product, %c1 : index
  %c = memref.alloc(%diff) : memref<?xi64>
  // fill(a, n, seed, 10)
  func.call @fill(%a, %n, %seed, %c10_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // fill(b, n, seed + 1, 10)
  %seed_plus_1 = arith.addi %seed, %c1_i64 : i64
  func.call @fill(%b, %n, %seed_plus_1, %c10_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // clear(c, 2 * n - 1, 0)
  %product.1 = arith.muli %c2, %n : index
  %diff.1 = arith.subi %product.1, %c1 : index
  func.call @clear(%c, %diff.1, %c0_i64) : (memref<?xi64>, index, i64) -> ()
  // for i in range(n)
  affine.for %i = 0 to %n {
    // for j in range(n)
    affine.for %j = 0 to %n {
      // c[i + j] = multiply_add(a[i], b[j], c[i + j])
      %a_i = affine.load %a[%i] : memref<?xi64>
      %b_j = affine.load %b[%j] : memref<?xi64>
      %c_elem = affine.load %c[%i + %j] : memref<?xi64>
      %multiply_add = func.call @multiply_add(%a_i, %b_j, %c_elem) : (i64, i64, i64) -> i64
      affine.store %multiply_add, %c[%i + %j] : memref<?xi64>
    }
  }
  // return checksum(c, 2 * n - 1)
  %product.2 = arith.muli %c2, %n : index
  %diff.2 = arith.subi %product.2, %c1 : index
  %checksum = func.call @checksum(%c, %diff.2) : (memref<?xi64>, index) -> i64
  memref.dealloc %a : memref<?xi64>
  memref.dealloc %b : memref<?xi64>
  memref.dealloc %c : memref<?xi64>
  return %checksum : i64
}

func.func private @multiply_add(%a: i64, %b: i64, %c: i64) -> i64 {
  // return a * b + c
  %a_times_b = arith.muli %a, %b : i64
  %sum = arith.addi %a_times_b, %c : i64
  return %sum : i64
}

// Make up n numbers below the limit.
func.func private @fill(%a: memref<?xi64>, %n: index, %seed: i64, %limit: i64) {
  // for i in range(n)
  affine.for %i = 0 to %n {
    // a[i] = noise(seed, i) % limit
    %noise = func.call @noise(%seed, %i) : (i64, index) -> i64
    %rest = arith.remsi %noise, %limit : i64
    affine.store %rest, %a[%i] : memref<?xi64>
  }
  return
}

func.func private @clear(%a: memref<?xi64>, %n: index, %value: i64) {
  // for i in range(n)
  affine.for %i = 0 to %n {
    // a[i] = value
    affine.store %value, %a[%i] : memref<?xi64>
  }
  return
}

// One number that depends on every element, and on their order.
func.func private @checksum(%a: memref<?xi64>, %n: index) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %hash.slot = memref.alloca() : memref<i64>
  // hash = 0
  memref.store %c0_i64, %hash.slot[] : memref<i64>
  // for i in range(n)
  affine.for %i = 0 to %n {
    // hash = mix(hash, a[i])
    %hash.1 = memref.load %hash.slot[] : memref<i64>
    %a_i = affine.load %a[%i] : memref<?xi64>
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
