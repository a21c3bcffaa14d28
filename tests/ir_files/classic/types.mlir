#swap = (i, j) -> (j, i)
#flat = (i, j) -> (i * 4 + j)
extfunc @scalars(i1, i4096, index, affineint, f16, bf16, f32, f64)
extfunc @opaque(tf_control, tf_resource, tf_variant, tf_complex64, tf_complex128, tf_string, tf_f32ref)
extfunc @shapes(tensor<4 x ? x f32>, tensor<0xf32>, tensor<f32>, memref<f32>, tensor<* x tf_string>)
extfunc @nested(tensor<2xvector<4xi8>>, memref<2xvector<4xi8>>, (() -> ()) -> (() -> ())) -> (() -> ())
extfunc @layouts(memref<4x4xf32, #swap, #flat, 2>, memref<4xf32, (i) -> (i) size (4)>)
extfunc @split(tensor<4 // 5 rows
  x f32>)

// -----

extfunc @f(i08) // error: no leading zero

// -----

extfunc @f(si8) // error: expected a type

// -----

extfunc @f(vector<f32>) // error: at least one size

// -----

extfunc @f(vector<0xf32>) // error: must be positive

// -----

extfunc @f(vector<?xf32>) // error: must be positive

// -----

extfunc @f(vector<4xtf_string>) // error: cannot hold

// -----

extfunc @f(memref<4xtf_string>) // error: cannot hold

// -----

extfunc @f(tensor<4xtensor<4xf32>>) // error: cannot hold

// -----

extfunc @f(memref<*xf32>) // error: only a tensor can be unranked

// -----

extfunc @f(tensor<*x4xf32>) // error: all the sizes

// -----

extfunc @f(tensor<4xf32, 1>) // error: nothing follows

// -----

extfunc @f(tensor<9223372036854775808xf32>) // error: 64 signed bits

// -----

// The rank is checked before identity maps are dropped.
extfunc @f(memref<4xf32, (i, j) -> (i, j)>) // error: the rank is 1

// -----

#set = (i) : (i >= 0)
extfunc @f(memref<4xf32, #set>) // error: is an integer set

// -----

extfunc @f() -> () -> () // error: found `->`
