func.func @for(%n: index, %k: i8, %x: f32) -> f32 {
  scf.for %i = %n to %n step %n {
    scf.for unsigned %j = %k to %k step %k : i8 {
    } {demo.note}
    scf.yield {demo.note}
  }
  %r:2 = scf.for %i = %k to %k step %k iter_args(%a = %x, %b = %k) -> (f32, i8) : i8 {
    scf.yield %a, %i : f32, i8
  }
  return %r#0 : f32
}

func.func @while(%c: i1, %n: i32, %x: f32) -> f32 {
  scf.while : () -> () {
    scf.condition(%c) {demo.note}
  } do {
    scf.yield
  } attributes {demo.note}
  %r = scf.while (%i = %n) : (i32) -> f32 {
    scf.condition(%c) %x : f32
  } do {
  ^bb0(%y: f32):
    scf.yield %n : i32
  }
  return %r : f32
}

func.func @if(%c: i1, %x: f32) -> f32 {
  scf.if %c {
  } {demo.note}
  scf.if %c {
  } else {
  }
  %r = scf.if %c -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield %x : f32
  }
  return %r : f32
}

func.func @index_switch(%n: index, %x: f32) -> f32 {
  scf.index_switch %n
  default {
  }
  %r:2 = scf.index_switch %n {demo.note} -> f32, index
  case -2 {
    scf.yield %x, %n : f32, index
  }
  case 5 {
    %y = "demo.value"() : () -> f32
    scf.yield %y, %n : f32, index
  }
  default {
    %y = "demo.other"() : () -> f32
    scf.yield %y, %n : f32, index
  }
  return %r#0 : f32
}

func.func @execute_region(%c: i1, %x: f32) -> f32 {
  scf.execute_region no_inline {
    scf.yield
  } {demo.note}
  %r = scf.execute_region -> f32 {
    cf.cond_br %c, ^a, ^b
  ^a:
    scf.yield %x : f32
  ^b:
    scf.yield %x : f32
  }
  return %r : f32
}

func.func @parallel(%n: index, %x: f32) -> f32 {
  scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {
  } {demo.note}
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.reduce
  }
  %r:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x, %n) -> (f32, index) {
    scf.reduce(%x, %i : f32, index) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }, {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %b {demo.note} : index
    } {demo.note}
  }
  return %r#0 : f32
}

func.func @forall(%n: index, %t: tensor<4xf32>) -> tensor<4xf32> {
  scf.forall (%i, %j) in (%n, 4) {
  } {mapping = [#gpu.thread<x>, #gpu.thread<y>]}
  %r = scf.forall (%i) = (1) to (%n) step (2) shared_outs(%o = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
    } {demo.note}
  }
  return %r : tensor<4xf32>
}

// -----
func.func @terminators_that_must_be_printed(%n: index) {
  scf.index_switch %n
  case 1 { scf.yield }
  default {}
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    "scf.reduce"() {demo.note} : () -> ()
  }
  return
}
