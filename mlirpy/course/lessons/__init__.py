"""Ten lessons. `catalogue` lists them, and each has a folder here.

A lesson's folder holds what the student gets (`README.md`, `picture.svg`, `example.mlir` and
`starter.py`), a `solution.py`, and a `check.py` whose `TASKS` judge a student's file.
"""
