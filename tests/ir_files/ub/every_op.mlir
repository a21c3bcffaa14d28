// Each op.
func.func @f() {
  %a = ub.poison : i32
  %b = ub.poison <#ub.poison> : tensor<?xf32>
  %c = ub.poison {demo.note} : !demo.thing
  ub.unreachable
}
