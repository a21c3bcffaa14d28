"""Op declarations, a module or package for each dialect: `from mlirpy.dialects import arith`."""
