"""Affine loops: exact dependences, and transformations that prove they are legal.

This is the only package that uses islpy. To read it, start with `nests` (the model, built on
`formulas` and `domains`), `analysis` (dependences) and `legality` (the one test that every
transformation passes).
"""

from mlirpy.polyhedral.analysis import Dependence, dependences
from mlirpy.polyhedral.bands import band
from mlirpy.polyhedral.bounds import check_bounds
from mlirpy.polyhedral.distribution import distribute
from mlirpy.polyhedral.enumeration import IterationSpace, iteration_space
from mlirpy.polyhedral.errors import IllegalTransform
from mlirpy.polyhedral.fusion import fuse
from mlirpy.polyhedral.jamming import unroll_and_jam
from mlirpy.polyhedral.parallelism import is_parallel, parallelize
from mlirpy.polyhedral.reordering import interchange, skew, tile
from mlirpy.polyhedral.unrolling import unroll

__all__ = [
    "Dependence",
    "IllegalTransform",
    "IterationSpace",
    "band",
    "check_bounds",
    "dependences",
    "distribute",
    "fuse",
    "interchange",
    "is_parallel",
    "iteration_space",
    "parallelize",
    "skew",
    "tile",
    "unroll",
    "unroll_and_jam",
]
