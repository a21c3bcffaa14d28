"""Break a function with a script, and let the verifier explain what went wrong."""

from pathlib import Path

import mlirpy

module = mlirpy.load(Path(__file__).with_name("gcd.mlir"))
gcd = module["gcd"]

# Return %rest in place of %x. But the loop may end before it ever computes %rest.
x, rest = gcd.value("x"), gcd.value("rest")
x.replace_all_uses_with(rest, where=lambda use: use.op.op_name == "func.return")

try:
    mlirpy.verify(module)
except mlirpy.IRError as error:
    print(error)
else:
    raise SystemExit("the verifier should have refused this")
