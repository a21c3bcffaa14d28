"""A stencil that cannot be tiled until it has been skewed. Needs islpy."""

from pathlib import Path

import mlirpy
from mlirpy.dialects import affine
from mlirpy.polyhedral import IllegalTransform, dependences, skew, tile


def result_of(module: mlirpy.Module, n: int) -> list[list[int]]:
    grid = [[i * j for j in range(n)] for i in range(n)]
    mlirpy.run(module, "stencil", grid, n)
    return grid


module = mlirpy.load(Path(__file__).with_name("stencil.mlir"))
expected = result_of(module, 11)
i, j = module.walk(affine.For)

print(*dependences(i), sep="\n")  # The distance is (1, -1): down, but to the left.
try:
    tile([i, j], [4, 4])
except IllegalTransform as refusal:
    print(refusal)

i, j = skew(i, j, 1)
print(*dependences(i), sep="\n")  # Now it is (1, 0).
tile([i, j], [4, 4])

assert result_of(module, 11) == expected
print(module)
