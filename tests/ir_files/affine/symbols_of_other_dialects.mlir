func.func @fixed_by_the_machine(%m: memref<?xf32>) {
  affine.for %i = 0 to 8 {
    %lanes = "vector.vscale"() : () -> index
    %thread = "gpu.thread_id"() <{dimension = #gpu<dim x>}> : () -> index
    %x = affine.load %m[%i + symbol(%lanes) * symbol(%thread)] : memref<?xf32>
  }
  return
}
