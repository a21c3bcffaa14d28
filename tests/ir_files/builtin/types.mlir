// Every builtin type.
"demo.scalars"() {a = [i0, i1, i7, i64, i16777215, si8, ui1, ui128, index, none]} : () -> ()
"demo.floats"() {a = [f16, bf16, tf32, f32, f64, f80, f128, f4E2M1FN, f6E2M3FN, f6E3M2FN]} : () -> ()
"demo.floats"() {a = [f8E5M2, f8E4M3, f8E4M3FN, f8E5M2FNUZ, f8E4M3FNUZ, f8E4M3B11FNUZ, f8E3M4, f8E8M0FNU]} : () -> ()
"demo.composites"() {a = [complex<f32>, complex<si8>, tuple<>, tuple<i1, tuple<f32, none>>]} : () -> ()
"demo.functions"() {a = [() -> (), (i1) -> i1, (i1, f32) -> (i1, f32), (() -> ()) -> (() -> i1)]} : () -> ()
"demo.vectors"() {a = [vector<f32>, vector<4xindex>, vector<2x[4]x[8]xi1>, vector<4x!llvm.ptr>]} : () -> ()
"demo.tensors"() {a = [tensor<f32>, tensor<0xf32>, tensor<0x0x1xi8>, tensor<?x4xvector<2xf32>>, tensor<*xcomplex<f64>>]} : () -> ()
"demo.encodings"() {a = [tensor<4xf32, "dense">, tensor<?xi1, #demo.layout<[1, 2]>>, tensor<1xi1, 3>]} : () -> ()
"demo.memrefs"() {a = [memref<f32>, memref<*xf32, 2>, memref<2xmemref<?xi8>>, memref<4xf32, "gpu">, memref<4xf32, 0>]} : () -> ()
"demo.strides"() {a = [memref<4x4xf32, strided<[?, -1], offset: ?>, 3 : i32>, memref<f32, strided<[], offset: 7>>]} : () -> ()
"demo.layouts"() {a = [memref<4xf32, affine_map<(i)[n] -> (i floordiv 2, n)>>, memref<4xf32, affine_map<(i) -> (i)>>]} : () -> ()
"demo.spaces"() {a = [tensor < 4 x ? x f32 >, vector<[ 4 ] x f32>, memref<0xf32>, tensor<0xbf16>]} : () -> ()
"demo.foreign"() {a = [!demo.t, !demo.t<"a>b", (i32) -> i32, {x = [1]}>, !demo<"body">, !demo.url<http://a>]} : () -> ()

// -----
"demo.op"() {a = i16777216} : () -> () // error: at most 16777215 bits
// -----
"demo.op"() {a = f8E9M9} : () -> () // error: is not a float type
// -----
"demo.op"() {a = complex<index>} : () -> () // error: holds integers or floats
// -----
"demo.op"() {a = vector<?xf32>} : () -> () // error: positive constants
// -----
"demo.op"() {a = vector<0xf32>} : () -> () // error: positive constants
// -----
"demo.op"() {a = vector<2xvector<2xf32>>} : () -> () // error: cannot hold elements
// -----
"demo.op"() {a = vector<2xf32, 1>} : () -> () // error: nothing follows
// -----
"demo.op"() {a = tensor<[2]xf32>} : () -> () // error: only a vector
// -----
"demo.op"() {a = tensor<2xnone>} : () -> () // error: cannot hold elements
// -----
"demo.op"() {a = tensor<*x2xf32>} : () -> () // error: stands for all the sizes
// -----
"demo.op"() {a = tensor<*xf32, 1>} : () -> () // error: one encoding
// -----
"demo.op"() {a = tensor<9223372036854775808xf32>} : () -> () // error: 64 signed bits
// -----
"demo.op"() {a = memref<2xf32, strided<[1, 1]>>} : () -> () // error: 2 strides for rank 1
// -----
"demo.op"() {a = memref<2xf32, affine_map<(i, j) -> (i)>>} : () -> () // error: the rank is 1
// -----
"demo.op"() {a = memref<2xf32, 1, 2>} : () -> () // error: one memory space
// -----
"demo.op"() {a = memref<2xf32, 1.0>} : () -> () // error: a memory space is
// -----
"demo.op"() {a = memref<*xf32, strided<[]>>} : () -> () // error: has no layout
// -----
"demo.op"() {a = !demo.t<(>} : () -> () // error: expected `)`
// -----
"demo.op"() {a = !arith.number} : () -> () // error: has no type

// -----

// Comments among the sizes.
func.func private @f(tensor<8x // batch * 2x
  3 // channels
  xf32>)
