// Calls, stores and unknown ops stay; a carried value that nothing reads goes.
// passes: dce
func.func private @log(i32) -> i32
func.func @f(%m: memref<i32>, %x: i32) -> i32 {
  %dead = arith.muli %x, %x : i32
  %ignored = call @log(%x) : (i32) -> i32
  %unknown = "demo.op"() : () -> i32
  %r:2 = affine.for %i = 0 to 4 iter_args(%a = %dead, %b = %x) -> (i32, i32) {
    %a2 = arith.addi %a, %x : i32
    %b2 = arith.addi %b, %x : i32
    memref.store %b2, %m[] : memref<i32>
    affine.yield %a2, %b2 : i32, i32
  }
  return %r#1 : i32
^unreachable:
  return %dead : i32
}
// -----
// passes: symbol-dce
func.func private @unused() {
  call @also_unused() : () -> ()
  return
}
func.func private @also_unused()
func.func private @mentioned()
func.func private @exported() attributes {deco.on = [{kind = "linkage", args = ["e", "export"]}]}
func.func @main() attributes {demo.handler = @mentioned} {
  return
}
