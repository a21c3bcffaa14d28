"""Measure mlirpy beside its peers: `python -m benchmarks`."""
