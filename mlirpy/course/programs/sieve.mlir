// The sieve of Eratosthenes: the sum of the primes up to n.
//
// topic: number theory
// arguments: 400
// expected: 13887
// further: 1..60
// executed: 5598
// size: 42

func.func @main(%n: index) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %total.slot = memref.alloca() : memref<i64>
  %crossed_out.slot = memref.alloca() : memref<i64>
  // is_prime = ints(n + 1)
  %n_plus_1 = arith.addi %n, %c1 : index
  %is_prime = memref.alloc(%n_plus_1) : memref<?xi64>
  // clear(is_prime, n + 1, 1)
  %n_plus_1.1 = arith.addi %n, %c1 : index
  func.call @clear(%is_prime, %n_plus_1.1, %c1_i64) : (memref<?xi64>, index, i64) -> ()
  // total = 0
  memref.store %c0_i64, %total.slot[] : memref<i64>
  // crossed_out = 0
  memref.store %c0_i64, %crossed_out.slot[] : memref<i64>
  // for p in range(2, n + 1)
  %n_plus_1.2 = arith.addi %n, %c1 : index
  scf.for %p = %c2 to %n_plus_1.2 step %c1 {
    // if is_prime[p] == 1
    %is_prime_p = memref.load %is_prime[%p] : memref<?xi64>
    %equal = arith.cmpi eq, %is_prime_p, %c1_i64 : i64
    scf.if %equal {
      // total += p
      %total.1 = memref.load %total.slot[] : memref<i64>
      %p_i64 = arith.index_cast %p : index to i64
      %total_plus_p = arith.addi %total.1, %p_i64 : i64
      memref.store %total_plus_p, %total.slot[] : memref<i64>
      // for k in range(p * p, n + 1, p)
      %p_times_p = arith.muli %p, %p : index
      %n_plus_1.3 = arith.addi %n, %c1 : index
      scf.for %k = %p_times_p to %n_plus_1.3 step %p {
        // is_prime[k] = 0
        memref.store %c0_i64, %is_prime[%k] : memref<?xi64>
        // crossed_out += 1
        %crossed_out.1 = memref.load %crossed_out.slot[] : memref<i64>
        %crossed_out_plus_1 = arith.addi %crossed_out.1, %c1_i64 : i64
        memref.store %crossed_out_plus_1, %crossed_out.slot[] : memref<i64>
      }
    }
  }
  // return total
  %total.2 = memref.load %total.slot[] : memref<i64>
  memref.dealloc %is_prime : memref<?xi64>
  return %total.2 : i64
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
