func.func @for_entry_type(%n: index) {
  "scf.for"(%n, %n, %n) ({  // error: must take (index), not (i32)
  ^bb0(%i: i32):
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----
func.func @for_float_bounds(%x: f32) {
  scf.for %i = %x to %x step %x : f32 {  // error: must be a signless integer
  }
  return
}

// -----
func.func @for_types_of_inits(%n: index, %x: f32) {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> (f32, f32) {  // error: carries 1 value, but gives 2 types
    scf.yield %a : f32
  }
  return
}

// -----
func.func @for_yield_count(%n: index, %x: f32) {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> (f32) {  // error: it returns 1 value, not 0
  }
  return
}

// -----
func.func @for_yield_type(%n: index, %x: f32) {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> (f32) {  // error: it returns `f32`, but `%i`
    scf.yield %i : index
  }
  return
}

// -----
func.func @for_result_count(%n: index) {
  %r = "scf.for"(%n, %n, %n) ({  // error: `inits` has 0
  ^bb0(%i: index):
    scf.yield
  }) : (index, index, index) -> f32
  return
}

// -----
func.func @yield_in_function() {
  scf.yield  // error: must stand directly in
}

// -----
func.func @if_without_else(%c: i1, %x: f32) {
  %r = scf.if %c -> f32 {  // error: needs an `else`
    scf.yield %x : f32
  }
  return
}

// -----
func.func @if_yield_type(%c: i1, %n: index, %x: f32) {
  %r = scf.if %c -> f32 {  // error: it returns `f32`, but `%n`
    scf.yield %x : f32
  } else {
    scf.yield %n : index
  }
  return
}

// -----
func.func @if_arguments(%c: i1) {
  scf.if %c {  // error: must take (), not (i32)
  ^bb0(%a: i32):
    scf.yield
  }
  return
}

// -----
func.func @if_two_blocks(%c: i1) {
  scf.if %c {  // error: must have one block, not 2
    cf.br ^next
  ^next:
    scf.yield
  }
  return
}

// -----
func.func @while_before_end() {
  scf.while : () -> () {  // error: must end in `scf.condition`
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----
func.func @while_after_end(%c: i1) {
  scf.while : () -> () {  // error: must end in `scf.yield`
    scf.condition(%c)
  } do {
    scf.condition(%c)
  }
  return
}

// -----
func.func @while_results(%c: i1) {
  %r = scf.while : () -> f32 {  // error: it returns 1 value, not 0
    scf.condition(%c)
  } do {
    scf.yield
  }
  return
}

// -----
func.func @while_after_arguments(%c: i1, %x: f32) {
  %r = scf.while : () -> f32 {  // error: runs next takes 0 values, not 1
    scf.condition(%c) %x : f32
  } do {
    scf.yield
  }
  return
}

// -----
func.func @while_yield(%c: i1, %n: index, %x: f32) {
  scf.while (%a = %x) : (f32) -> () {  // error: runs next takes `f32`, but `%n`
    scf.condition(%c)
  } do {
    scf.yield %n : index
  }
  return
}

// -----
func.func @while_entry(%c: i1, %x: f32) {
  "scf.while"(%x) ({  // error: must take (f32), not ()
    scf.condition(%c)
  }, {
    scf.yield
  }) : (f32) -> ()
  return
}

// -----
func.func @condition_in_function(%c: i1) {
  scf.condition(%c)  // error: must stand directly in `scf.while`
}

// -----
func.func @switch_repeats(%n: index) {
  scf.index_switch %n  // error: `1` appears 2 times
  case 1 {
    scf.yield
  }
  case 1 {
    scf.yield
  }
  default {
  }
  return
}

// -----
func.func @switch_region_count(%n: index) {
  "scf.index_switch"(%n) <{cases = array<i64: 1>}> ({  // error: 1 case, but 0 regions
    scf.yield
  }) : (index) -> ()
  return
}

// -----
func.func @switch_yield(%n: index) {
  %r = scf.index_switch %n -> f32  // error: it returns `f32`, but `%n`
  default {
    scf.yield %n : index
  }
  return
}

// -----
func.func @execute_nothing() {
  scf.execute_region {  // error: at least one block
  }
  return
}

// -----
func.func @execute_arguments() {
  scf.execute_region {  // error: must take (), not (i32)
  ^bb0(%a: i32):
    scf.yield
  }
  return
}

// -----
func.func @execute_yield() {
  %r = scf.execute_region -> f32 {  // error: it returns 1 value, not 0
    scf.yield
  }
  return
}

// -----
func.func @parallel_rank(%n: index) {
  scf.parallel (%i) = (%n, %n) to (%n) step (%n) {  // error: 1 induction variable, but a list of 2
  }
  return
}

// -----
func.func @parallel_no_loops() {
  scf.parallel () = () to () step () {  // error: at least one
  }
  return
}

// -----
func.func @parallel_step(%n: index) {
  %zero = arith.constant 0 : index
  scf.parallel (%i) = (%n) to (%n) step (%zero) {  // error: must be positive
  }
  return
}

// -----
func.func @parallel_entry(%n: index) {
  "scf.parallel"(%n, %n, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({  // error: must take (index), not ()
    scf.reduce
  }) : (index, index, index) -> ()
  return
}

// -----
func.func @parallel_reduces_nothing(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {  // error: reduces 1 value, not 0
  }
  return
}

// -----
func.func @reduce_type(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%i : index) {  // error: reduces `f32`, but `%i`
    ^bb0(%a: index, %b: index):
      scf.reduce.return %a : index
    }
  }
  return
}

// -----
func.func @reduce_region_count(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32)  // error: 1 value, but 0 regions
  }
  return
}

// -----
func.func @reduce_arguments(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {  // error: must take (f32, f32), not (f32)
    ^bb0(%a: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

// -----
func.func @reduce_end(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {  // error: must end in `scf.reduce.return`
    ^bb0(%a: f32, %b: f32):
      "demo.end"() : () -> ()
    }
  }
  return
}

// -----
func.func @reduce_return_type(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %n : index  // error: gives `f32`, but `%n`
    }
  }
  return
}

// -----
func.func @forall_rank() {
  scf.forall (%i, %j) in (4) {  // error: 2 induction variables, but a list of 1
  }
  return
}

// -----
func.func @forall_list_lengths() {
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64>, staticUpperBound = array<i64: 4>}> ({  // error: `step` must list 1 entry
  ^bb0(%i: index):
    scf.forall.in_parallel {
    }
  }) : () -> ()
  return
}

// -----
func.func @forall_spare_operand(%n: index) {
  "scf.forall"(%n) <{operandSegmentSizes = array<i32: 0, 1, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 4>}> ({  // error: `upper_bound` needs 0 values, not 1
  ^bb0(%i: index):
    scf.forall.in_parallel {
    }
  }) : (index) -> ()
  return
}

// -----
func.func @forall_entry() {
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 4>}> ({  // error: must take (index), not ()
    scf.forall.in_parallel {
    }
  }) : () -> ()
  return
}

// -----
func.func @forall_shares_a_scalar(%x: f32) {
  %r = scf.forall (%i) in (4) shared_outs(%o = %x) -> f32 {  // error: must be a ranked tensor
  }
  return
}

// -----
func.func @forall_mapping_length() {
  scf.forall (%i, %j) in (4, 4) {  // error: `mapping` must have 2 entries
  } {mapping = [#gpu.thread<x>]}
  return
}

// -----
func.func @forall_mapping_kind() {
  scf.forall (%i) in (4) {  // error: `mapping` must be an array of attributes such as
  } {mapping = [1]}
  return
}

// -----
func.func @in_parallel_contents() {
  scf.forall (%i) in (4) {
    scf.forall.in_parallel {  // error: may hold only ops such as
      "demo.op"() : () -> ()
    }
  }
  return
}

// -----
func.func @in_parallel_destination(%t: tensor<4xf32>) {
  %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>  // error: only to one of the `shared_outs`
    }
  }
  return
}

// -----
func.func @case_without_yield(%n: index) {
  scf.index_switch %n  // error: each case must end in `scf.yield`
  case 1 { "demo.end"() : () -> () }
  default {}
  return
}

// -----
func.func @parallel_ends_in_yield(%n: index) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {  // error: must end in `scf.reduce`
    ub.unreachable
  }
  return
}

// -----
// oracle: none, as mlir-opt does not compare the initial values with the results
func.func @parallel_starts_with_another_type(%n: index, %x: f32) {
  "scf.parallel"(%n, %n, %n, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> ({  // error: start with `f32`
  ^bb0(%i: index):
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }) : (index, index, index, index) -> f32
  return
}

// -----

// The rules about a region do not stumble over a malformed op in it.
scf.forall (%i) in (4) {
  scf.forall.in_parallel {
    "tensor.parallel_insert_slice"() : () -> () // error: cannot be 0 values
  }
}
