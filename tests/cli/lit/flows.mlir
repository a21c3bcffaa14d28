// RUN: mlirpy values %s --why x | filecheck %s --check-prefix NUMBER
// RUN: mlirpy values %s --why back | filecheck %s --check-prefix ADDRESS

// NUMBER: origins:
// NUMBER-NEXT: `%pair` at `1`, an argument of `func.func` (line 19)
// NUMBER-NEXT: `%one`, a result of `arith.constant` (line 20)
// NUMBER-NEXT: final uses:
// NUMBER-NEXT: `func.return`, in `%box` at `x` (line 25)

// ADDRESS: origins:
// ADDRESS-NEXT: `%m` at `i2`, an argument of `func.func`
// ADDRESS-NEXT: final uses: none

!pair = tuple<i32, i32>
!whole = memref<4xi32>
!half = memref<2xi32, strided<[1], offset: 2>>

// A choice between a constant and a part of an argument.
func.func @f(%pair: !pair, %m: !whole, %c: i1) -> !agg.any {
  %one = arith.constant 1 : i32
  %second = agg.extract %pair [1] : (!pair) -> i32
  %x = arith.select %c, %one, %second : i32
  %box = agg.box %x : (i32) -> !agg.any
  %back = memref.subview %m[2] [2] [1] : !whole to !half
  return %box : !agg.any
}
