// The sum of Euler's totient from 1 to n. Each number is factorised by trial division.
//
// topic: number theory
// arguments: 90
// expected: 2480
// further: 1..30
// executed: 9798
// size: 75

func.func @main(%n: index) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1 = arith.constant 1 : index
  %total.slot = memref.alloca() : memref<i64>
  // total = 0
  memref.store %c0_i64, %total.slot[] : memref<i64>
  // for k in range(1, n + 1)
  cf.br ^for_k(%c1 : index)
^for_k(%k: index):
  %n_plus_1 = arith.addi %n, %c1 : index
  %more = arith.cmpi slt, %k, %n_plus_1 : index
  cf.cond_br %more, ^for_k_body, ^for_k_end
^for_k_body:
  // total += totient(k)
  %total.1 = memref.load %total.slot[] : memref<i64>
  %k_i64 = arith.index_cast %k : index to i64
  %totient = func.call @totient(%k_i64) : (i64) -> i64
  %sum = arith.addi %total.1, %totient : i64
  memref.store %sum, %total.slot[] : memref<i64>
  %next_k = arith.addi %k, %c1 : index
  cf.br ^for_k(%next_k : index)
^for_k_end:
  // return total
  %total.2 = memref.load %total.slot[] : memref<i64>
  return %total.2 : i64
}

// How many numbers from 1 to x share no factor with x.
func.func private @totient(%x: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  %x.slot = memref.alloca() : memref<i64>
  %result.slot = memref.alloca() : memref<i64>
  %factor.slot = memref.alloca() : memref<i64>
  memref.store %x, %x.slot[] : memref<i64>
  // result = x
  %x.1 = memref.load %x.slot[] : memref<i64>
  memref.store %x.1, %result.slot[] : memref<i64>
  // factor = 2
  memref.store %c2_i64, %factor.slot[] : memref<i64>
  // while factor * factor <= x
  cf.br ^while
^while:
  %factor.1 = memref.load %factor.slot[] : memref<i64>
  %factor.2 = memref.load %factor.slot[] : memref<i64>
  %factor_times_factor = arith.muli %factor.1, %factor.2 : i64
  %x.2 = memref.load %x.slot[] : memref<i64>
  %at_most = arith.cmpi sle, %factor_times_factor, %x.2 : i64
  cf.cond_br %at_most, ^while_body, ^while_end
^while_body:
  // if x % factor == 0
  %x.3 = memref.load %x.slot[] : memref<i64>
  %factor.3 = memref.load %factor.slot[] : memref<i64>
  %x_mod_factor = arith.remsi %x.3, %factor.3 : i64
  %equal = arith.cmpi eq, %x_mod_factor, %c0_i64 : i64
  cf.cond_br %equal, ^then, ^join
^then:
  // result = result - result // factor
  %result.1 = memref.load %result.slot[] : memref<i64>
  %result.2 = memref.load %result.slot[] : memref<i64>
  %factor.4 = memref.load %factor.slot[] : memref<i64>
  %result_over_factor = arith.divsi %result.2, %factor.4 : i64
  %diff = arith.subi %result.1, %result_over_factor : i64
  memref.store %diff, %result.slot[] : memref<i64>
  // while x % factor == 0
  cf.br ^while2
^while2:
  %x.4 = memref.load %x.slot[] : memref<i64>
  %factor.5 = memref.load %factor.slot[] : memref<i64>
  %x_mod_factor.1 = arith.remsi %x.4, %factor.5 : i64
  %equal.1 = arith.cmpi eq, %x_mod_factor.1, %c0_i64 : i64
  cf.cond_br %equal.1, ^while2_body, ^while2_end
^while2_body:
  // x = x // factor
  %x.5 = memref.load %x.slot[] : memref<i64>
  %factor.6 = memref.load %factor.slot[] : memref<i64>
  %x_over_factor = arith.divsi %x.5, %factor.6 : i64
  memref.store %x_over_factor, %x.slot[] : memref<i64>
  cf.br ^while2
^while2_end:
  cf.br ^join
^join:
  // factor += 1
  %factor.7 = memref.load %factor.slot[] : memref<i64>
  %factor_plus_1 = arith.addi %factor.7, %c1_i64 : i64
  memref.store %factor_plus_1, %factor.slot[] : memref<i64>
  cf.br ^while
^while_end:
  // if x > 1
  %x.6 = memref.load %x.slot[] : memref<i64>
  %greater = arith.cmpi sgt, %x.6, %c1_i64 : i64
  cf.cond_br %greater, ^then2, ^join2
^then2:
  // result = result - result // x
  %result.3 = memref.load %result.slot[] : memref<i64>
  %result.4 = memref.load %result.slot[] : memref<i64>
  %x.7 = memref.load %x.slot[] : memref<i64>
  %result_over_x = arith.divsi %result.4, %x.7 : i64
  %diff.1 = arith.subi %result.3, %result_over_x : i64
  memref.store %diff.1, %result.slot[] : memref<i64>
  cf.br ^join2
^join2:
  // return result
  %result.5 = memref.load %result.slot[] : memref<i64>
  return %result.5 : i64
}
