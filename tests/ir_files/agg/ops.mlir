// oracle: none, as the dialect is ours. tests/walkers checks that mlir-opt reads the generic form.
!pair = tuple<i32, f32>
!point = !agg.struct<x: i32, "y z": !pair, index: !agg.struct<>>
!opt = !agg.enum<none, some: i32>
!node = !agg.ref<count: i32, next: !agg.any>

func.func @values(%a: i32, %b: f32) -> i32 {
  %empty = agg.make : () -> !agg.struct<>
  %pair = agg.make %a, %b : (i32, f32) -> !pair
  %point = agg.make %a, %pair, %empty {demo.note} : (i32, !pair, !agg.struct<>) -> !point
  %x = agg.extract %point [0] : (!point) -> i32
  %first, %second = agg.destructure %pair : (!pair) -> (i32, f32)
  %none = agg.variant [0] : () -> !opt
  %some = agg.variant %x [1] : (i32) -> !opt
  %payload = agg.payload %some [1] : (!opt) -> i32
  %box = agg.box %payload : (i32) -> !agg.any
  %unboxed = agg.unbox %box : (!agg.any) -> i32
  %copy = agg.copy %unboxed : (i32) -> i32
  %kept = agg.depend %copy, %box : (i32, !agg.any) -> i32
  %wrapped = agg.cast %kept : (i32) -> !opt
  %bare = agg.cast %wrapped : (!opt) -> i32
  agg.switch %wrapped : !opt [1: ^some] default ^other
^other:
  agg.switch %none {demo.note} : !opt [0: ^none, 1: ^some]
^none:
  agg.switch %none : !opt [] default ^other
^some(%n: i32):
  return %n : i32
}

func.func @memory(%a: i32, %i: index, %box: !agg.any, %pair: !agg.ptr<!pair>,
                  %row: !agg.ptr<!agg.array<4 x i32>>) {
  %cell = agg.alloca : () -> !agg.ptr<!opt>
  %node = agg.new %a, %box : (i32, !agg.any) -> !node
  %prefix = agg.cast %node : (!node) -> !agg.ref<count: i32>
  %next = agg.ref_addr %node [1] : (!node) -> !agg.ptr<!agg.any>
  %first = agg.field_addr %pair [0] : (!agg.ptr<!pair>) -> !agg.ptr<i32>
  %base = agg.base_addr %row : (!agg.ptr<!agg.array<4 x i32>>) -> !agg.ptr<i32>
  %element = agg.index_addr %base, %i : (!agg.ptr<i32>, index) -> !agg.ptr<i32>
  %payload = agg.payload_addr %cell [1] {init} : (!agg.ptr<!opt>) -> !agg.ptr<i32>
  %boxed = agg.box_addr %next : (!agg.ptr<!agg.any>) -> !agg.ptr<f32>
  %open = agg.begin_access %payload {modify} : (!agg.ptr<i32>) -> !agg.ptr<i32>
  agg.store %a, %open : (i32, !agg.ptr<i32>) -> ()
  agg.end_access %open : (!agg.ptr<i32>) -> ()
  agg.depend_addr %cell, %node : (!agg.ptr<!opt>, !node) -> ()
  %loaded = agg.load %cell : (!agg.ptr<!opt>) -> !opt
  return
}
