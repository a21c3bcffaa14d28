// A checksum of the inverses of 1 to n modulo the prime 1009, by the extended Euclidean algorithm.
//
// topic: number theory
// arguments: 60
// expected: 156805
// further: 1..20
// executed: 12596
// size: 85

func.func @main(%n: index) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c9_i64 = arith.constant 9 : i64
  %c1000_i64 = arith.constant 1000 : i64
  %c1 = arith.constant 1 : index
  %hash.slot = memref.alloca() : memref<i64>
  // hash = 0
  memref.store %c0_i64, %hash.slot[] : memref<i64>
  // for k in range(1, n + 1)
  cf.br ^for_k(%c1 : index)
^for_k(%k: index):
  %n_plus_1 = arith.addi %n, %c1 : index
  %more = arith.cmpi slt, %k, %n_plus_1 : index
  cf.cond_br %more, ^for_k_body, ^for_k_end
^for_k_body:
  // hash = mix(hash, inverse(k, 1000 + 9))
  %hash.1 = memref.load %hash.slot[] : memref<i64>
  %k_i64 = arith.index_cast %k : index to i64
  %sum = arith.addi %c1000_i64, %c9_i64 : i64
  %inverse = func.call @inverse(%k_i64, %sum) : (i64, i64) -> i64
  %mix = func.call @mix(%hash.1, %inverse) : (i64, i64) -> i64
  memref.store %mix, %hash.slot[] : memref<i64>
  %next_k = arith.addi %k, %c1 : index
  cf.br ^for_k(%next_k : index)
^for_k_end:
  // return hash
  %hash.2 = memref.load %hash.slot[] : memref<i64>
  return %hash.2 : i64
}

// All along, a = x * a_factor + modulus * a_other, and likewise for b.
func.func private @inverse(%x: i64, %modulus: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %a.slot = memref.alloca() : memref<i64>
  %b.slot = memref.alloca() : memref<i64>
  %a_factor.slot = memref.alloca() : memref<i64>
  %b_factor.slot = memref.alloca() : memref<i64>
  %a_other.slot = memref.alloca() : memref<i64>
  %b_other.slot = memref.alloca() : memref<i64>
  // a = x
  memref.store %x, %a.slot[] : memref<i64>
  // b = modulus
  memref.store %modulus, %b.slot[] : memref<i64>
  // a_factor = 1
  memref.store %c1_i64, %a_factor.slot[] : memref<i64>
  // b_factor = 0
  memref.store %c0_i64, %b_factor.slot[] : memref<i64>
  // a_other = 0
  memref.store %c0_i64, %a_other.slot[] : memref<i64>
  // b_other = 1
  memref.store %c1_i64, %b_other.slot[] : memref<i64>
  // while b != 0
  cf.br ^while
^while:
  %b.1 = memref.load %b.slot[] : memref<i64>
  %differs = arith.cmpi ne, %b.1, %c0_i64 : i64
  cf.cond_br %differs, ^while_body, ^while_end
^while_body:
  // new_b = a - a // b * b
  %a.1 = memref.load %a.slot[] : memref<i64>
  %a.2 = memref.load %a.slot[] : memref<i64>
  %b.2 = memref.load %b.slot[] : memref<i64>
  %a_over_b = arith.divsi %a.2, %b.2 : i64
  %b.3 = memref.load %b.slot[] : memref<i64>
  %product = arith.muli %a_over_b, %b.3 : i64
  %new_b = arith.subi %a.1, %product : i64
  // new_factor = a_factor - a // b * b_factor
  %a_factor.1 = memref.load %a_factor.slot[] : memref<i64>
  %a.3 = memref.load %a.slot[] : memref<i64>
  %b.4 = memref.load %b.slot[] : memref<i64>
  %a_over_b.1 = arith.divsi %a.3, %b.4 : i64
  %b_factor.1 = memref.load %b_factor.slot[] : memref<i64>
  %product.1 = arith.muli %a_over_b.1, %b_factor.1 : i64
  %new_factor = arith.subi %a_factor.1, %product.1 : i64
  // new_other = a_other - a // b * b_other
  %a_other.1 = memref.load %a_other.slot[] : memref<i64>
  %a.4 = memref.load %a.slot[] : memref<i64>
  %b.5 = memref.load %b.slot[] : memref<i64>
  %a_over_b.2 = arith.divsi %a.4, %b.5 : i64
  %b_other.1 = memref.load %b_other.slot[] : memref<i64>
  %product.2 = arith.muli %a_over_b.2, %b_other.1 : i64
  %new_other = arith.subi %a_other.1, %product.2 : i64
  // a = b
  %b.6 = memref.load %b.slot[] : memref<i64>
  memref.store %b.6, %a.slot[] : memref<i64>
  // a_factor = b_factor
  %b_factor.2 = memref.load %b_factor.slot[] : memref<i64>
  memref.store %b_factor.2, %a_factor.slot[] : memref<i64>
  // a_other = b_other
  %b_other.2 = memref.load %b_other.slot[] : memref<i64>
  memref.store %b_other.2, %a_other.slot[] : memref<i64>
  // b = new_b
  memref.store %new_b, %b.slot[] : memref<i64>
  // b_factor = new_factor
  memref.store %new_factor, %b_factor.slot[] : memref<i64>
  // b_other = new_other
  memref.store %new_other, %b_other.slot[] : memref<i64>
  cf.br ^while
^while_end:
  // return (a_factor + modulus) % modulus
  %a_factor.2 = memref.load %a_factor.slot[] : memref<i64>
  %a_factor_plus_modulus = arith.addi %a_factor.2, %modulus : i64
  %rest = arith.remsi %a_factor_plus_modulus, %modulus : i64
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
