// Every builtin attribute.
"demo.integers"() {a = [0, -1, 0xFF : i8, 255 : ui8, -128 : si8, 1 : i1, -1 : i1, 1 : ui1, true, 7 : index, 0 : i0]} : () -> ()
"demo.wide"() {a = [18446744073709551615, -9223372036854775808, 340282366920938463463374607431768211455 : ui128]} : () -> ()
"demo.floats"() {a = [1., -0.0, 0.1 : f32, 1.0e-45 : f32, 1.0e400, 65520.0 : f16, 0.3 : bf16, 4.9e-324, 0.1 : f80, 0.1 : f128]} : () -> ()
"demo.bits"() {a = [0x7FC00001 : f32, 0x7F800001 : f32, 0xFFF0000000000000 : f64, 0x7C01 : f16, 0x3FFF0000000000000000000000000001 : f128]} : () -> ()
"demo.small"() {a = [0.3 : f8E5M2, 500.0 : f8E4M3FN, -0.0 : f8E4M3FNUZ, 6.0 : f4E2M1FN, 4.0 : f8E8M0FNU, 0.1 : tf32]} : () -> ()
"demo.strings"() {a = ["", "a\"b\\c\n\t", "\FF\00\C3\A9", "é", "// text", "typed" : i32]} : () -> ()
"demo.containers"() {a = [[], [unit, [1]], {}, {b, "c d" = {e = unit}, i32 = 1, dense = true}], flag} : () -> ()
"demo.symbols"() {a = [@f, @"a b", @outer::@"in ner"::@x, @a.b$c, @"\FF"]} : () -> ()
"demo.maps"() {a = [affine_map<() -> ()>, affine_map<(i, j)[n] -> (i-1, -j * 2 + n, (i + j) mod 4, i ceildiv n)>]} : () -> ()
"demo.sets"() {a = [affine_set<(i)[n] : (i >= 0, i <= n, i == 2 * n)>, affine_set<(i) : ()>]} : () -> ()
"demo.arrays"() {a = [array<i64>, array<i1: true, false>, array<i8: -1, 255>, array<f32: 1.5, 0x7FC00000>, array<bf16: 1.0>]} : () -> ()
"demo.dense"() {a = [dense<[[1, 2], [3, -4]]> : tensor<2x2xi8>, dense<1.5> : vector<[4]xf32>, dense<7> : tensor<index>]} : () -> ()
"demo.dense"() {a = [dense<[true, false]> : tensor<2xi1>, dense<[1, 0]> : vector<2xi1>, dense<[1.0, 0x7F800000]> : tensor<2xf32>]} : () -> ()
"demo.empty"() {a = [dense<> : tensor<0xf32>, dense<[]> : tensor<0xi8>, dense<[[], []]> : tensor<2x0xi8>, dense<1> : tensor<0xi8>]} : () -> ()
"demo.complex"() {a = [dense<(1, -2)> : tensor<2xcomplex<i8>>, dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>]} : () -> ()
"demo.hex"() {a = [dense<"0x0000803F00000040"> : tensor<2xf32>, dense<"0x0100"> : tensor<9xi16>, dense<"0x05"> : tensor<3xi1>]} : () -> ()
"demo.text"() {a = [dense<["a", "b"]> : tensor<2x!demo.string>, dense<"a"> : tensor<2x!demo.string>]} : () -> ()
"demo.sparse"() {a = [sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi32>, sparse<> : tensor<2xf32>, sparse<1, 2.0> : vector<2xf16>]} : () -> ()
"demo.distinct"() {a = [distinct[3]<42>, distinct[9]<>, distinct[3]<42>, distinct[4]<42>]} : () -> ()
"demo.foreign"() {a = [#demo.a, #demo.a<x -> "}">, #demo<a b>, #demo.a<1> : i32, #arith<overflow<nsw>>, #arith.fastmath<nnan, ninf>]} : () -> ()

// -----
"demo.op"() {a = 256 : i8} : () -> () // error: out of range for `i8`
// -----
"demo.op"() {a = 128 : si8} : () -> () // error: out of range for `si8`
// -----
"demo.op"() {a = -1 : ui8} : () -> () // error: out of range for `ui8`
// -----
"demo.op"() {a = 1 : f32} : () -> () // error: it is written `1.0`
// -----
"demo.op"() {a = 1.0 : i32} : () -> () // error: is a float
// -----
"demo.op"() {a = 0x10000 : f16} : () -> () // error: a pattern of 16 bits
// -----
"demo.op"() {a = 1 : tensor<i32>} : () -> () // error: a number cannot have the type
// -----
"demo.op"() {a = "\q"} : () -> () // error: unknown escape
// -----
"demo.op"() {a = 1, a = 2} : () -> () // error: given twice
// -----
"demo.op"() {"" = 1} : () -> () // error: cannot be empty
// -----
"demo.op"() {a = affine_map<(i, j) -> (i * j)>} : () -> () // error: not affine
// -----
"demo.op"() {a = affine_map<(i, i) -> (i)>} : () -> () // error: declared twice
// -----
"demo.op"() {a = array<i3: 1>} : () -> () // error: whole bytes
// -----
"demo.op"() {a = dense<[1, 2]> : tensor<3xi32>} : () -> () // error: has the shape [2]
// -----
"demo.op"() {a = dense<[[1], [2, 3]]> : tensor<2x2xi32>} : () -> () // error: differ in shape
// -----
"demo.op"() {a = dense<[1, 300]> : tensor<2xi8>} : () -> () // error: `300` is out of range
// -----
"demo.op"() {a = dense<[1, 2]> : tensor<2xf32>} : () -> () // error: it is written `1.0`
// -----
"demo.op"() {a = dense<1> : tensor<?xi32>} : () -> () // error: static shape
// -----
"demo.op"() {a = dense<"0x010203"> : tensor<2xi16>} : () -> () // error: neither one element
// -----
"demo.op"() {a = sparse<[[2]], [1]> : tensor<2xi32>} : () -> () // error: is outside
// -----
"demo.op"() {a = [distinct[0]<1>, distinct[0]<2>]} : () -> () // error: already refers to
