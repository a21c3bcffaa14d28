// Kadane's algorithm: the greatest sum of a stretch, perhaps empty, of n numbers between -50 and
// 49.
//
// topic: dynamic programming
// arguments: 100, 20
// expected: 228
// further: 1..20, 0..999
// executed: 3146
// size: 53

func.func @main(%n: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c2_i64 = arith.constant 2 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %best.slot = memref.alloca() : memref<i64>
  %running.slot = memref.alloca() : memref<i64>
  %start.slot = memref.alloca() : memref<index>
  // spread = 100
  %spread = arith.constant 100 : i64
  // best = 0
  memref.store %c0_i64, %best.slot[] : memref<i64>
  // running = 0
  memref.store %c0_i64, %running.slot[] : memref<i64>
  // start = 0
  memref.store %c0, %start.slot[] : memref<index>
  // for i in range(n)
  cf.br ^for_i(%c0 : index)
^for_i(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^for_i_body, ^for_i_end
^for_i_body:
  // running += noise(seed, i) % spread - spread // 2
  %running.1 = memref.load %running.slot[] : memref<i64>
  %noise = func.call @noise(%seed, %i) : (i64, index) -> i64
  %rest = arith.remsi %noise, %spread : i64
  %spread_over_2 = arith.divsi %spread, %c2_i64 : i64
  %diff = arith.subi %rest, %spread_over_2 : i64
  %sum = arith.addi %running.1, %diff : i64
  memref.store %sum, %running.slot[] : memref<i64>
  // if running < 0
  %running.2 = memref.load %running.slot[] : memref<i64>
  %less = arith.cmpi slt, %running.2, %c0_i64 : i64
  cf.cond_br %less, ^then, ^join
^then:
  // running = 0
  memref.store %c0_i64, %running.slot[] : memref<i64>
  // start = i + 1
  %i_plus_1 = arith.addi %i, %c1 : index
  memref.store %i_plus_1, %start.slot[] : memref<index>
  cf.br ^join
^join:
  // if running > best
  %running.3 = memref.load %running.slot[] : memref<i64>
  %best.1 = memref.load %best.slot[] : memref<i64>
  %greater = arith.cmpi sgt, %running.3, %best.1 : i64
  cf.cond_br %greater, ^then2, ^join2
^then2:
  // best = running
  %running.4 = memref.load %running.slot[] : memref<i64>
  memref.store %running.4, %best.slot[] : memref<i64>
  cf.br ^join2
^join2:
  %next_i = arith.addi %i, %c1 : index
  cf.br ^for_i(%next_i : index)
^for_i_end:
  // return best
  %best.2 = memref.load %best.slot[] : memref<i64>
  return %best.2 : i64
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
