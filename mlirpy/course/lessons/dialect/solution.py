"""A solution to lesson 10."""

from collections.abc import Iterator

from mlirpy import Diagnostic, ir
from mlirpy.dialects import arith
from mlirpy.rewrite import apply_patterns, pattern


class Average(ir.Commutative, name="calc.average"):
    lhs = ir.Operand(ir.IntegerType)
    rhs = ir.Operand(ir.same_as(lhs))
    result = ir.Result(ir.same_as(lhs))
    effects = ()
    syntax = "$lhs, $rhs : type($result)"

    def evaluate(self, lhs: int, rhs: int) -> int:
        return (lhs + rhs) // 2  # Python's integers do not overflow.


class Power(ir.Operation, name="calc.power"):
    base = ir.Operand(ir.IntegerType)
    exponent = ir.Attr(ir.I64)
    result = ir.Result(ir.same_as(base))
    effects = ()
    syntax = "$base, $exponent : type($result)"

    def verify(self) -> Iterator[Diagnostic]:
        if self.exponent < 0:
            yield self.error("the exponent must not be negative")

    def evaluate(self, base: int) -> int:
        return pow(base, self.exponent, 1 << self.result.type.width)


@pattern(Average)
def lower_average(op: Average, builder: ir.Builder) -> ir.Operation:
    """a + b is 2 (a & b) + (a ^ b): the carries, and the sum without them."""
    carries = builder.value(arith.AndI(op.lhs, op.rhs))
    rest = builder.value(arith.XOrI(op.lhs, op.rhs))
    half = builder.value(arith.ShRSI(rest, builder.constant(1, op.result.type)))
    return arith.AddI(carries, half)


@pattern(Power)
def lower_power(op: Power, builder: ir.Builder) -> ir.Value:
    """Read the exponent's binary digits from the left: each squares, and a 1 also multiplies."""
    if op.exponent == 0:
        return builder.constant(1, op.result.type)
    power: ir.Value = op.base
    for digit in f"{op.exponent:b}"[1:]:
        power = builder.value(arith.MulI(power, power))
        if digit == "1":
            power = builder.value(arith.MulI(power, op.base))
    return power


def lower(module: ir.Operation) -> None:
    apply_patterns(module, [lower_average, lower_power])
