func.func @memory(%n: index, %m: memref<?x8xf32>, %fast: memref<64xf32, 1>, %tag: memref<2xi32>) {
  affine.for %i = 0 to %n {
    affine.prefetch %m[%i + 1, 0], read, locality<3>, data {demo.note} : memref<?x8xf32>
    affine.prefetch %m[symbol(%i), %i], write, locality<0>, instr : memref<?x8xf32>
    %v = affine.vector_load %m[%i, symbol(%n) mod 4] {demo.note} : memref<?x8xf32>, vector<4xf32>
    affine.vector_store %v, %fast[%i * 4] : memref<64xf32, 1>, vector<4xf32>
    affine.dma_start %m[%i, 0], %fast[%i * 8], %tag[%i mod 2], %n : memref<?x8xf32>, memref<64xf32, 1>, memref<2xi32>
    affine.dma_start %fast[0], %m[symbol(%n), %i], %tag[0], %n, %i, %n : memref<64xf32, 1>, memref<?x8xf32>, memref<2xi32>
    affine.dma_start %fast[0], %fast[8], %tag[0], %n, : memref<64xf32, 1>, memref<64xf32, 1>, memref<2xi32>
    affine.dma_wait %tag[%i mod 2], %n : memref<2xi32>
    "affine.dma_wait"(%tag, %n) {demo.note, tag_map = affine_map<() -> (0)>} : (memref<2xi32>, index) -> ()
  }
  return
}

// -----
func.func @indices(%n: index, %m: memref<?x?xf32>) {
  affine.for %i = 0 to %n {
    %a:2 = affine.delinearize_index %i into (%n, 8) : index, index
    %b:3 = affine.delinearize_index %i into (4, %n) {demo.note} : index, index, index
    %c = affine.delinearize_index %i into () : index
    %d = affine.linearize_index [%a#0, %a#1] by (%n, 8) : index
    %e = affine.linearize_index disjoint [%b#0, %b#1, %c] by (4, %n) {demo.note} : index
    %x = affine.load %m[%d, %e] : memref<?x?xf32>
  }
  return
}
