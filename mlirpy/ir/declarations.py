"""Catch the slips in a user's op class when it is declared, not when the op is first met."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mlirpy.ir.effects import Effect
from mlirpy.ir.fields import Field
from mlirpy.ir.formats.ops import op_format
from mlirpy.ir.registry import DeclarationError

if TYPE_CHECKING:
    from mlirpy.ir.operation import Operation


def check_declaration(cls: type[Operation]) -> None:
    for name, member in vars(cls).items():
        if isinstance(member, type) and issubclass(member, Field):
            raise DeclarationError(cls, f"a field is a call: `{name} = {member.__name__}()`")
    effects = () if cls.effects is None else cls.effects
    if not (isinstance(effects, tuple | list) and all(isinstance(e, Effect) for e in effects)):
        raise DeclarationError(cls, "`effects` is a tuple, such as `()` or `(Reads(memref),)`")
    if isinstance(cls.effects, list):
        cls.effects = tuple(cls.effects)
    if isinstance(cls.parents, str):
        raise DeclarationError(cls, f'`parents` is a tuple: `("{cls.parents}",)`')
    if not isinstance(cls.syntax, str | None):
        raise DeclarationError(cls, "`syntax` is a string")
    if cls.syntax is not None:
        op_format(cls)
