"""A compiler course: lessons, benchmark programs, and a grader that runs passes over them."""

from mlirpy.course.catalogue import Benchmark, Counts, benchmark, benchmarks

__all__ = ["Benchmark", "Counts", "benchmark", "benchmarks"]
