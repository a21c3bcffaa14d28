"""Binary float formats: between Python floats and bit patterns, rounding to nearest even.

>>> F16.decode(F16.encode(0.1))
0.0999755859375
"""

from __future__ import annotations

import math
import struct
from typing import Literal, NamedTuple


class FloatFormat(NamedTuple):
    """The layout of one format: a sign bit, an exponent, then a fraction.

    `specials` says which patterns are not numbers. "ieee": the top exponent holds infinities and
    NaNs. "all-ones": only that pattern is NaN. "negative-zero": that pattern is NaN. "none".
    """

    name: str
    exponent_bits: int
    fraction_bits: int
    bias: int
    specials: Literal["ieee", "all-ones", "negative-zero", "none"] = "ieee"
    struct_code: str = ""  # Where `struct` knows the format, it does the work.
    is_signed: bool = True
    stores_leading_bit: bool = False

    @property
    def width(self) -> int:
        return self.is_signed + self.exponent_bits + self.stores_leading_bit + self.fraction_bits

    @property
    def _exponent_shift(self) -> int:
        return self.fraction_bits + self.stores_leading_bit

    @property
    def _sign_bit(self) -> int:
        return 1 << (self.exponent_bits + self._exponent_shift)

    @property
    def _infinity(self) -> int:
        top = ((1 << self.exponent_bits) - 1) << self._exponent_shift
        return top | self.stores_leading_bit << self.fraction_bits

    @property
    def _nan(self) -> int:
        if self.specials == "ieee":
            return self._infinity | 1 << (self.fraction_bits - 1)
        return self._sign_bit if self.specials == "negative-zero" else self._sign_bit - 1

    @property
    def _largest(self) -> int:
        if self.specials == "ieee":
            return self._infinity - 1
        return self._sign_bit - (2 if self.specials == "all-ones" else 1)

    def decode(self, bits: int) -> float:
        """The number with this pattern. Formats wider than `f64` are rounded to it."""
        if self.struct_code:
            data = bits.to_bytes(self.width // 8, "little")
            return float(struct.unpack("<" + self.struct_code, data)[0])
        sign = -1.0 if bits & self._sign_bit else 1.0
        magnitude = bits & (self._sign_bit - 1)
        if self.specials == "negative-zero" and bits == self._sign_bit:
            return math.nan
        if magnitude > self._largest:
            is_infinite = self.specials == "ieee" and magnitude == self._infinity
            return math.copysign(math.inf if is_infinite else math.nan, sign)
        exponent = magnitude >> self._exponent_shift
        significand = magnitude & ((1 << self.fraction_bits) - 1)
        if exponent or not self.fraction_bits:
            significand |= 1 << self.fraction_bits
        else:
            exponent = 1  # Subnormal numbers share the lowest exponent.
        try:
            return sign * math.ldexp(significand, exponent - self.bias - self.fraction_bits)
        except OverflowError:
            return sign * math.inf

    def encode(self, number: float) -> int:
        """The pattern nearest to a float, or to an integer of any size."""
        if isinstance(number, float):
            if self.struct_code and abs(number) < 65504:  # No format overflows below this.
                return int.from_bytes(struct.pack("<" + self.struct_code, number), "little")
            sign = self._sign_bit if self.is_signed and math.copysign(1, number) < 0 else 0
            if math.isnan(number):
                return sign | self._nan
            magnitude = self._largest + 1 if math.isinf(number) else self._nearest(abs(number))
        else:
            sign = self._sign_bit if self.is_signed and number < 0 else 0
            magnitude = self._nearest(abs(number))
        if magnitude > self._largest:
            return sign | (self._infinity if self.specials == "ieee" else self._nan)
        return 0 if not magnitude and self.specials == "negative-zero" else sign | magnitude

    def _nearest(self, number: float) -> int:
        numerator, denominator = number.as_integer_ratio()
        if not numerator:
            return 0
        lowest = 1 if self.fraction_bits else 0
        exponent = max(numerator.bit_length() - denominator.bit_length() + self.bias, lowest)
        shift = self.fraction_bits + self.bias - exponent
        numerator, denominator = numerator << max(shift, 0), denominator << max(-shift, 0)
        significand, rest = divmod(numerator, denominator)
        significand += 2 * rest + (significand & 1) > denominator
        # Adding lets a significand that rounded up carry into the exponent.
        bits = max(((exponent - 1) << self.fraction_bits) + significand, 0)
        if self.stores_leading_bit:
            exponent, fraction = divmod(bits, 1 << self.fraction_bits)
            return (exponent << 1 | bool(exponent)) << self.fraction_bits | fraction
        return bits

    def round(self, number: float) -> float:
        """The nearest number that this format holds."""
        return self.decode(self.encode(number))

    def literal(self, bits: int) -> str:
        """The shortest decimal that reads back as this pattern, or else the pattern in hex."""
        number = self.decode(bits)
        if not math.isfinite(number) or self.encode(number) != bits:
            return f"0x{bits:0{(self.width + 3) // 4}X}"
        if self.width < 64:
            shorter = (float(f"{number:.{digits}g}") for digits in range(6, 18))
            number = next(short for short in shorter if self.encode(short) == bits)
        mantissa, e, exponent = repr(number).partition("e")
        return (mantissa if "." in mantissa else mantissa + ".0") + e + exponent


F16 = FloatFormat("f16", 5, 10, 15, struct_code="e")

FORMATS = {
    format_.name: format_
    for format_ in (
        F16,
        FloatFormat("f32", 8, 23, 127, struct_code="f"),
        FloatFormat("f64", 11, 52, 1023, struct_code="d"),
        FloatFormat("bf16", 8, 7, 127),
        FloatFormat("tf32", 8, 10, 127),
        FloatFormat("f80", 15, 63, 16383, stores_leading_bit=True),
        FloatFormat("f128", 15, 112, 16383),
        FloatFormat("f8E5M2", 5, 2, 15),
        FloatFormat("f8E4M3", 4, 3, 7),
        FloatFormat("f8E3M4", 3, 4, 3),
        FloatFormat("f8E4M3FN", 4, 3, 7, "all-ones"),
        FloatFormat("f8E8M0FNU", 8, 0, 127, "all-ones", is_signed=False),
        FloatFormat("f8E5M2FNUZ", 5, 2, 16, "negative-zero"),
        FloatFormat("f8E4M3FNUZ", 4, 3, 8, "negative-zero"),
        FloatFormat("f8E4M3B11FNUZ", 4, 3, 11, "negative-zero"),
        FloatFormat("f6E2M3FN", 2, 3, 1, "none"),
        FloatFormat("f6E3M2FN", 3, 2, 3, "none"),
        FloatFormat("f4E2M1FN", 2, 1, 1, "none"),
    )
}
