// RUN: mlirpy values %s | filecheck %s
// RUN: mlirpy values %s --why @f:j | filecheck %s --check-prefix WHY

// CHECK: @f %n {{[0-9]+}} index MLFuncArgument - yes yes
// CHECK-NEXT: @f %i {{[0-9]+}} index ForStmt - yes no
// CHECK-NEXT: @f %j {{[0-9]+}} index StmtResult affine.apply yes no
// WHY: is a valid dim
// WHY: is not a valid symbol
// WHY: %i
func.func @f(%n: index) {
  affine.for %i = 0 to %n {
    %j = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
  }
  return
}
