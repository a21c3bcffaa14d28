func.func @bands(%n: index, %m: memref<?x?xf32>, %k: i32, %s: si32, %u: ui32) {
  affine.parallel () = () to () {
  }
  affine.parallel (%i, %j) = (0, -1) to (symbol(%n), %n ceildiv 2) step (2, 1 + 2) {
    affine.parallel (%p, %q) = (max(%j, %i - 4), %i) to (min(%i + 32, symbol(%n)), %j + %i) {
    } {demo.note}
    %r:2 = affine.parallel (%p) = (%i) to (%j) reduce ("addf", "muli") -> (f32, i32) {
      %x = affine.load %m[%p, %i] : memref<?x?xf32>
      affine.yield %x, %k : f32, i32
    }
  }
  %r:3 = affine.parallel (%i) = (0) to (4) reduce ("maxs", "minu", "assign") -> (si32, ui32, index) {
    affine.yield %s, %u, %i : si32, ui32, index
  }
  return
}

// -----
// Only the generic form can say an operand that the bounds do not mention.
func.func @unused_operand(%n: index) {
  "affine.parallel"(%n) <{lowerBoundsGroups = dense<1> : tensor<1xi32>, lowerBoundsMap = affine_map<(d0) -> (0)>, reductions = [], steps = [1], upperBoundsGroups = dense<1> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (4)>}> ({
  ^bb0(%i: index):
    affine.yield
  }) : (index) -> ()
  return
}

// -----
func.func @located(%x: f32) {
  affine.parallel (%i loc("i")) = (0) to (4) {
    affine.for %j loc("j") = 0 to 4 iter_args(%a loc("a") = %x) -> f32 {
      affine.yield %a : f32
    }
  }
  return
}
