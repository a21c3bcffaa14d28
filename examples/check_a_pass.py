"""Write a peephole rule that looks right, and let `check_pass` find the input that it breaks."""

from mlirpy.dialects import arith
from mlirpy.fuzz import check_pass
from mlirpy.ir import Builder, Operation, integer_of
from mlirpy.rewrite import pattern


@pattern(arith.DivSI)
def halve_by_shifting(op: arith.DivSI, builder: Builder) -> Operation | None:
    """x / 2  ->  x >> 1. But division rounds toward zero, and a shift rounds down."""
    if integer_of(op.rhs) != 2:
        return None
    return arith.ShRSI(op.lhs, builder.constant(1, op.lhs.type))


if __name__ == "__main__":
    report = check_pass(halve_by_shifting)
    print(report)
    assert not report.ok
