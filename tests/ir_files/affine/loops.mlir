#lower = affine_map<(d0)[s0] -> (d0 - s0, 0)>
#inside = affine_set<(d0)[s0] : (d0 - 1 >= 0, s0 - d0 == 0)>
func.func @nest(%n: index, %m: memref<?x8xf32>, %zero: f32) -> f32 {
  affine.for %i = -2 to %n step 2 {
    affine.for %j = max #lower(%i)[%n] to min affine_map<(d0) -> (d0 + 4, 8)>(%i) {
      %k = affine.apply affine_map<(d0)[s0] -> (d0 * 2 + s0)>(%j)[%n] {demo.note}
      %least = affine.min #lower(%i)[%n]
      %most = affine.max #lower(%i, %n)
      %x = affine.load %m[%k - symbol(%n) floordiv 2, %j] : memref<?x8xf32>
      affine.if #inside(%j)[%n] {
        affine.store %x, %m[%j, %j] {demo.note} : memref<?x8xf32>
      }
      affine.if #inside(%i)[%n] {
      } else {
      } {demo.note}
    } {demo.note}
  }
  %sum:2 = affine.for %i = 0 to 8 iter_args(%a = %zero, %b = %n) -> (f32, index) {
    %c = affine.if #inside(%i)[%n] -> f32 {
      affine.yield %a : f32
    } else {
      affine.yield %zero : f32
    }
    affine.yield %c, %b : f32, index
  }
  affine.for %i = affine_map<(d0) -> (3)>(%n) to affine_map<(d0) -> (d0)>(%n) {
    affine.yield {demo.note}
  }
  return %sum#0 : f32
}

// -----

// An alias may stand for a constant bound.
#four = 4 : index
affine.for %i = -0x10 to #four {
}
