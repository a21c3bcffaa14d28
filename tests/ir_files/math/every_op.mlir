// Each op, with and without its optional parts.
func.func @functions(%x: f32, %v: vector<4xf16>, %t: tensor<?xf64>) {
  %absf = math.absf %x : f32
  %acos = math.acos %v : vector<4xf16>
  %acosh = math.acosh %t fastmath<afn> : tensor<?xf64>
  %asin = math.asin %x : f32
  %asinh = math.asinh %v : vector<4xf16>
  %atan = math.atan %t fastmath<afn> : tensor<?xf64>
  %atanh = math.atanh %x : f32
  %cbrt = math.cbrt %v : vector<4xf16>
  %ceil = math.ceil %t fastmath<afn> : tensor<?xf64>
  %cos = math.cos %x : f32
  %cosh = math.cosh %v : vector<4xf16>
  %erf = math.erf %t fastmath<afn> : tensor<?xf64>
  %erfc = math.erfc %x : f32
  %exp = math.exp %v : vector<4xf16>
  %exp2 = math.exp2 %t fastmath<afn> : tensor<?xf64>
  %expm1 = math.expm1 %x : f32
  %floor = math.floor %v : vector<4xf16>
  %log = math.log %t fastmath<afn> : tensor<?xf64>
  %log10 = math.log10 %x : f32
  %log1p = math.log1p %v : vector<4xf16>
  %log2 = math.log2 %t fastmath<afn> : tensor<?xf64>
  %round = math.round %x : f32
  %roundeven = math.roundeven %v : vector<4xf16>
  %rsqrt = math.rsqrt %t fastmath<afn> : tensor<?xf64>
  %sin = math.sin %x : f32
  %sinh = math.sinh %v : vector<4xf16>
  %sqrt = math.sqrt %t fastmath<afn> : tensor<?xf64>
  %tan = math.tan %x : f32
  %tanh = math.tanh %v : vector<4xf16>
  %trunc = math.trunc %t fastmath<afn> : tensor<?xf64>
  return
}

// -----
func.func @floats(%x: f32, %n: i32, %v: vector<4xf16>, %w: vector<4xi8>) {
  %a = math.atan2 %x, %x : f32
  %b = math.copysign %v, %v : vector<4xf16>
  %c = math.powf %x, %x fastmath<fast> : f32
  %d = math.fpowi %x, %n : f32, i32
  %e = math.fpowi %v, %w fastmath<nnan> : vector<4xf16>, vector<4xi8>
  %f = math.fma %x, %x, %x {demo.note} : f32
  %g = math.clampf %x to [%a, %c] fastmath<nsz> : f32
  %sin, %cos = math.sincos %v : vector<4xf16>
  %h = math.isfinite %x : f32
  %i = math.isinf %v : vector<4xf16>
  %j = math.isnan %x {fastmath = #arith.fastmath<ninf>} : f32
  %k = math.isnormal %x : f32
  return
}

// -----
func.func @integers(%n: i32, %i: index, %t: tensor<2xi8>) {
  %a = math.absi %n : i32
  %b = math.ctlz %i : index
  %c = math.cttz %t : tensor<2xi8>
  %d = math.ctpop %n : i32
  %e = math.ipowi %n, %n : i32
  return
}
