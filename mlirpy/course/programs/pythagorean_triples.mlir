// The sum of the perimeters of all right triangles with whole sides up to n, found by trying every
// triple.
//
// topic: number theory
// arguments: 20
// expected: 190
// further: 1..13
// executed: 25148
// size: 31

func.func @main(%n: index) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %total.slot = memref.alloca() : memref<i64>
  // total = 0
  memref.store %c0_i64, %total.slot[] : memref<i64>
  // for i in range(1, n + 1)
  affine.for %i = 1 to affine_map<()[n] -> (n + 1)>()[%n] {
    // for j in range(i, n + 1)
    affine.for %j = affine_map<(i) -> (i)>(%i) to affine_map<()[n] -> (n + 1)>()[%n] {
      // for k in range(j, n + 1)
      affine.for %k = affine_map<(j) -> (j)>(%j) to affine_map<()[n] -> (n + 1)>()[%n] {
        // if square(i) + square(j) == square(k)
        %i_i64 = arith.index_cast %i : index to i64
        %square = func.call @square(%i_i64) : (i64) -> i64
        %j_i64 = arith.index_cast %j : index to i64
        %square.1 = func.call @square(%j_i64) : (i64) -> i64
        %sum = arith.addi %square, %square.1 : i64
        %k_i64 = arith.index_cast %k : index to i64
        %square.2 = func.call @square(%k_i64) : (i64) -> i64
        %equal = arith.cmpi eq, %sum, %square.2 : i64
        scf.if %equal {
          // total += i + j + k
          %total.1 = memref.load %total.slot[] : memref<i64>
          %i_plus_j = arith.addi %i, %j : index
          %sum.1 = arith.addi %i_plus_j, %k : index
          %sum_i64 = arith.index_cast %sum.1 : index to i64
          %sum.2 = arith.addi %total.1, %sum_i64 : i64
          memref.store %sum.2, %total.slot[] : memref<i64>
        }
      }
    }
  }
  // return total
  %total.2 = memref.load %total.slot[] : memref<i64>
  return %total.2 : i64
}

func.func private @square(%x: i64) -> i64 {
  // return x * x
  %x_times_x = arith.muli %x, %x : i64
  return %x_times_x : i64
}
