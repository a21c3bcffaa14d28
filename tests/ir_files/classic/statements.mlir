#two = (i)[n] -> (i, n)
#set = (i)[n] : (n - i >= 0)
mlfunc @loops(%n: index) {
  %top = "anything"() : () -> index
  for %i = -4 to %top step 2 {
    %c = constant 3 : index
    %s = affine_apply (d) -> (d + 1)(%c)
    %d = affine_apply (d)[s] -> (d + s, s)(%n)[%i]
    for %j = %i to %s {
      for %k = #two(%d#1)[%s] to min #two(%j)[%c] {
      }
    }
    %neither = addi %i, %i : index
    %doubtful = affine_apply (d)[s] -> (d + s)(%neither)[%neither]
  }
  for %i = max 8 to 0 {
    if #set(%i)[%n] {
    } else if () : (0 == 0)() {
      %c = constant 1 : i32
    } else {
    }
  }
  %i = constant 0 : index
  return
}

// -----

mlfunc @f() {
  for %i = 0 to 4 step 0 { // error: at least 1
  }
  return
}

// -----

mlfunc @f() {
  for %i = 4 to 0 step -1 { // error: at least 1
  }
  return
}

// -----

mlfunc @f() {
  for %i = min 0 to 4 { // error: found `min`
  }
  return
}

// -----

mlfunc @f(%x: i32) {
  for %i = 0 to %x { // error: is used as `index`
  }
  return
}

// -----

mlfunc @f() {
  for %i = 0 to %i { // error: before it is defined
  }
  return
}

// -----

mlfunc @f() {
  "use"(%x) : (i32) -> () // error: before it is defined
  %x = constant 1 : i32
  return
}

// -----

mlfunc @f() {
  for %i = 0 to 4 {
  }
  for %j = 0 to %i { // error: outside the region
  }
  return
}

// -----

mlfunc @f(%n: index) {
  for %i = 0 to 4 {
    %n = constant 1 : index // error: defined twice
  }
  return
}

// -----

mlfunc @f(%n: index) {
  for %i = 0 to 4 {
    %x = addi %n, %n : index
    for %j = 0 to %x { // error: not a valid symbol
    }
  }
  return
}

// -----

// An op in an `if` is nested, though no loop is round it.
mlfunc @f(%m: memref<?xf32>) {
  if () : (0 == 0)() {
    %n = dim %m, 0 : memref<?xf32>
    if (d) : (d >= 0)(%n) { // error: not a valid dim
    }
  }
  return
}

// -----

mlfunc @f() {
  for %i = 0 to 4 {
    return // error: must be the last statement
  }
  return
}

// -----

mlfunc @f() {
  return // error: must be the last statement
  "op"() : () -> ()
  return
}

// -----

mlfunc @f() {
  br bb1 // error: no labels or branches
  return
}

// -----

mlfunc @f() {
  else { // error: follows no `if`
  }
  return
}

// -----

#map = (i) -> (i)
mlfunc @f(%n: index) {
  if #map(%n) { // error: is an affine map
  }
  return
}

// -----

mlfunc @f() {
  return
}
func.func private @g() // error: found `func.func`
