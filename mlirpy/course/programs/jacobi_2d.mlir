// Jacobi's iteration on an n by n grid: each inner cell becomes the mean of the old values of its
// four neighbours. Returns a weighted sum.
//
// topic: stencils
// arguments: 10, 5, 2
// expected: 2556.6787872314453
// further: 2..6, 0..3, 0..999
// executed: 10159
// size: 92

func.func @main(%n: index, %steps: index, %seed: i64) -> f64 {
  %f0 = arith.constant 0.0 : f64
  %f1 = arith.constant 1.0 : f64
  %f4 = arith.constant 4.0 : f64
  %change.slot = memref.alloca() : memref<f64>
  // old = floats(n, n)
  %old = memref.alloc(%n, %n) : memref<?x?xf64>
  // new = floats(n, n)
  %new = memref.alloc(%n, %n) : memref<?x?xf64>
  // fill_floats(old, n, seed)
  func.call @fill_floats(%old, %n, %seed) : (memref<?x?xf64>, index, i64) -> ()
  // change = 0.0
  memref.store %f0, %change.slot[] : memref<f64>
  // for t in range(steps)
  affine.for %t = 0 to %steps {
    // for i in range(1, n - 1)
    affine.for %i = 1 to affine_map<()[n] -> (n - 1)>()[%n] {
      // for j in range(1, n - 1)
      affine.for %j = 1 to affine_map<()[n] -> (n - 1)>()[%n] {
        // new[i, j] = (old[i - 1, j] + old[i + 1, j] + old[i, j - 1] + old[i, j + 1]) * (1.0 / 4.0)
        %old_elem = affine.load %old[%i - 1, %j] : memref<?x?xf64>
        %old_elem.1 = affine.load %old[%i + 1, %j] : memref<?x?xf64>
        %sum = arith.addf %old_elem, %old_elem.1 : f64
        %old_elem.2 = affine.load %old[%i, %j - 1] : memref<?x?xf64>
        %sum.1 = arith.addf %sum, %old_elem.2 : f64
        %old_elem.3 = affine.load %old[%i, %j + 1] : memref<?x?xf64>
        %sum.2 = arith.addf %sum.1, %old_elem.3 : f64
        %quotient = arith.divf %f1, %f4 : f64
        %product = arith.mulf %sum.2, %quotient : f64
        affine.store %product, %new[%i, %j] : memref<?x?xf64>
        // change += abs(new[i, j] - old[i, j])
        %change.1 = memref.load %change.slot[] : memref<f64>
        %new_i_j = affine.load %new[%i, %j] : memref<?x?xf64>
        %old_i_j = affine.load %old[%i, %j] : memref<?x?xf64>
        %diff = arith.subf %new_i_j, %old_i_j : f64
        %magnitude = math.absf %diff : f64
        %sum.3 = arith.addf %change.1, %magnitude : f64
        memref.store %sum.3, %change.slot[] : memref<f64>
      }
    }
    // for i in range(1, n - 1)
    affine.for %i.1 = 1 to affine_map<()[n] -> (n - 1)>()[%n] {
      // for j in range(1, n - 1)
      affine.for %j.1 = 1 to affine_map<()[n] -> (n - 1)>()[%n] {
        // old[i, j] = new[i, j]
        %new_i_j.1 = affine.load %new[%i.1, %j.1] : memref<?x?xf64>
        affine.store %new_i_j.1, %old[%i.1, %j.1] : memref<?x?xf64>
      }
    }
  }
  // return weighted_sum(old, n)
  %weighted_sum = func.call @weighted_sum(%old, %n) : (memref<?x?xf64>, index) -> f64
  memref.dealloc %old : memref<?x?xf64>
  memref.dealloc %new : memref<?x?xf64>
  return %weighted_sum : f64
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

// Each element counts with a weight of its own, so that a misplaced one shows.
func.func private @weighted_sum(%g: memref<?x?xf64>, %n: index) -> f64 {
  %f0 = arith.constant 0.0 : f64
  %c1 = arith.constant 1 : index
  %total.slot = memref.alloca() : memref<f64>
  // total = 0.0
  memref.store %f0, %total.slot[] : memref<f64>
  // for i in range(n)
  affine.for %i = 0 to %n {
    // for j in range(n)
    affine.for %j = 0 to %n {
      // total += g[i, j] * float(i * n + j + 1)
      %total.1 = memref.load %total.slot[] : memref<f64>
      %g_i_j = affine.load %g[%i, %j] : memref<?x?xf64>
      %i_times_n = arith.muli %i, %n : index
      %sum = arith.addi %i_times_n, %j : index
      %sum.1 = arith.addi %sum, %c1 : index
      %sum_i64 = arith.index_cast %sum.1 : index to i64
      %sum_f64 = arith.sitofp %sum_i64 : i64 to f64
      %product = arith.mulf %g_i_j, %sum_f64 : f64
      %sum.2 = arith.addf %total.1, %product : f64
      memref.store %sum.2, %total.slot[] : memref<f64>
    }
  }
  // return total
  %total.2 = memref.load %total.slot[] : memref<f64>
  return %total.2 : f64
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
