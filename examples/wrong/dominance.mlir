// Wrong on purpose: when %flag is false, nothing has computed %x.
func.func @pick(%flag: i1, %a: i32) -> i32 {
  cf.cond_br %flag, ^then, ^join
^then:
  %x = arith.addi %a, %a : i32
  cf.br ^join
^join:
  return %x : i32 // error: `%x`
}
