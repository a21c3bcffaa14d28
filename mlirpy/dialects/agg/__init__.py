"""The `agg` dialect: tuples, structs, enums, arrays and boxes; their addresses; shared objects.

It is ours, not MLIR's. `mlir-opt` reads its generic form, given `--allow-unregistered-dialect`.
"""

from mlirpy.dialects.agg.addresses import (
    BaseAddr,
    BoxAddr,
    FieldAddr,
    IndexAddr,
    PayloadAddr,
    RefAddr,
)
from mlirpy.dialects.agg.memory import Alloca, BeginAccess, DependAddr, EndAccess, Load, New, Store
from mlirpy.dialects.agg.running import Tagged
from mlirpy.dialects.agg.switch import Switch
from mlirpy.dialects.agg.types import AnyType, ArrayType, EnumType, PtrType, RefType, StructType
from mlirpy.dialects.agg.values import (
    Box,
    Cast,
    Copy,
    Depend,
    Destructure,
    Extract,
    Make,
    Payload,
    Unbox,
    Variant,
)

__all__ = [
    "Alloca",
    "AnyType",
    "ArrayType",
    "BaseAddr",
    "BeginAccess",
    "Box",
    "BoxAddr",
    "Cast",
    "Copy",
    "Depend",
    "DependAddr",
    "Destructure",
    "EndAccess",
    "EnumType",
    "Extract",
    "FieldAddr",
    "IndexAddr",
    "Load",
    "Make",
    "New",
    "Payload",
    "PayloadAddr",
    "PtrType",
    "RefAddr",
    "RefType",
    "Store",
    "StructType",
    "Switch",
    "Tagged",
    "Unbox",
    "Variant",
]
