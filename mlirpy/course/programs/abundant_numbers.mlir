// The sum of the numbers up to n that are smaller than the sum of their proper divisors.
//
// topic: number theory
// arguments: 70
// expected: 576
// further: 1..30
// executed: 16193
// size: 48

func.func @main(%n: index) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %total.slot = memref.alloca() : memref<i64>
  %divisors.slot = memref.alloca() : memref<i64>
  %found.slot = memref.alloca() : memref<i64>
  // total = 0
  memref.store %c0_i64, %total.slot[] : memref<i64>
  // for k in range(1, n + 1)
  %n_plus_1 = arith.addi %n, %c1 : index
  scf.for %k = %c1 to %n_plus_1 step %c1 {
    // divisors = 0
    memref.store %c0_i64, %divisors.slot[] : memref<i64>
    // found = 0
    memref.store %c0_i64, %found.slot[] : memref<i64>
    // for j in range(1, k // 2 + 1)
    %k_over_2 = arith.divsi %k, %c2 : index
    %sum = arith.addi %k_over_2, %c1 : index
    scf.for %j = %c1 to %sum step %c1 {
      // if divides(j, k)
      %j_i64 = arith.index_cast %j : index to i64
      %k_i64 = arith.index_cast %k : index to i64
      %divides = func.call @divides(%j_i64, %k_i64) : (i64, i64) -> i1
      scf.if %divides {
        // divisors += j
        %divisors.1 = memref.load %divisors.slot[] : memref<i64>
        %j_i64.1 = arith.index_cast %j : index to i64
        %divisors_plus_j = arith.addi %divisors.1, %j_i64.1 : i64
        memref.store %divisors_plus_j, %divisors.slot[] : memref<i64>
        // found += 1
        %found.1 = memref.load %found.slot[] : memref<i64>
        %found_plus_1 = arith.addi %found.1, %c1_i64 : i64
        memref.store %found_plus_1, %found.slot[] : memref<i64>
      }
    }
    // if divisors > k
    %divisors.2 = memref.load %divisors.slot[] : memref<i64>
    %k_i64.1 = arith.index_cast %k : index to i64
    %greater = arith.cmpi sgt, %divisors.2, %k_i64.1 : i64
    scf.if %greater {
      // total += k
      %total.1 = memref.load %total.slot[] : memref<i64>
      %k_i64.2 = arith.index_cast %k : index to i64
      %total_plus_k = arith.addi %total.1, %k_i64.2 : i64
      memref.store %total_plus_k, %total.slot[] : memref<i64>
    }
  }
  // return total
  %total.2 = memref.load %total.slot[] : memref<i64>
  return %total.2 : i64
}

func.func private @divides(%divisor: i64, %x: i64) -> i1 {
  %c0_i64 = arith.constant 0 : i64
  // return x - x // divisor * divisor == 0
  %x_over_divisor = arith.divsi %x, %divisor : i64
  %product = arith.muli %x_over_divisor, %divisor : i64
  %diff = arith.subi %x, %product : i64
  %equal = arith.cmpi eq, %diff, %c0_i64 : i64
  return %equal : i1
}
