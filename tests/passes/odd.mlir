// In a graph, ops may feed one another in a ring.
%zero = arith.constant 0 : i32
%a = arith.addi %b, %zero : i32
%b = arith.addi %a, %zero : i32
"demo.use"(%a, %b) : (i32, i32) -> ()
// -----
%two = arith.constant 2 : i32
%a = arith.muli %b, %two : i32
%b = arith.muli %a, %two : i32
"demo.use"(%a, %b) : (i32, i32) -> ()
// -----
%true = arith.constant true
%a = arith.xori %b, %true : i1
%b = arith.xori %a, %true : i1
%x:2 = "demo.make"() : () -> (i32, i32)
%s = arith.select %a, %x#0, %x#1 : i32
"demo.use"(%s, %b) : (i32, i1) -> ()
// -----
%true = arith.constant true
%r = scf.if %true -> i32 { scf.yield %r : i32 } else { scf.yield %r : i32 }
%e = scf.execute_region -> i32 { scf.yield %u : i32 }
%u = arith.addi %e, %e : i32
%m = affine.apply affine_map<(d0) -> (d0)>(%m)
"demo.use"(%r, %e, %m) : (i32, i32, index) -> ()
// -----
// So may they in a block that cannot be reached.
func.func private @same(%x: i32) -> i32 { return %x : i32 }
func.func @f(%a: i32, %n: index) -> i32 {
  return %a : i32
^never:
  %x = call @same(%x) : (i32) -> i32
  %y = call @same(%z) : (i32) -> i32
  %z = arith.addi %y, %x : i32
  %r = scf.for %i = %n to %n step %n iter_args(%k = %r) -> i32 { scf.yield %k : i32 }
  return %z : i32
}
// -----
func.func @f(%a: i32) -> i32 {
  %m = memref.alloca() : memref<i32>
  memref.store %a, %m[] : memref<i32>
  cf.br ^end
^never:
  memref.store %v, %m[] : memref<i32>
  %v = memref.load %m[] : memref<i32>
  %w = arith.addi %u, %u : i32
  memref.store %w, %m[] : memref<i32>
  %u = memref.load %m[] : memref<i32>
  cf.br ^end
^end:
  %r = memref.load %m[] : memref<i32>
  return %r : i32
}
// -----
// A loop that is cut off while the pass runs.
func.func @f(%a: i32, %c: i1) -> i32 {
  %false = arith.constant false
  %two = arith.constant 2 : i32
  cf.cond_br %false, ^loop(%a : i32), ^end(%a : i32)
^loop(%x: i32):
  %y = arith.muli %x, %two : i32
  "demo.use"(%y) : (i32) -> ()
  %z = arith.muli %y, %two : i32
  cf.cond_br %c, ^loop(%z : i32), ^end(%z : i32)
^end(%r: i32):
  return %r : i32
}
// -----
// As a symbol, `affine.apply` takes any value but a dim. These turn out to be dims.
func.func @f(%c: i1) {
  %zero = arith.constant 0 : index
  affine.for %i = 0 to 4 {
    %same = arith.addi %i, %zero : index
    %a = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%same]
    "demo.use"(%a) : (index) -> ()
  }
  return
}
// -----
func.func @f() {
  %m = memref.alloca() : memref<index>
  affine.for %i = 0 to 4 {
    memref.store %i, %m[] : memref<index>
    %same = memref.load %m[] : memref<index>
    %a = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%same]
    %b = affine.min affine_map<()[s0] -> (s0 * 2, 3)>()[%same]
    "demo.use"(%a, %b) : (index, index) -> ()
  }
  return
}
// -----
func.func private @same(%x: index) -> index { return %x : index }
func.func @f() {
  affine.for %i = 0 to 4 {
    %same = func.call @same(%i) : (index) -> index
    %a = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%same]
    "demo.use"(%a) : (index) -> ()
  }
  return
}
// -----
// An irreducible loop, unknown branches, and unknown regions.
func.func @f(%c: i1, %a: i32) -> i32 {
  %m = memref.alloca() : memref<i32>
  memref.store %a, %m[] : memref<i32>
  cf.cond_br %c, ^left(%a : i32), ^right(%a : i32)
^left(%x: i32):
  %k = arith.addi %a, %a : i32
  memref.store %k, %m[] : memref<i32>
  cf.cond_br %c, ^right(%x : i32), ^odd
^right(%y: i32):
  %t = "demo.branch"(%y)[^left, ^end] : (i32) -> i32
^odd:
  "demo.region"() ({
    %one = arith.constant 1 : i32
    %v = memref.load %m[] : memref<i32>
    %two = arith.addi %one, %one : i32
    scf.if %c { "demo.use"(%two, %v) : (i32, i32) -> () }
    "demo.go"()[^more] : () -> ()
  ^more:
    cf.br ^last
  ^last:
    "demo.end"() : () -> ()
  }, {}, { ^empty: }) : () -> ()
  "demo.go"()[^end] : () -> ()
^end:
  %r = memref.load %m[] : memref<i32>
  return %r : i32
}
// -----
// Modules in modules, and in a function.
module @outer {
  func.func private @g() -> i32 { %c = arith.constant 1 : i32 return %c : i32 }
  module @inner {
    func.func private @g() -> i32 { %c = arith.constant 2 : i32 return %c : i32 }
    func.func @f() -> i32 { %r = call @g() : () -> i32 return %r : i32 }
  }
  func.func @f() -> i32 {
    builtin.module {
      memref.store %v, %m[] : memref<i32>
      %v = memref.load %m[] : memref<i32>
      %m = memref.alloca() : memref<i32>
      "demo.use"(%v) : (i32) -> ()
    }
    %r = call @g() : () -> i32
    return %r : i32
  }
  "demo.mention"() {of = @inner::@f} : () -> ()
}
// -----
// Poison, vectors and tensors.
func.func @f(%v: vector<[4]xi32>, %t: tensor<?xi32>, %c: vector<2xi1>, %w: vector<2xi1>, %z: i0)
    -> (vector<[4]xi32>, tensor<?xi32>, vector<2xi1>, i32, tensor<0xi32>, i0) {
  %two = arith.constant dense<2> : vector<[4]xi32>
  %a = arith.muli %v, %two : vector<[4]xi32>
  %b = arith.muli %a, %two : vector<[4]xi32>
  %d = arith.subi %t, %t : tensor<?xi32>
  %e = arith.subi %d, %t : tensor<?xi32>
  %ones = arith.constant dense<true> : vector<2xi1>
  %not = arith.xori %c, %ones : vector<2xi1>
  %s = arith.select %not, %w, %ones : vector<2xi1>, vector<2xi1>
  %p = ub.poison : i32
  %q = arith.addi %p, %p : i32
  %none = arith.constant dense<> : tensor<0xi32>
  %n = arith.addi %none, %none : tensor<0xi32>
  %y = arith.subi %z, %z : i0
  %bad = ub.poison : i1
  cf.cond_br %bad, ^end(%q : i32), ^end(%p : i32)
^end(%r: i32):
  return %b, %e, %s, %r, %n, %y : vector<[4]xi32>, tensor<?xi32>, vector<2xi1>, i32, tensor<0xi32>, i0
}
// -----
// Affine ops whose operands are valid only because of where they stand.
func.func private @fill(%m: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to %n { affine.store %x, %m[%i] : memref<?xf32> }
  return
}
func.func @f(%m: memref<?xf32>, %n: index, %x: f32, %c: i1) {
  %four = arith.constant 4 : index
  cf.cond_br %c, ^work(%n : index), ^work(%four : index)
^work(%k: index):
  affine.for %i = 0 to %k {
    %part = arith.divui %k, %four : index
    %size = memref.dim %m, %k : memref<?xf32>
    affine.for %j = 0 to %part { affine.store %x, %m[%j + symbol(%part)] : memref<?xf32> }
    func.call @fill(%m, %i, %x) : (memref<?xf32>, index, f32) -> ()
    %v = affine.vector_load %m[%i + symbol(%part)] : memref<?xf32>, vector<2xf32>
    "demo.use"(%v) : (vector<2xf32>) -> ()
  }
  call @fill(%m, %k, %x) : (memref<?xf32>, index, f32) -> ()
  return
}
// -----
// Cut off, this loop becomes a ring, in which each product offers a larger constant.
func.func @f(%a: i32, %c: i1) -> i32 {
  %false = arith.constant false
  %three = arith.constant 3 : i32
  cf.cond_br %false, ^loop(%a : i32), ^end(%a : i32)
^loop(%x: i32):
  cf.cond_br %c, ^latch, ^end(%x : i32)
^latch:
  %y = arith.muli %x, %three : i32
  %z = arith.muli %y, %three : i32
  "demo.use"(%z) : (i32) -> ()
  cf.br ^loop(%y : i32)
^end(%r: i32):
  return %r : i32
}
