// Heat spreads along a rod of n cells whose ends keep their temperature. Returns a weighted sum of
// the cells after the given steps.
//
// topic: stencils
// arguments: 24, 10, 1
// expected: 12560.314244270325
// further: 2..8, 0..4, 0..999
// executed: 4191
// size: 64

func.func @main(%n: index, %steps: index, %seed: i64) -> f64 {
  %f0 = arith.constant 0.0 : f64
  %f2 = arith.constant 2.0 : f64
  %c64_i64 = arith.constant 64 : i64
  %c1 = arith.constant 1 : index
  %total.slot = memref.alloca() : memref<f64>
  // old = floats(n)
  %old = memref.alloc(%n) : memref<?xf64>
  // new = floats(n)
  %new = memref.alloc(%n) : memref<?xf64>
  // for i in range(n)
  affine.for %i = 0 to %n {
    // old[i] = float(noise(seed, i) % 64)
    %noise = func.call @noise(%seed, %i) : (i64, index) -> i64
    %rest = arith.remsi %noise, %c64_i64 : i64
    %rest_f64 = arith.sitofp %rest : i64 to f64
    affine.store %rest_f64, %old[%i] : memref<?xf64>
  }
  // dt = 0.0625
  %dt = arith.constant 0.0625 : f64
  // dx = 0.5
  %dx = arith.constant 0.5 : f64
  // for t in range(steps)
  affine.for %t = 0 to %steps {
    // for i in range(1, n - 1)
    affine.for %i.1 = 1 to affine_map<()[n] -> (n - 1)>()[%n] {
      // new[i] = old[i] + dt / (dx * dx) * (old[i - 1] - 2.0 * old[i] + old[i + 1])
      %old_i = affine.load %old[%i.1] : memref<?xf64>
      %dx_times_dx = arith.mulf %dx, %dx : f64
      %quotient = arith.divf %dt, %dx_times_dx : f64
      %old_elem = affine.load %old[%i.1 - 1] : memref<?xf64>
      %old_i.1 = affine.load %old[%i.1] : memref<?xf64>
      %product = arith.mulf %f2, %old_i.1 : f64
      %diff = arith.subf %old_elem, %product : f64
      %old_elem.1 = affine.load %old[%i.1 + 1] : memref<?xf64>
      %sum = arith.addf %diff, %old_elem.1 : f64
      %product.1 = arith.mulf %quotient, %sum : f64
      %sum.1 = arith.addf %old_i, %product.1 : f64
      affine.store %sum.1, %new[%i.1] : memref<?xf64>
    }
    // for i in range(1, n - 1)
    affine.for %i.2 = 1 to affine_map<()[n] -> (n - 1)>()[%n] {
      // old[i] = new[i]
      %new_i = affine.load %new[%i.2] : memref<?xf64>
      affine.store %new_i, %old[%i.2] : memref<?xf64>
    }
  }
  // total = 0.0
  memref.store %f0, %total.slot[] : memref<f64>
  // for i in range(n)
  affine.for %i.3 = 0 to %n {
    // total += old[i] * float(i + 1)
    %total.1 = memref.load %total.slot[] : memref<f64>
    %old_i.2 = affine.load %old[%i.3] : memref<?xf64>
    %i_plus_1 = arith.addi %i.3, %c1 : index
    %i_plus_1_i64 = arith.index_cast %i_plus_1 : index to i64
    %i_plus_1_f64 = arith.sitofp %i_plus_1_i64 : i64 to f64
    %product.2 = arith.mulf %old_i.2, %i_plus_1_f64 : f64
    %sum.2 = arith.addf %total.1, %product.2 : f64
    memref.store %sum.2, %total.slot[] : memref<f64>
  }
  // return total
  %total.2 = memref.load %total.slot[] : memref<f64>
  memref.dealloc %old : memref<?xf64>
  memref.dealloc %new : memref<?xf64>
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
