#a.b = (i, j)[n] -> (-7 floordiv 2, i - j * 3 - 1, (i * 4 floordiv 8) mod 4, i ceildiv -2, (n + 1) * i)
#0 = (load)[affineint] -> (load-1) size (affineint * 2)
@@0 = (i) : (i == 0)
#low = () -> (-9223372036854775807 - 1)
extfunc @f() attributes {map: #0, set: @@0}

// -----

#m = (i, j) -> (i mod j) // error: not affine
extfunc @f()

// -----

#m = (i) -> (i, i) size (4) // error: 2 results, but 1 size
extfunc @f()

// -----

#m = (i)[n] -> (i) size (min(n, 4)) // error: found `min`
extfunc @f()

// -----

#m = (step) -> (0) // error: is a keyword
extfunc @f()

// -----

#m = (i) : () // error: expected an affine expression
extfunc @f()

// -----

#m = (i) -> (i)
#m = (i) : (i >= 0) // error: defined twice
extfunc @f()

// -----

#m = (i) -> (i)
#n = #m // error: expected `(`
extfunc @f()

// -----

@@m = (i) -> (i) // error: stands for a set
extfunc @f()

// -----

extfunc @f() attributes {a: #m} // error: not defined before
#m = (i) -> (i)
