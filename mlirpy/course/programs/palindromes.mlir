// The sum of the numbers below n that read the same backwards when written in the given base.
//
// topic: number theory
// arguments: 150, 10
// expected: 1145
// further: 1..40, 2..16
// executed: 8489
// size: 57

func.func @main(%n: index, %base: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total.slot = memref.alloca() : memref<i64>
  %trace.slot = memref.alloca() : memref<i64>
  %remaining.slot = memref.alloca() : memref<i64>
  %mirrored.slot = memref.alloca() : memref<i64>
  // tracing = 0
  %tracing = arith.constant 0 : i64
  // total = 0
  memref.store %c0_i64, %total.slot[] : memref<i64>
  // trace = 0
  memref.store %c0_i64, %trace.slot[] : memref<i64>
  // for k in range(n)
  cf.br ^for_k(%c0 : index)
^for_k(%k: index):
  %more = arith.cmpi slt, %k, %n : index
  cf.cond_br %more, ^for_k_body, ^for_k_end
^for_k_body:
  // remaining = k
  %k_i64 = arith.index_cast %k : index to i64
  memref.store %k_i64, %remaining.slot[] : memref<i64>
  // mirrored = 0
  memref.store %c0_i64, %mirrored.slot[] : memref<i64>
  // while remaining > 0
  cf.br ^while
^while:
  %remaining.1 = memref.load %remaining.slot[] : memref<i64>
  %greater = arith.cmpi sgt, %remaining.1, %c0_i64 : i64
  cf.cond_br %greater, ^while_body, ^while_end
^while_body:
  // mirrored = mirrored * base + remaining - remaining // base * base
  %mirrored.1 = memref.load %mirrored.slot[] : memref<i64>
  %mirrored_times_base = arith.muli %mirrored.1, %base : i64
  %remaining.2 = memref.load %remaining.slot[] : memref<i64>
  %sum = arith.addi %mirrored_times_base, %remaining.2 : i64
  %remaining.3 = memref.load %remaining.slot[] : memref<i64>
  %remaining_over_base = arith.divsi %remaining.3, %base : i64
  %product = arith.muli %remaining_over_base, %base : i64
  %diff = arith.subi %sum, %product : i64
  memref.store %diff, %mirrored.slot[] : memref<i64>
  // remaining = remaining // base
  %remaining.4 = memref.load %remaining.slot[] : memref<i64>
  %remaining_over_base.1 = arith.divsi %remaining.4, %base : i64
  memref.store %remaining_over_base.1, %remaining.slot[] : memref<i64>
  // if tracing != 0
  %differs = arith.cmpi ne, %tracing, %c0_i64 : i64
  cf.cond_br %differs, ^then, ^join
^then:
  // trace = trace * base + mirrored
  %trace.1 = memref.load %trace.slot[] : memref<i64>
  %trace_times_base = arith.muli %trace.1, %base : i64
  %mirrored.2 = memref.load %mirrored.slot[] : memref<i64>
  %sum.1 = arith.addi %trace_times_base, %mirrored.2 : i64
  memref.store %sum.1, %trace.slot[] : memref<i64>
  cf.br ^join
^join:
  cf.br ^while
^while_end:
  // if mirrored == k
  %mirrored.3 = memref.load %mirrored.slot[] : memref<i64>
  %k_i64.1 = arith.index_cast %k : index to i64
  %equal = arith.cmpi eq, %mirrored.3, %k_i64.1 : i64
  cf.cond_br %equal, ^then2, ^join2
^then2:
  // total += k
  %total.1 = memref.load %total.slot[] : memref<i64>
  %k_i64.2 = arith.index_cast %k : index to i64
  %total_plus_k = arith.addi %total.1, %k_i64.2 : i64
  memref.store %total_plus_k, %total.slot[] : memref<i64>
  cf.br ^join2
^join2:
  %next_k = arith.addi %k, %c1 : index
  cf.br ^for_k(%next_k : index)
^for_k_end:
  // return total + trace
  %total.2 = memref.load %total.slot[] : memref<i64>
  %trace.2 = memref.load %trace.slot[] : memref<i64>
  %total_plus_trace = arith.addi %total.2, %trace.2 : i64
  return %total_plus_trace : i64
}
