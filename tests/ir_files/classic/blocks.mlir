cfgfunc @old_targets(i1, i32) -> i32 attributes {a: 1} {
load(%c: i1, %x-1: i32):
  cond_br %c, dim(%x-1) : i32, dim(%x-1) : i32
late:
  "return"(%r#1) : (i32) -> ()
dim(%y: i32):
  %r = "pair"() : () -> (i32, i32)
  br late()
unreachable:
  cond_br %c, a.$b(%r, %y) : i32, i32, late
a.$b(%p: i32, %q: i32):
  br dim(%y) : i32
}

// -----

cfgfunc @f() {
bb0:
  br bb1 // error: no block `bb1`
}

// -----

cfgfunc @f() {
to: // error: is a keyword
  return
}

// -----

cfgfunc @f() {
bb0:
  return
  return // error: a block's label
}

// -----

cfgfunc @f() {
bb0:
  "br"() : () -> () // error: no place for targets
}

// -----

cfgfunc @f() {
bb0:
  for %i = 0 to 4 { // error: a `cfgfunc` has no `for`
  }
  return
}

// -----

cfgfunc @f() {
bb0:
  "op"() : () -> ()
} // error: must end in

// -----

cfgfunc @f() {
} // error: a block's label

// -----

cfgfunc @f() {
bb0:
  %x = constant 1 : i32
  br bb1(%x : i32) // error: `bb1` takes `f32`
bb1(%y: f32):
  return
}

// -----

cfgfunc @f() {
bb0:
  br bb2
bb1:
  "use"(%x) : (f32) -> () // error: is used as `f32`
  return
bb2:
  %x = constant 1 : i32
  br bb1
}

// -----

cfgfunc @f() {
bb0:
  %x = "op"(%x) : (i32) -> i32 // error: its own definition
  return
}

// -----

cfgfunc @f() {
bb0:
  "use"(%x) : (i32) -> () // error: may not have been defined
  return
unreachable:
  %x = constant 1 : i32
  return
}

// -----

// Unlike today, order matters in an unreachable block too.
cfgfunc @f() {
bb0:
  return
unreachable:
  "use"(%x) : (i32) -> () // error: before it is defined
  %x = constant 1 : i32
  return
}

// -----

cfgfunc @f() {
bb0:
  %r = "pair"() : () -> (i32, i32)
  "use"(%r#2) : (i32) -> () // error: `%r#2` is not defined
  return
}
