// The determinant of an n by n matrix, by Gaussian elimination. The diagonal is made heavy, so no
// rows need to be swapped.
//
// topic: linear algebra
// arguments: 10, 28
// expected: 13397971184.60563
// further: 1..6, 0..999
// executed: 4384
// size: 62

func.func @main(%n: index, %seed: i64) -> f64 {
  %f1 = arith.constant 1.0 : f64
  %determinant.slot = memref.alloca() : memref<f64>
  // a = floats(n, n)
  %a = memref.alloc(%n, %n) : memref<?x?xf64>
  // fill_floats(a, n, seed)
  func.call @fill_floats(%a, %n, %seed) : (memref<?x?xf64>, index, i64) -> ()
  // for i in range(n)
  affine.for %i = 0 to %n {
    // a[i, i] += float(n)
    %a_i_i = affine.load %a[%i, %i] : memref<?x?xf64>
    %n_i64 = arith.index_cast %n : index to i64
    %n_f64 = arith.sitofp %n_i64 : i64 to f64
    %sum = arith.addf %a_i_i, %n_f64 : f64
    affine.store %sum, %a[%i, %i] : memref<?x?xf64>
  }
  // determinant = 1.0
  memref.store %f1, %determinant.slot[] : memref<f64>
  // for k in range(n)
  affine.for %k = 0 to %n {
    // pivot = a[k, k]
    %pivot = affine.load %a[%k, %k] : memref<?x?xf64>
    // determinant *= pivot
    %determinant.1 = memref.load %determinant.slot[] : memref<f64>
    %determinant_times_pivot = arith.mulf %determinant.1, %pivot : f64
    memref.store %determinant_times_pivot, %determinant.slot[] : memref<f64>
    // for i in range(k + 1, n)
    affine.for %i.1 = affine_map<(k) -> (k + 1)>(%k) to %n {
      // below = a[i, k]
      %below = affine.load %a[%i.1, %k] : memref<?x?xf64>
      // for j in range(k + 1, n)
      affine.for %j = affine_map<(k) -> (k + 1)>(%k) to %n {
        // a[i, j] -= below / pivot * a[k, j]
        %a_i_j = affine.load %a[%i.1, %j] : memref<?x?xf64>
        %below_over_pivot = arith.divf %below, %pivot : f64
        %a_k_j = affine.load %a[%k, %j] : memref<?x?xf64>
        %product = arith.mulf %below_over_pivot, %a_k_j : f64
        %diff = arith.subf %a_i_j, %product : f64
        affine.store %diff, %a[%i.1, %j] : memref<?x?xf64>
      }
    }
  }
  // return determinant
  %determinant.2 = memref.load %determinant.slot[] : memref<f64>
  memref.dealloc %a : memref<?x?xf64>
  return %determinant.2 : f64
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
