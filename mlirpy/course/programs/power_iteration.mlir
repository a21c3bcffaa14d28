// Estimate the largest eigenvalue of an n by n matrix: multiply a vector by it again and again, and
// see how much the vector grows. One is added to each entry, so all are positive.
//
// topic: linear algebra
// arguments: 8, 8, 30
// expected: 11.841514349505285
// further: 1..4, 1..4, 0..999
// executed: 6649
// size: 86

func.func @main(%n: index, %steps: index, %seed: i64) -> f64 {
  %f0 = arith.constant 0.0 : f64
  %f1 = arith.constant 1.0 : f64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %squares.slot = memref.alloca() : memref<f64>
  %total.slot = memref.alloca() : memref<f64>
  // a = floats(n, n)
  %a = memref.alloc(%n, %n) : memref<?x?xf64>
  // x = floats(n)
  %x = memref.alloc(%n) : memref<?xf64>
  // y = floats(n)
  %y = memref.alloc(%n) : memref<?xf64>
  // fill_floats(a, n, seed)
  func.call @fill_floats(%a, %n, %seed) : (memref<?x?xf64>, index, i64) -> ()
  // for i in range(n)
  scf.for %i = %c0 to %n step %c1 {
    // x[i] = 1.0 / sqrt(float(n))
    %n_i64 = arith.index_cast %n : index to i64
    %n_f64 = arith.sitofp %n_i64 : i64 to f64
    %root = math.sqrt %n_f64 : f64
    %quotient = arith.divf %f1, %root : f64
    memref.store %quotient, %x[%i] : memref<?xf64>
  }
  // squares = 0.0
  memref.store %f0, %squares.slot[] : memref<f64>
  // for t in range(steps)
  scf.for %t = %c0 to %steps step %c1 {
    // squares = 0.0
    memref.store %f0, %squares.slot[] : memref<f64>
    // for i in range(n)
    scf.for %i.1 = %c0 to %n step %c1 {
      // total = 0.0
      memref.store %f0, %total.slot[] : memref<f64>
      // for j in range(n)
      scf.for %j = %c0 to %n step %c1 {
        // total += (a[i, j] + 1.0) * x[j]
        %total.1 = memref.load %total.slot[] : memref<f64>
        %a_i_j = memref.load %a[%i.1, %j] : memref<?x?xf64>
        %sum = arith.addf %a_i_j, %f1 : f64
        %x_j = memref.load %x[%j] : memref<?xf64>
        %product = arith.mulf %sum, %x_j : f64
        %sum.1 = arith.addf %total.1, %product : f64
        memref.store %sum.1, %total.slot[] : memref<f64>
      }
      // y[i] = total
      %total.2 = memref.load %total.slot[] : memref<f64>
      memref.store %total.2, %y[%i.1] : memref<?xf64>
      // squares += y[i] * y[i]
      %squares.1 = memref.load %squares.slot[] : memref<f64>
      %y_i = memref.load %y[%i.1] : memref<?xf64>
      %y_i.1 = memref.load %y[%i.1] : memref<?xf64>
      %product.1 = arith.mulf %y_i, %y_i.1 : f64
      %sum.2 = arith.addf %squares.1, %product.1 : f64
      memref.store %sum.2, %squares.slot[] : memref<f64>
    }
    // for i in range(n)
    scf.for %i.2 = %c0 to %n step %c1 {
      // x[i] = y[i] / sqrt(squares)
      %y_i.2 = memref.load %y[%i.2] : memref<?xf64>
      %squares.2 = memref.load %squares.slot[] : memref<f64>
      %root.1 = math.sqrt %squares.2 : f64
      %quotient.1 = arith.divf %y_i.2, %root.1 : f64
      memref.store %quotient.1, %x[%i.2] : memref<?xf64>
    }
  }
  // return sqrt(squares)
  %squares.3 = memref.load %squares.slot[] : memref<f64>
  %root.2 = math.sqrt %squares.3 : f64
  memref.dealloc %a : memref<?x?xf64>
  memref.dealloc %x : memref<?xf64>
  memref.dealloc %y : memref<?xf64>
  return %root.2 : f64
}

// Make up n by n numbers between 0 and 1.
func.func private @fill_floats(%g: memref<?x?xf64>, %n: index, %seed: i64) {
  %f8 = arith.constant 8.0 : f64
  %c64_i64 = arith.constant 64 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // for i in range(n)
  scf.for %i = %c0 to %n step %c1 {
    // for j in range(n)
    scf.for %j = %c0 to %n step %c1 {
      // g[i, j] = float(noise(seed, i * n + j) % 64) / (8.0 * 8.0)
      %i_times_n = arith.muli %i, %n : index
      %sum = arith.addi %i_times_n, %j : index
      %noise = func.call @noise(%seed, %sum) : (i64, index) -> i64
      %rest = arith.remsi %noise, %c64_i64 : i64
      %rest_f64 = arith.sitofp %rest : i64 to f64
      %product = arith.mulf %f8, %f8 : f64
      %quotient = arith.divf %rest_f64, %product : f64
      memref.store %quotient, %g[%i, %j] : memref<?x?xf64>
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
