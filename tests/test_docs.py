"""The documents' examples run, and so do the files in `examples`.

A page's `python` blocks run in order in one namespace, in an empty folder beside a copy of
`examples`; `pycon` blocks are doctests. An `mlir` block must verify, unless lines of it carry
`// error: <words>`; then it must be refused on just those lines, in those words.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mlirpy

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXTRAS = ("numpy", "islpy", "pygraphviz", "rich")


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: str(path.relative_to(ROOT)))


def blocks(page, *languages):
    """Each fenced block's language, its text, and the number of lines before it."""
    text = page.read_text(encoding="utf-8")
    for found in re.finditer(r"^( *)```(\w*)\n(.*?)^\1```$", text, re.M | re.S):
        if found[2] in languages:
            body = re.sub(f"(?m)^{found[1]}", "", found[3])
            yield found[2], body, text.count("\n", 0, found.start(3))


def check_ir(text, name):
    marks = (re.search("// error: (.+)", line) for line in text.split("\n"))
    expected = [(number, mark[1]) for number, mark in enumerate(marks, 1) if mark]
    if not expected:
        mlirpy.parse(text, name)
        return
    with pytest.raises(mlirpy.IRError) as raised:
        mlirpy.parse(text, name)
    errors = raised.value.diagnostics
    assert {e.location.line for e in errors} == {line for line, _ in expected}, str(raised.value)
    for line, words in expected:
        assert any(e.location.line == line and words in e.message for e in errors), str(
            raised.value
        )


def run_page(path):
    page = Path(path)
    namespace = sys.modules["__main__"].__dict__  # So that what a page declares can be pickled.
    for language, code, before in blocks(page, "python", "pycon"):
        if language == "python":
            exec(compile("\n" * before + code, str(page), "exec"), namespace)
            continue
        test = doctest.DocTestParser().get_doctest(code, namespace, page.name, str(page), before)
        runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
        assert not runner.run(test, clear_globs=False).failed, f"in the block at line {before}"
        namespace.update(test.globs)


def run_python(arguments, folder):
    """In a process of its own, because examples register ops and passes."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    output = done.stdout + done.stderr
    for extra in EXTRAS if done.returncode else ():
        if f"No module named '{extra}'" in output or f"needs `{extra}`" in output:
            pytest.importorskip(extra)
    assert done.returncode == 0, output


@each([page for page in PAGES if any(blocks(page, "python", "pycon"))])
def test_python_blocks_run(path, tmp_path):
    script = "import runpy, sys; runpy.run_path(sys.argv[1])['run_page'](sys.argv[2])"
    run_python(["-c", script, __file__, path], tmp_path)


@each([page for page in PAGES if any(blocks(page, "mlir"))])
def test_mlir_blocks_get_their_verdict(path):
    for _, text, before in blocks(path, "mlir"):
        check_ir("\n" * before + text, path.name)


@each(PAGES)
def test_links_lead_somewhere(path):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", path.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [target for target in targets if not (path.parent / target).exists()] == []


@each(sorted((ROOT / "examples").glob("*.py")))
def test_example_script_runs(path, tmp_path):
    run_python([Path("examples", path.name)], tmp_path)


@each(sorted((ROOT / "examples").rglob("*.mlir")))
def test_example_file_gets_its_verdict(path):
    check_ir(path.read_text(encoding="utf-8"), path.name)
