// The loop may not run, so the division stays. The product leaves both loops.
// passes: loop-invariant-code-motion
// run: @guarded(0, 1, 0, [0]) == None
func.func @guarded(%n: index, %a: i32, %b: i32, %m: memref<1xi32>) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %product = arith.muli %a, %a : i32
      %quotient = arith.divsi %product, %b : i32
      affine.store %quotient, %m[0] : memref<1xi32>
    }
  }
  return
}
// -----
// A load leaves a loop that surely runs, unless the loop may write what it reads.
// passes: loop-invariant-code-motion
func.func @loads(%m: memref<i32>, %n: memref<i32>) {
  %own = memref.alloc() : memref<4xi32>
  affine.for %i = 0 to 4 {
    %hoisted = affine.load %m[] : memref<i32>
    affine.store %hoisted, %own[%i] : memref<4xi32>
  }
  affine.for %i = 0 to 4 {
    %stays = affine.load %m[] : memref<i32>
    %twice = arith.addi %stays, %stays : i32
    affine.store %twice, %n[] : memref<i32>
  }
  return
}
// -----
// A map that may divide by zero is not hoisted either.
// passes: loop-invariant-code-motion
// run: @symbolic(0, 0) == 0
func.func @symbolic(%n: index, %k: index) -> index {
  %r = affine.for %i = 0 to %n iter_args(%x = %n) -> index {
    %q = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%n, %k]
    affine.yield %q : index
  }
  return %r : index
}
// -----
// passes: loop-invariant-code-motion
// run: @natural(3) == 9
func.func @natural(%a: i32) -> i32 {
  cf.br ^loop(%a : i32)
^loop(%x: i32):
  %square = arith.muli %a, %a : i32
  %next = arith.addi %x, %a : i32
  %again = arith.cmpi slt, %next, %square : i32
  cf.cond_br %again, ^loop(%next : i32), ^done
^done:
  return %next : i32
}
