// The sum of k to the given power, for k from 1 to n, modulo 10007. Each power is found by repeated
// squaring.
//
// topic: number theory
// arguments: 30, 1000
// expected: 6651
// further: 1..6, 0..999
// executed: 7482
// size: 56

func.func @main(%n: index, %exponent: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c7_i64 = arith.constant 7 : i64
  %c100_i64 = arith.constant 100 : i64
  %c1 = arith.constant 1 : index
  %total.slot = memref.alloca() : memref<i64>
  // modulus = 100 * 100 + 7
  %product = arith.muli %c100_i64, %c100_i64 : i64
  %modulus = arith.addi %product, %c7_i64 : i64
  // total = 0
  memref.store %c0_i64, %total.slot[] : memref<i64>
  // for k in range(1, n + 1)
  %n_plus_1 = arith.addi %n, %c1 : index
  scf.for %k = %c1 to %n_plus_1 step %c1 {
    // total = (total + power(k, exponent, modulus)) % modulus
    %total.1 = memref.load %total.slot[] : memref<i64>
    %k_i64 = arith.index_cast %k : index to i64
    %power = func.call @power(%k_i64, %exponent, %modulus) : (i64, i64, i64) -> i64
    %sum = arith.addi %total.1, %power : i64
    %rest = arith.remsi %sum, %modulus : i64
    memref.store %rest, %total.slot[] : memref<i64>
  }
  // return total
  %total.2 = memref.load %total.slot[] : memref<i64>
  return %total.2 : i64
}

func.func private @power(%base: i64, %exponent: i64, %modulus: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %base.slot = memref.alloca() : memref<i64>
  %exponent.slot = memref.alloca() : memref<i64>
  %result.slot = memref.alloca() : memref<i64>
  memref.store %base, %base.slot[] : memref<i64>
  memref.store %exponent, %exponent.slot[] : memref<i64>
  // result = 1
  memref.store %c1_i64, %result.slot[] : memref<i64>
  // while exponent > 0
  scf.while : () -> () {
    %exponent.1 = memref.load %exponent.slot[] : memref<i64>
    %greater = arith.cmpi sgt, %exponent.1, %c0_i64 : i64
    scf.condition(%greater)
  } do {
    // if exponent & 1 == 1
    %exponent.2 = memref.load %exponent.slot[] : memref<i64>
    %exponent_and_1 = arith.andi %exponent.2, %c1_i64 : i64
    %equal = arith.cmpi eq, %exponent_and_1, %c1_i64 : i64
    scf.if %equal {
      // result = times(result, base, modulus)
      %result.1 = memref.load %result.slot[] : memref<i64>
      %base.1 = memref.load %base.slot[] : memref<i64>
      %times = func.call @times(%result.1, %base.1, %modulus) : (i64, i64, i64) -> i64
      memref.store %times, %result.slot[] : memref<i64>
    }
    // base = times(base, base, modulus)
    %base.2 = memref.load %base.slot[] : memref<i64>
    %base.3 = memref.load %base.slot[] : memref<i64>
    %times.1 = func.call @times(%base.2, %base.3, %modulus) : (i64, i64, i64) -> i64
    memref.store %times.1, %base.slot[] : memref<i64>
    // exponent = exponent >> 1
    %exponent.3 = memref.load %exponent.slot[] : memref<i64>
    %exponent_shr_1 = arith.shrsi %exponent.3, %c1_i64 : i64
    memref.store %exponent_shr_1, %exponent.slot[] : memref<i64>
    scf.yield
  }
  // return result
  %result.2 = memref.load %result.slot[] : memref<i64>
  return %result.2 : i64
}

func.func private @times(%a: i64, %b: i64, %modulus: i64) -> i64 {
  // return a * b % modulus
  %a_times_b = arith.muli %a, %b : i64
  %rest = arith.remsi %a_times_b, %modulus : i64
  return %rest : i64
}
