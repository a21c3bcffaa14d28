// The 0/1 knapsack: the greatest worth of a choice among n items whose weights fit in the room.
//
// topic: dynamic programming
// arguments: 12, 30, 5
// expected: 199
// further: 1..6, 0..15, 0..999
// executed: 7087
// size: 74

func.func @main(%n: index, %room: index, %seed: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c10_i64 = arith.constant 10 : i64
  %c50_i64 = arith.constant 50 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // weight = ints(n)
  %weight = memref.alloc(%n) : memref<?xi64>
  // worth = ints(n)
  %worth = memref.alloc(%n) : memref<?xi64>
  // best = ints(room + 1)
  %room_plus_1 = arith.addi %room, %c1 : index
  %best = memref.alloc(%room_plus_1) : memref<?xi64>
  // fill(weight, n, seed, 10)
  func.call @fill(%weight, %n, %seed, %c10_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // fill(worth, n, seed + 1, 50)
  %seed_plus_1 = arith.addi %seed, %c1_i64 : i64
  func.call @fill(%worth, %n, %seed_plus_1, %c50_i64) : (memref<?xi64>, index, i64, i64) -> ()
  // clear(best, room + 1, 0)
  %room_plus_1.1 = arith.addi %room, %c1 : index
  func.call @clear(%best, %room_plus_1.1, %c0_i64) : (memref<?xi64>, index, i64) -> ()
  // for i in range(n)
  scf.for %i = %c0 to %n step %c1 {
    // Go downwards, so that no item is packed twice.
    // for k in range(room + 1)
    %room_plus_1.2 = arith.addi %room, %c1 : index
    scf.for %k = %c0 to %room_plus_1.2 step %c1 {
      // if weight[i] <= room - k
      %weight_i = memref.load %weight[%i] : memref<?xi64>
      %room_minus_k = arith.subi %room, %k : index
      %room_minus_k_i64 = arith.index_cast %room_minus_k : index to i64
      %at_most = arith.cmpi sle, %weight_i, %room_minus_k_i64 : i64
      scf.if %at_most {
        // best[room - k] = max(best[room - k], best[room - k - weight[i]] + worth[i])
        %room_minus_k.1 = arith.subi %room, %k : index
        %best_elem = memref.load %best[%room_minus_k.1] : memref<?xi64>
        %room_minus_k.2 = arith.subi %room, %k : index
        %room_minus_k_i64.1 = arith.index_cast %room_minus_k.2 : index to i64
        %weight_i.1 = memref.load %weight[%i] : memref<?xi64>
        %diff = arith.subi %room_minus_k_i64.1, %weight_i.1 : i64
        %diff_index = arith.index_cast %diff : i64 to index
        %best_elem.1 = memref.load %best[%diff_index] : memref<?xi64>
        %worth_i = memref.load %worth[%i] : memref<?xi64>
        %sum = arith.addi %best_elem.1, %worth_i : i64
        %larger = arith.maxsi %best_elem, %sum : i64
        %room_minus_k.3 = arith.subi %room, %k : index
        memref.store %larger, %best[%room_minus_k.3] : memref<?xi64>
      }
    }
  }
  // return best[room]
  %best_room = memref.load %best[%room] : memref<?xi64>
  memref.dealloc %weight : memref<?xi64>
  memref.dealloc %worth : memref<?xi64>
  memref.dealloc %best : memref<?xi64>
  return %best_room : i64
}

// Make up n numbers below the limit.
func.func private @fill(%a: memref<?xi64>, %n: index, %seed: i64, %limit: i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // for i in range(n)
  scf.for %i = %c0 to %n step %c1 {
    // a[i] = noise(seed, i) % limit
    %noise = func.call @noise(%seed, %i) : (i64, index) -> i64
    %rest = arith.remsi %noise, %limit : i64
    memref.store %rest, %a[%i] : memref<?xi64>
  }
  return
}

func.func private @clear(%a: memref<?xi64>, %n: index, %value: i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // for i in range(n)
  scf.for %i = %c0 to %n step %c1 {
    // a[i] = value
    memref.store %value, %a[%i] : memref<?xi64>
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
