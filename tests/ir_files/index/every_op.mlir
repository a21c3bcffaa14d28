// Each op.
func.func @binary(%i: index, %j: index) {
  %add = index.add %i, %j
  %sub = index.sub %i, %j
  %mul = index.mul %i, %j
  %divs = index.divs %i, %j
  %divu = index.divu %i, %j
  %ceildivs = index.ceildivs %i, %j
  %ceildivu = index.ceildivu %i, %j
  %floordivs = index.floordivs %i, %j
  %rems = index.rems %i, %j
  %remu = index.remu %i, %j
  %maxs = index.maxs %i, %j
  %maxu = index.maxu %i, %j
  %mins = index.mins %i, %j
  %minu = index.minu %i, %j
  %shl = index.shl %i, %j
  %shrs = index.shrs %i, %j
  %shru = index.shru %i, %j
  %and = index.and %i, %j
  %or = index.or %i, %j
  %xor = index.xor %i, %j
  return
}

// -----
func.func @others(%i: index, %x: si16) {
  %a = index.constant -7
  %b = index.bool.constant {demo.note} true
  %c = index.cmp ule(%i, %a) {demo.note}
  %d = index.casts %x : si16 to index
  %e = index.castu %i : index to i128
  %f = index.sizeof
  return
}
