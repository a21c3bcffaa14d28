// Three times the larger of two numbers.
func.func @triple_max(%a: i32, %b: i32) -> i32 {
  %less = arith.cmpi slt, %a, %b : i32
  %max = arith.select %less, %b, %a : i32
  %twice = arith.addi %max, %max : i32
  %thrice = arith.addi %twice, %max : i32
  return %thrice : i32
}

// The sum of the first n elements, with a loop that is an op.
func.func @sum(%data: memref<?xi32>, %n: index) -> i32 {
  %zero = arith.constant 0 : i32
  %total = affine.for %i = 0 to %n iter_args(%so_far = %zero) -> i32 {
    %item = affine.load %data[%i] : memref<?xi32>
    %next = arith.addi %so_far, %item : i32
    affine.yield %next : i32
  }
  return %total : i32
}

// Twice x if the flag is set, with branches.
func.func @double_if(%flag: i1, %x: i32) -> i32 {
  cf.cond_br %flag, ^double, ^done(%x : i32)
^double:
  %twice = arith.addi %x, %x : i32
  cf.br ^done(%twice : i32)
^done(%result: i32):
  return %result : i32
}
