// A partly lowered program: what is valid here depends on what the `gpu` ops are.
"gpu.module"() <{sym_name = "kernels"}> ({
  memref.global "private" @scratch : memref<4xf32> = uninitialized
  func.func private @helper()
  "gpu.func"() <{function_type = (memref<?xf32>, index) -> ()}> ({
  ^bb0(%m: memref<?xf32>, %n: index):
    %cell = memref.alloca() : memref<f32>
    %scratch = memref.get_global @scratch : memref<4xf32>
    func.call @helper() : () -> ()
    affine.for %i = 0 to %n {
      %x = affine.load %m[%i + symbol(%n)] : memref<?xf32>
    }
    "gpu.return"() : () -> ()
  }) {sym_name = "kernel"} : () -> ()
}) : () -> ()

// -----
func.func private @on_the_host()
"gpu.module"() <{sym_name = "kernels"}> ({
  func.func @f() {
    call @on_the_host() : () -> () // error: there is no function `@on_the_host`
    return
  }
}) : () -> ()

// -----
"demo.region"() ({
  %cell = memref.alloca() : memref<f32> // error: must stand in a function
}) : () -> ()
