"""The lessons in their order, and writing one out for a student."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

_HANDED_OUT = ("README.md", "picture.svg", "example.mlir", "starter.py")
_CHECK_SCRIPT = '''\
"""Check lesson {number}: `python check.py` judges starter.py, or a file that you name."""

import sys
from pathlib import Path

from mlirpy.cli import main

if __name__ == "__main__":
    files = sys.argv[1:] or [str(Path(__file__).with_name("starter.py"))]
    sys.exit(main(["lessons", "check", "{number}", *files]))
'''


class Lesson(NamedTuple):
    number: int
    name: str
    title: str

    @property
    def folder(self) -> Path:
        return Path(__file__).parent / self.name

    def files(self, with_solution: bool = False) -> dict[str, bytes]:
        names = (*_HANDED_OUT, "solution.py") if with_solution else _HANDED_OUT
        files = {name: (self.folder / name).read_bytes() for name in names}
        return files | {"check.py": _CHECK_SCRIPT.format(number=self.number).encode()}


LESSONS = (
    Lesson(1, "values", "SSA and the kinds of value"),
    Lesson(2, "control_flow", "Control-flow graphs"),
    Lesson(3, "redundancy", "Dead code and value numbering"),
    Lesson(4, "dataflow", "Dataflow"),
    Lesson(5, "dominators", "Dominators"),
    Lesson(6, "ssa", "SSA construction"),
    Lesson(7, "hoisting", "Loop-invariant code motion"),
    Lesson(8, "dependences", "Dims, symbols and dependences"),
    Lesson(9, "tiling", "Tiling and caches"),
    Lesson(10, "dialect", "A dialect of your own"),
)


class FolderInUse(Exception):
    """The folder holds something else under a name that the lesson needs."""


def write_out(lesson: Lesson, folder: Path, with_solution: bool = False) -> list[str]:
    """Write the files that are missing, and return their names. None is ever replaced.

    If the folder is already this lesson's, the files that differ are the student's work, and stay.
    Otherwise they would make a mixture of two things, so nothing is written.
    """
    files = lesson.files(with_solution)
    present = [name for name in files if (folder / name).exists() or (folder / name).is_symlink()]
    differing = [name for name in present if not _holds(folder / name, files[name])]
    if differing and not _holds(folder / "check.py", files["check.py"]):
        raise FolderInUse(f"`{folder / differing[0]}` is in the way; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    missing = [name for name in files if name not in present]
    for name in missing:
        with open(folder / name, "xb") as file:
            file.write(files[name])
    return missing


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.read_bytes() == content
