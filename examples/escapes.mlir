!row = memref<4xi32>
!entry = !agg.struct<key: i32, data: !row>

func.func private @print(!row)

func.func @build(%key: i32) -> !entry {
  %scratch = memref.alloc() : !row
  %kept = memref.alloc() : !row
  %shown = memref.alloc() : !row
  %slot = agg.alloca : () -> !agg.ptr<!row>

  affine.store %key, %scratch[0] : !row
  memref.copy %scratch, %kept : !row to !row
  memref.dealloc %scratch : !row

  // Storing an address in a local cell is harmless, until it is loaded and passed on.
  agg.store %shown, %slot : (!row, !agg.ptr<!row>) -> ()
  %again = agg.load %slot : (!agg.ptr<!row>) -> !row
  func.call @print(%again) : (!row) -> ()

  %entry = agg.make %key, %kept : (i32, !row) -> !entry
  return %entry : !entry
}
