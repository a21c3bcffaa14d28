func.func @public_declaration(i32)  // error: cannot be public

// -----
func.func hidden @f()  // error: expected a function name

// -----
func.func private @some_names(%a: i32, f32)  // error: either every argument has a name

// -----
func.func @empty_body() {}  // error: cannot be empty

// -----
func.func private @plain_note(i32 {note})  // error: needs a prefix

// -----
func.func private @plain_result_note() -> (i32 {note})  // error: needs a prefix

// -----
"func.func"() <{sym_name = "f", sym_visibility = "private", function_type = () -> (), arg_attrs = [{}]}> ({}) : () -> ()  // error: 0 arguments, but attributes for 1

// -----
"func.func"() <{sym_name = "f", function_type = (i32) -> ()}> ({  // error: the entry block takes ()
  func.return
}) : () -> ()

// -----
func.func @return_count() -> i32 {
  return  // error: returns 1 value, not 0
}

// -----
func.func @return_type(%x: f32) -> i32 {
  return %x : f32  // error: returns `i32`
}

// -----
func.func @return_in_region() {
  scf.execute_region {
    func.return  // error: must stand directly in `func.func`
  }
  return
}

// -----
func.func @unknown_callee() {
  call @missing() : () -> ()  // error: `@missing`
  return
}

// -----
func.func @call_arguments(%x: i32) {
  call @call_arguments() : () -> ()  // error: takes 1 value, not 0
  return
}

// -----
func.func @call_results() {
  %r = call @call_results() : () -> i32  // error: returns 0 values, not 1
  return
}

// -----
func.func @indirect_arguments(%f: (i32) -> (), %x: f32) {
  "func.call_indirect"(%f, %x) : ((i32) -> (), f32) -> ()  // error: takes `i32`
  return
}

// -----
func.func @indirect_results(%f: () -> i32) {
  "func.call_indirect"(%f) : (() -> i32) -> ()  // error: returns 1 value, not 0
  return
}

// -----
func.func @unknown_constant() {
  %f = constant @missing : () -> ()  // error: `@missing`
  return
}

// -----
func.func @constant_type() {
  %f = constant @constant_type : (i32) -> ()  // error: has the type `() -> ()`
  return
}

// -----
func.func @f() attributes {sym_visibility = "private"} // error: goes before the name

// -----
func.func private @mixed(i32,
                         %b: i32) // error: either every argument has a name

// -----
func.func @f() {
  builtin.module @inner {} // error: must stand in a module
  return
}

// -----
func.func @f() {
  "func.return"() <{note}> : () -> () // error: has no properties
}
