// Forward substitution: solve L x = (1, 2, ..., n), where L is lower triangular with ones on its
// diagonal. Returns the sum of x.
//
// topic: linear algebra
// arguments: 16, 29
// expected: 28.7806844120694
// further: 1..6, 0..999
// executed: 6555
// size: 70

func.func @main(%n: index, %seed: i64) -> f64 {
  %f0 = arith.constant 0.0 : f64
  %c1 = arith.constant 1 : index
  %total.slot = memref.alloca() : memref<f64>
  %norm.slot = memref.alloca() : memref<f64>
  %remaining.slot = memref.alloca() : memref<f64>
  // lower = floats(n, n)
  %lower = memref.alloc(%n, %n) : memref<?x?xf64>
  // x = floats(n)
  %x = memref.alloc(%n) : memref<?xf64>
  // fill_floats(lower, n, seed)
  func.call @fill_floats(%lower, %n, %seed) : (memref<?x?xf64>, index, i64) -> ()
  // total = 0.0
  memref.store %f0, %total.slot[] : memref<f64>
  // norm = 0.0
  memref.store %f0, %norm.slot[] : memref<f64>
  // for i in range(n)
  affine.for %i = 0 to %n {
    // remaining = float(i + 1)
    %i_plus_1 = arith.addi %i, %c1 : index
    %i_plus_1_i64 = arith.index_cast %i_plus_1 : index to i64
    %i_plus_1_f64 = arith.sitofp %i_plus_1_i64 : i64 to f64
    memref.store %i_plus_1_f64, %remaining.slot[] : memref<f64>
    // for j in range(i)
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      // remaining -= lower[i, j] * x[j]
      %remaining.1 = memref.load %remaining.slot[] : memref<f64>
      %lower_i_j = affine.load %lower[%i, %j] : memref<?x?xf64>
      %x_j = affine.load %x[%j] : memref<?xf64>
      %product = arith.mulf %lower_i_j, %x_j : f64
      %diff = arith.subf %remaining.1, %product : f64
      memref.store %diff, %remaining.slot[] : memref<f64>
    }
    // x[i] = remaining
    %remaining.2 = memref.load %remaining.slot[] : memref<f64>
    affine.store %remaining.2, %x[%i] : memref<?xf64>
    // total += x[i]
    %total.1 = memref.load %total.slot[] : memref<f64>
    %x_i = affine.load %x[%i] : memref<?xf64>
    %sum = arith.addf %total.1, %x_i : f64
    memref.store %sum, %total.slot[] : memref<f64>
    // norm += x[i] * x[i]
    %norm.1 = memref.load %norm.slot[] : memref<f64>
    %x_i.1 = affine.load %x[%i] : memref<?xf64>
    %x_i.2 = affine.load %x[%i] : memref<?xf64>
    %product.1 = arith.mulf %x_i.1, %x_i.2 : f64
    %sum.1 = arith.addf %norm.1, %product.1 : f64
    memref.store %sum.1, %norm.slot[] : memref<f64>
  }
  // return total
  %total.2 = memref.load %total.slot[] : memref<f64>
  memref.dealloc %lower : memref<?x?xf64>
  memref.dealloc %x : memref<?xf64>
  return %total.2 : f64
}

// Make up n by n numbers between 0 and 1.
func.func private @fill_floats(%g: memref<?x?xf64>, %n: index, %seed: i64) {
  %f8 = arith.constant 8.0 : f64
  %c64_i64 = arith.constant 64 : i64
  // for i in range(n)
  affine.for %i = 0 to %n {
    // for j in range(n)
    affine.for %j = 0 to %n {
      // g[i, j] = float(noise(seed, i * n + j) % 64) / (8.0 * 8.0)
      %i_times_n = arith.muli %i, %n : index
      %sum = arith.addi %i_times_n, %j : index
      %noise = func.call @noise(%seed, %sum) : (i64, index) -> i64
      %rest = arith.remsi %noise, %c64_i64 : i64
      %rest_f64 = arith.sitofp %rest : i64 to f64
      %product = arith.mulf %f8, %f8 : f64
      %quotient = arith.divf %rest_f64, %product : f64
      affine.store %quotient, %g[%i, %j] : memref<?x?xf64>
    }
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
