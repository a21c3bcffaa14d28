"""Ask an analysis: where in each function are the most values live at once?"""

from pathlib import Path

import mlirpy
from mlirpy.analysis import Liveness

module = mlirpy.load(Path(__file__).with_name("gcd.mlir"))
for function in module.functions:
    live = Liveness().solve(function)
    worst = max(function.descendants(), key=lambda op: len(live.before(op)))
    names = ", ".join(sorted(map(str, live.before(worst))))
    print(f"@{function.name}, line {worst.location.line}: {names}")
