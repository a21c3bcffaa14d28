"""A solution to lesson 1."""

from mlirpy import FunctionKind, ValueKind, ir

DISTANCE = """
func.func @distance(%a: i32, %b: i32) -> i32 {
  %d = arith.subi %a, %b : i32
  %less = arith.cmpi slt, %a, %b : i32
  cf.cond_br %less, ^flip, ^done(%d : i32)
^flip:
  %flipped = arith.subi %b, %a : i32
  cf.br ^done(%flipped : i32)
^done(%result: i32):
  return %result : i32
}
"""


def kind_of(value: ir.Value) -> ValueKind:
    function = value.function
    is_ml = function is not None and function.kind is FunctionKind.ML
    if isinstance(value.owner, ir.Operation):
        return ValueKind.STMT_RESULT if is_ml else ValueKind.INST_RESULT
    parent = value.owner.parent_op
    if parent is not None and value in parent.induction_variables:
        return ValueKind.FOR_STMT
    return ValueKind.ML_FUNC_ARGUMENT if is_ml and parent is function else ValueKind.BB_ARGUMENT


def ingredients(value: ir.Value) -> set[ir.Value]:
    found: set[ir.Value] = set()
    pending = [value]
    while pending:
        if (op := pending.pop().defining_op) is not None:
            pending += [operand for operand in op.operands if operand not in found]
            found.update(op.operands)
    return found
