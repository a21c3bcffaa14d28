"""A slice of each run of `differential.py`."""

import pytest
from differential import run
from support import needs_mlir_opt, needs_shared

COUNT = 300


@needs_mlir_opt
@pytest.mark.parametrize("source", [pytest.param("corpus", marks=needs_shared), "files", "ops"])
def test_mutations_get_the_verdict_of_mlir_opt(source):
    tally, differences = run(source, COUNT)
    report = "\n\n".join(f"{outcome}: {message}\n{text}" for outcome, message, text in differences)
    assert not tally["exception"], report
    assert not tally["misprinted"], report
    assert len(differences) <= COUNT // 100, report
    assert min(tally["valid"], tally["invalid"]) > COUNT // 20
