"""What `evaluate` works on: the values of a running program, and the faults that it can meet.

An integer is an `int` in its type's normal form (`IntegralType.wrap`), and a float is a `float`
that its type can hold exactly.
"""

from mlirpy.runtime.faults import POISON, UndefinedBehavior

__all__ = ["POISON", "UndefinedBehavior"]
