// A loop with a choice inside it. Only the shape matters here.
func.func @f(%c: i1) {
  cf.br ^head
^head:
  cf.cond_br %c, ^left, ^right
^left:
  cf.br ^join
^right:
  cf.cond_br %c, ^join, ^exit
^join:
  cf.cond_br %c, ^head, ^exit
^exit:
  return
}
