// Twins merge across operand order, but not across predicates or without dominance.
// passes: cse
// run: @twins(1, 2) == 6
func.func @twins(%a: i32, %b: i32) -> i32 {
  %x = arith.addi %a, %b : i32
  %y = arith.addi %b, %a : i32
  %less = arith.cmpi slt, %a, %b : i32
  %more = arith.cmpi sgt, %a, %b : i32
  %either = arith.ori %less, %more : i1
  cf.cond_br %either, ^left, ^right
^left:
  %l = arith.addi %x, %y : i32
  return %l : i32
^right:
  %r = arith.addi %x, %y : i32
  return %r : i32
}
// -----
// A store or an unknown op between two loads keeps them apart, unless it is to other memory.
// passes: cse
func.func @loads(%m: memref<i32>, %n: memref<i32>, %v: i32) -> (i32, i32, i32, i32) {
  %own = memref.alloc() : memref<i32>
  %a = memref.load %m[] : memref<i32>
  memref.store %v, %own[] : memref<i32>
  %same = memref.load %m[] : memref<i32>
  memref.store %v, %n[] : memref<i32>
  %after_store = memref.load %m[] : memref<i32>
  "demo.anything"() : () -> ()
  %after_unknown = memref.load %m[] : memref<i32>
  return %a, %same, %after_store, %after_unknown : i32, i32, i32, i32
}
