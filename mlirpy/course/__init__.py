"""A compiler course: lessons, benchmark programs, and a grader that runs passes over them."""

from mlirpy.course.catalogue import Benchmark, Counts, benchmark, benchmarks
from mlirpy.course.grading import grade
from mlirpy.course.judging import Grade

__all__ = ["Benchmark", "Counts", "Grade", "benchmark", "benchmarks", "grade"]
