// The sum of gcd(k, limit) for k from 1 to the limit, by Euclid's algorithm.
//
// topic: number theory
// arguments: 120
// expected: 900
// further: 1..40
// executed: 9438
// size: 42

func.func @main(%limit: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c1 = arith.constant 1 : index
  %total.slot = memref.alloca() : memref<i64>
  // total = 0
  memref.store %c0_i64, %total.slot[] : memref<i64>
  // for k in range(1, limit + 1)
  cf.br ^for_k(%c1 : index)
^for_k(%k: index):
  %limit_plus_1 = arith.addi %limit, %c1_i64 : i64
  %limit_plus_1_index = arith.index_cast %limit_plus_1 : i64 to index
  %more = arith.cmpi slt, %k, %limit_plus_1_index : index
  cf.cond_br %more, ^for_k_body, ^for_k_end
^for_k_body:
  // total += gcd(k, limit)
  %total.1 = memref.load %total.slot[] : memref<i64>
  %k_i64 = arith.index_cast %k : index to i64
  %gcd = func.call @gcd(%k_i64, %limit) : (i64, i64) -> i64
  %sum = arith.addi %total.1, %gcd : i64
  memref.store %sum, %total.slot[] : memref<i64>
  %next_k = arith.addi %k, %c1 : index
  cf.br ^for_k(%next_k : index)
^for_k_end:
  // return total
  %total.2 = memref.load %total.slot[] : memref<i64>
  return %total.2 : i64
}

func.func private @gcd(%a: i64, %b: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %a.slot = memref.alloca() : memref<i64>
  %b.slot = memref.alloca() : memref<i64>
  memref.store %a, %a.slot[] : memref<i64>
  memref.store %b, %b.slot[] : memref<i64>
  // while b != 0
  cf.br ^while
^while:
  %b.1 = memref.load %b.slot[] : memref<i64>
  %differs = arith.cmpi ne, %b.1, %c0_i64 : i64
  cf.cond_br %differs, ^while_body, ^while_end
^while_body:
  // quotient = a // b
  %a.1 = memref.load %a.slot[] : memref<i64>
  %b.2 = memref.load %b.slot[] : memref<i64>
  %quotient = arith.divsi %a.1, %b.2 : i64
  // remainder = a % b
  %a.2 = memref.load %a.slot[] : memref<i64>
  %b.3 = memref.load %b.slot[] : memref<i64>
  %remainder = arith.remsi %a.2, %b.3 : i64
  // a = b
  %b.4 = memref.load %b.slot[] : memref<i64>
  memref.store %b.4, %a.slot[] : memref<i64>
  // b = remainder
  memref.store %remainder, %b.slot[] : memref<i64>
  cf.br ^while
^while_end:
  // return a
  %a.3 = memref.load %a.slot[] : memref<i64>
  return %a.3 : i64
}
