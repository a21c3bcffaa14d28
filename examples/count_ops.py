"""Read a file, and count its ops by name: `python examples/count_ops.py [FILE]`."""

import sys
from collections import Counter
from pathlib import Path

import mlirpy

path = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("gcd.mlir")
try:
    module = mlirpy.load(path)
except mlirpy.IRError as error:
    sys.exit(str(error))

for function in module.functions:
    print(f"@{function.name} ({function.kind.name})")
    for name, count in Counter(op.op_name for op in function.descendants()).most_common():
        print(f"{count:5}  {name}")
