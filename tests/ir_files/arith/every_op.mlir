// Each op, with and without its optional parts.
func.func @constants() {
  %a = arith.constant -128 : i8
  %b = arith.constant true
  %c = arith.constant {demo.note} 3 : index
  %d = arith.constant 0x7FC00001 : f32
  %e = arith.constant dense<[1.5, -0.0]> : tensor<2xf16>
  %f = arith.constant dense<1> : vector<[4]xi32>
  %g = arith.constant dense<[1, 2]> : memref<2xi32>
  %h = arith.constant sparse<[[0]], [7]> : tensor<4xi64>
  return
}

// -----
func.func @integers(%x: i32, %i: index, %v: vector<4xi8>, %t: tensor<?xi64>) {
  %a = arith.addi %x, %x : i32
  %b = arith.subi %i, %i overflow<nsw> : index
  %c = arith.muli %v, %v overflow<nsw, nuw> {demo.note} : vector<4xi8>
  %d = arith.shli %t, %t overflow<none> : tensor<?xi64>
  %e = arith.shrsi %x, %x exact : i32
  %f = arith.shrui %x, %x : i32
  %g = arith.andi %x, %x : i32
  %h = arith.ori %v, %v : vector<4xi8>
  %j = arith.xori %i, %i : index
  %k = arith.maxsi %x, %x : i32
  %l = arith.maxui %x, %x : i32
  %m = arith.minsi %x, %x : i32
  %n = arith.minui %x, %x : i32
  %sum, %carry = arith.addui_extended %x, %x : i32, i1
  %sums, %carries = arith.addui_extended %v, %v : vector<4xi8>, vector<4xi1>
  %low, %high = arith.mulsi_extended %x, %x : i32
  %halves:2 = arith.mului_extended %t, %t : tensor<?xi64>
  return
}

// -----
func.func @divisions(%x: i32, %v: vector<[2]xindex>) {
  %a = arith.divsi %x, %x exact : i32
  %b = arith.divui %v, %v : vector<[2]xindex>
  %c = arith.ceildivsi %x, %x : i32
  %d = arith.ceildivui %x, %x : i32
  %e = arith.floordivsi %x, %x : i32
  %f = arith.remsi %x, %x : i32
  %g = arith.remui %x, %x : i32
  return
}

// -----
func.func @floats(%x: f32, %v: vector<4xbf16>, %t: tensor<*xf64>) {
  %a = arith.addf %x, %x : f32
  %b = arith.subf %v, %v fastmath<nnan,ninf> : vector<4xbf16>
  %c = arith.mulf %t, %t fastmath<fast> : tensor<*xf64>
  %d = arith.divf %x, %x {fastmath = #arith.fastmath<arcp>} : f32
  %e = arith.remf %x, %x fastmath<none> : f32
  %f = arith.negf %x : f32
  %g = arith.maximumf %x, %x : f32
  %h = arith.minimumf %x, %x : f32
  %i = arith.maxnumf %x, %x : f32
  %j = arith.minnumf %x, %x : f32
  return
}

// -----
func.func @comparisons(%x: i32, %y: f32, %v: vector<4xi8>, %t: tensor<?xf32>, %m: memref<f32>) {
  %a = arith.cmpi slt, %x, %x : i32
  %b = arith.cmpi "uge", %v, %v : vector<4xi8>
  %c = arith.cmpf true, %y, %y : f32
  %d = arith.cmpf une, %t, %t fastmath<nsz> : tensor<?xf32>
  %e = arith.select %a, %m, %m : memref<f32>
  %f = arith.select %b, %v, %v : vector<4xi1>, vector<4xi8>
  %g = arith.select %a, %t, %t {demo.note} : tensor<?xf32>
  %h = arith.select %d, %t, %t : tensor<?xi1>, tensor<?xf32>
  return
}

// -----
func.func @casts(%x: i32, %y: f32, %v: vector<4xi8>, %t: tensor<?xf16>, %m: memref<4xi32>) {
  %a = arith.extsi %x : i32 to i64
  %b = arith.extui %v : vector<4xi8> to vector<4xi32>
  %c = arith.trunci %x overflow<nuw> : i32 to i1
  %d = arith.extf %t fastmath<contract> : tensor<?xf16> to tensor<?xf32>
  %e = arith.truncf %y : f32 to bf16
  %f = arith.truncf %y toward_zero fastmath<fast> : f32 to f16
  %g = arith.sitofp %x : i32 to f64
  %h = arith.uitofp %v : vector<4xi8> to vector<4xf32>
  %i = arith.fptosi %y : f32 to i8
  %j = arith.fptoui %t : tensor<?xf16> to tensor<?xi64>
  %k = arith.index_cast %x : i32 to index
  %l = arith.index_castui %m : memref<4xi32> to memref<4xindex>
  %n = arith.bitcast %y : f32 to i32
  %o = arith.bitcast %m : memref<4xi32> to memref<4xf32>
  %p = arith.scaling_extf %t, %t : tensor<?xf16>, tensor<?xf16> to tensor<?xf32>
  %q = arith.scaling_truncf %y, %y downward : f32, f32 to f4E2M1FN
  return
}
