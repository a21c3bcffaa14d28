"""A matrix product in `scf` and `memref`: our executor, xDSL's interpreter, and plain Python.

Our time is that of one `mlirpy.run`, so it includes verifying, compiling and copying the lists in
and out. Each tool's product is checked. xDSL gets a smaller one, so times are per multiply-add.
"""

from __future__ import annotations

from collections.abc import Iterator

from benchmarks import probes
from benchmarks.frame import Bench, Table, cpu_time

Matrix = list[list[int]]

_PRODUCT = """
func.func @product(%a: TYPE, %b: TYPE, %c: TYPE) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant SIZE : index
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      scf.for %k = %c0 to %n step %c1 {
        %x = memref.load %a[%i, %k] : TYPE
        %y = memref.load %b[%k, %j] : TYPE
        %old = memref.load %c[%i, %j] : TYPE
        %term = arith.muli %x, %y : i32
        %new = arith.addi %old, %term : i32
        memref.store %new, %c[%i, %j] : TYPE
      }
    }
  }
  func.return
}
"""


def _text(size: int) -> str:
    return _PRODUCT.replace("TYPE", "memref<SIZExSIZExi32>").replace("SIZE", str(size))


def _matrices(size: int) -> list[Matrix]:
    """Two factors, and zeros."""
    axis = range(size)
    return [[[(i * n + j) * n % 11 for j in axis] for i in axis] for n in (3, 7, 0)]


def _multiply(a: Matrix, b: Matrix, c: Matrix) -> None:
    size = len(a)
    for i in range(size):
        for j in range(size):
            for k in range(size):
                c[i][j] = c[i][j] + a[i][k] * b[k][j]


def _check(product: Matrix, repeats: int) -> None:
    a, b, expected = _matrices(len(product))
    _multiply(a, b, expected)
    if product != [[x * repeats for x in row] for row in expected]:
        raise RuntimeError("the product is wrong")


def in_python(size: int, repeats: int) -> float:
    a, b, c = _matrices(size)
    return cpu_time(lambda: _multiply(a, b, c), repeats)


def in_mlirpy(size: int, repeats: int, fuel: int | None) -> float:
    import mlirpy

    module, (a, b, c) = mlirpy.parse(_text(size)), _matrices(size)
    seconds = cpu_time(lambda: mlirpy.run(module, "product", a, b, c, fuel=fuel), repeats)
    _check(c, repeats)
    return seconds


def in_xdsl(size: int, repeats: int) -> float:
    from xdsl.interpreter import Interpreter
    from xdsl.interpreters import arith, func, memref, scf
    from xdsl.interpreters.shaped_array import ShapedArray
    from xdsl.interpreters.utils.ptr import TypedPtr
    from xdsl.parser import Parser

    interpreter = Interpreter(Parser(probes.xdsl_context(), _text(size)).parse_module())
    for functions in (
        arith.ArithFunctions,
        func.FuncFunctions,
        memref.MemRefFunctions,
        scf.ScfFunctions,
    ):
        interpreter.register_implementations(functions())
    flat = ([x for row in matrix for x in row] for matrix in _matrices(size))
    arrays = tuple(ShapedArray(TypedPtr.new_int32(items), [size, size]) for items in flat)
    seconds = cpu_time(lambda: interpreter.call_op("product", arrays), repeats)
    _check([[arrays[2].load((i, j)) for j in range(size)] for i in range(size)], repeats)
    return seconds


def run(bench: Bench) -> Iterator[Table]:
    size, small = (32, 8) if bench.is_quick else (96, 20)
    times = {
        "plain Python, no checks": bench.call("mlirpy", in_python, size, 7) / size**3,
        "mlirpy": bench.call("mlirpy", in_mlirpy, size, 7, None) / size**3,
        "mlirpy, with `fuel`": bench.call("mlirpy", in_mlirpy, size, 7, 10**12) / size**3,
        "xDSL's interpreter": bench.call("xdsl", in_xdsl, small, 3) / small**3,
    }
    python, *_, xdsl = times.values()
    rows = [
        [name, f"{time * 1e9:,.0f}", f"{time / python:,.1f}", f"{xdsl / time:,.0f}"]
        for name, time in times.items()
    ]
    header = ["", "ns per multiply-add", "× Python's time", "× xDSL's speed"]
    yield Table(f"An `i32` matrix product of size {size} ({small} for xDSL)", header, rows)
