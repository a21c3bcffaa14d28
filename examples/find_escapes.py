"""Which allocations escape from their function, and where? The others could live on the stack."""

import sys
from pathlib import Path

import mlirpy
from mlirpy.ir import Allocates
from mlirpy.walkers import escapes

path = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("escapes.mlir")

for op in mlirpy.load(path).walk():
    for effect in op.effects or ():
        if isinstance(effect, Allocates) and (memory := effect.value(op)):
            use = escapes(memory)
            if use is None:
                print(f"{memory} stays local")
            else:
                print(f"{memory} escapes through {use.op.op_name} on line {use.op.location.line}")
