// The sum overflows, and cancelling is still right.
// passes: canonicalize
// run: @undo(7, 2147483647) == 7
func.func @undo(%a: i32, %b: i32) -> i32 {
  %sum = arith.addi %a, %b : i32
  %back = arith.subi %sum, %b : i32
  return %back : i32
}
// -----
// Constants gather and wrap, and the promise not to overflow is not handed on.
// passes: canonicalize
// run: @gather(1) == (-57, 44, 0)
func.func @gather(%x: i8) -> (i8, i8, i1) {
  %c100 = arith.constant 100 : i8
  %c3 = arith.constant 3 : i8
  %true = arith.constant true
  %a = arith.subi %c100, %x overflow<nsw> : i8
  %b = arith.addi %c100, %a : i8
  %c = arith.muli %c100, %x : i8
  %d = arith.muli %c, %c3 : i8
  %e = arith.cmpi ugt, %c3, %x : i8
  %f = arith.xori %e, %true : i1
  return %b, %d, %f : i8, i8, i1
}
// -----
// Adding zero changes -0.0, and a division by zero is not folded.
// passes: canonicalize
// run: @zeros(-0.0) == (0.0, -0.0)
func.func @zeros(%x: f32) -> (f32, f32) {
  %zero = arith.constant 0.0 : f32
  %sum = arith.addf %x, %zero : f32
  %difference = arith.subf %x, %zero : f32
  return %sum, %difference : f32, f32
}
func.func @trap() -> i32 {
  %zero = arith.constant 0 : i32
  %q = arith.divsi %zero, %zero : i32
  return %q : i32
}
// -----
// Known branches go, then the blocks merge; a counter that only feeds itself is dead.
// passes: canonicalize
// run: @branches(3) == 3
func.func @branches(%n: i32) -> i32 {
  %true = arith.constant true
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  cf.cond_br %true, ^start, ^never
^never:
  return %zero : i32
^start:
  cf.br ^loop(%zero, %zero : i32, i32)
^loop(%i: i32, %unused: i32):
  %next = arith.addi %i, %one : i32
  %more = arith.addi %unused, %one : i32
  %again = arith.cmpi slt, %next, %n : i32
  cf.cond_br %again, ^loop(%next, %more : i32, i32), ^done
^done:
  return %next : i32
}
// -----
// Loops of no trip and of one, a value that a loop only passes round, and an `if` that selects.
// passes: canonicalize
// run: @regions(5, 2, True) == (5, 8, 5, 5)
func.func @regions(%x: index, %n: index, %c: i1) -> (index, index, index, index) {
  %c1 = arith.constant 1 : index
  %never = affine.for %i = 4 to 4 iter_args(%a = %x) -> index {
    affine.yield %i : index
  }
  %once = affine.for %i = 3 to 5 step 2 iter_args(%a = %x) -> index {
    %sum = arith.addi %a, %i : index
    affine.yield %sum : index
  }
  %same = scf.for %i = %c1 to %n step %c1 iter_args(%a = %x) -> index {
    scf.yield %a : index
  }
  %either = scf.if %c -> index {
    scf.yield %x : index
  } else {
    scf.yield %n : index
  }
  return %never, %once, %same, %either : index, index, index, index
}
// -----
// Maps compose into subscripts and bounds.
// passes: canonicalize
// run: @maps([1, 2, 3, 4, 5, 6, 7, 8], 2) == 15
func.func @maps(%m: memref<8xi32>, %n: index) -> i32 {
  %zero = arith.constant 0 : i32
  %end = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%n]
  %r = affine.for %i = 0 to %end iter_args(%sum = %zero) -> i32 {
    %a = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
    %b = affine.apply affine_map<(d0) -> (d0 * 2)>(%a)
    %x = affine.load %m[%b] : memref<8xi32>
    %next = arith.addi %sum, %x : i32
    affine.yield %next : i32
  }
  return %r : i32
}
// -----
// Classic stays classic: it has no `xori` with which to negate.
// passes: canonicalize
// run: @pick(True) == 0
cfgfunc @pick(i1) -> i1 {
bb0(%c: i1):
  %no = constant 0 : i1
  %yes = constant 1 : i1
  %not = select %c, %no, %yes : i1
  br bb1
bb1:
  return %not : i1
}
