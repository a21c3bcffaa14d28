extfunc @numbers() attributes {a: 255 : i8, b: -128 : i8, c: -0, d: 0xFF, e: 1 : index, f: -1 : i1, g: -5 : i128}
extfunc @floats() attributes {a: 1.e-9, b: -2.5, c: 0.1 : f16, d: -0.0, e: 70000.0 : f16, f: 0.1 : bf16}
extfunc @keywords() attributes {size: 1, for: true, i32: i32, tensor: [], true: [false, [f32]]}
extfunc @strings() attributes {a: "\"\\\n\t\00\FF é"}
extfunc @later() attributes {a: @last : (i32) -> (), b: [@later : () -> ()]}
extfunc @affine() attributes {a: (i)[n] -> (i * n, i mod n, i floordiv 0), b: () : (1 >= 0)}
extfunc @elements() attributes {
  a: splat<tensor<0x3xi8>, 1>, b: dense<tensor<1x0xf32>, [[]]>, c: dense<vector<2xi1>, [0, 1]>,
  d: sparse<tensor<4xi8>, [1, 3], [5, 5]>, e: sparse<tensor<2x2xf32>, [], []>,
  f: sparse<tensor<i8>, [[]], [1]>, g: opaque<tensor<2xtf_string>, "0x0aFF">
}
extfunc @last(i32)

// -----

extfunc @f() attributes {a: 1 : f32} // error: written `1.0`

// -----

extfunc @f() attributes {a: 0x10 : f32} // error: written `16.0`

// -----

extfunc @f() attributes {a: 1.0 : i32} // error: is a float

// -----

extfunc @f() attributes {a: 256 : i8} // error: out of range

// -----

extfunc @f() attributes {a: -129 : i8} // error: out of range

// -----

extfunc @f() attributes {a: 9223372036854775808} // error: 64 signed bits

// -----

extfunc @f() attributes {a: 1 : vector<4xi32>} // error: cannot have the type

// -----

extfunc @f() attributes {a: 1e9} // error: found `e9`

// -----

extfunc @f() attributes {a: .5} // error: expected an attribute

// -----

extfunc @f() attributes {a: "\q"} // error: unknown escape

// -----

extfunc @f() attributes {a: 1, a: 2} // error: given twice

// -----

extfunc @f() attributes {a: (i32) -> i32} // error: is a keyword

// -----

extfunc @f() attributes {a: @g : () -> ()} // error: no function `@g`

// -----

extfunc @f() attributes {a: @f : (i32) -> ()} // error: has the type `() -> ()`

// -----

extfunc @f() attributes {a: splat<tensor<2xf32>, 1>} // error: written `1.0`

// -----

extfunc @f() attributes {a: splat<tensor<2xi32>, 1 : i32>} // error: expected `>`

// -----

extfunc @f() attributes {a: splat<tensor<2xtf_string>, 1>} // error: not numbers

// -----

extfunc @f() attributes {a: dense<tensor<2xi32>, [[1, 2]]>} // error: has the shape [1, 2]

// -----

extfunc @f() attributes {a: dense<memref<1xi32>, [1]>} // error: elements need

// -----

extfunc @f() attributes {a: sparse<tensor<2x2xi32>, [[0]], [1]>} // error: list of 2 numbers

// -----

extfunc @f() attributes {a: sparse<tensor<2xi32>, [0, 1], [1]>} // error: one value for each index

// -----

// These names mean something only to a modern function.
extfunc @f() attributes {arg_attrs: 1, sym_name: "g"}
