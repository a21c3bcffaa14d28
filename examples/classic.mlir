// The classic language, with all three kinds of function and all five kinds of value.
// Try `mlirpy values` on it, and `mlirpy fmt --to modern`.

#next = (d0) -> (d0 + 1)

// An external function has no body.
extfunc @log(i32)

// A CFG function is a graph of blocks.
cfgfunc @double_if(i1, i32) -> i32 {
bb0(%flag: i1, %x: i32):
  cond_br %flag, bb1, bb2(%x : i32)
bb1:
  %twice = addi %x, %x : i32
  br bb2(%twice : i32)
bb2(%result: i32): // Each predecessor passes its own value.
  return %result : i32
}

// An ML function is a tree of loops and conditions.
mlfunc @shift_left(%data: memref<100xf32>) {
  for %i = 0 to 98 {
    %j = affine_apply #next(%i)
    %item = load %data[%j] : memref<100xf32>
    store %item, %data[%i] : memref<100xf32>
  }
  return
}
