"""List the lessons, write one out, or check a student's work.

  mlirpy lessons
  mlirpy lessons start N DIR [--solution]
  mlirpy lessons check N [FILE]

`start` never replaces a file. In DIR, `python check.py` checks starter.py.
"""

from __future__ import annotations

import argparse
import shlex
from pathlib import Path
from textwrap import indent

from mlirpy.cli import console
from mlirpy.cli.console import Exit, UsageError
from mlirpy.course.lessons.catalogue import LESSONS, FolderInUse, Lesson, write_out


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("action", nargs="?", default="list", choices=("list", "start", "check"))
    add("number", nargs="?", metavar="N", help=f"1 to {len(LESSONS)}")
    summary = "the folder to write; or the file to check, by default starter.py"
    add("path", nargs="?", metavar="DIR|FILE", help=summary)
    add("--solution", action="store_true", help="with start: write solution.py too")


def run(args: argparse.Namespace) -> Exit:
    if args.solution and args.action != "start":
        raise UsageError("`--solution` goes with `start`")
    if args.action == "list":
        for lesson in LESSONS:
            console.show(f"{lesson.number:>2}  {lesson.title}")
        console.tell("\nBegin with `mlirpy lessons start 1 lesson1`.")
        return Exit.OK
    by_number = {str(lesson.number): lesson for lesson in LESSONS}
    if (chosen := by_number.get((args.number or "").lstrip("0"))) is None:
        found = "" if args.number is None else f", not `{args.number}`"
        raise UsageError(f"`{args.action}` needs a lesson's number, 1 to {len(LESSONS)}{found}")
    if args.action == "check":
        return _check(chosen, Path(args.path or "."))
    if not args.path:
        raise UsageError(f"name a folder, as in `mlirpy lessons start {chosen.number} my-lesson`")
    return _start(chosen, Path(args.path), args.solution)


def _start(lesson: Lesson, folder: Path, with_solution: bool) -> Exit:
    try:
        written = write_out(lesson, folder, with_solution)
    except FolderInUse as error:
        raise UsageError(str(error)) from None
    console.show(f"Lesson {lesson.number}: {lesson.title}")
    for name in lesson.files(with_solution):
        console.show(f"  {'wrote' if name in written else 'kept '} {folder / name}")
    command = shlex.join(["python", (folder / "check.py").as_posix()])
    console.show(f"Read README.md, edit starter.py, and run `{command}`.")
    return Exit.OK


def _check(lesson: Lesson, path: Path) -> Exit:
    from mlirpy.course.lessons.judging import NotWritten, Wrong, judge

    console.show(f"Lesson {lesson.number}: {lesson.title}\n")
    passed = count = 0
    try:
        outcomes = judge(lesson, str(path / "starter.py" if path.is_dir() else path))
        for count, (title, trouble) in enumerate(outcomes, 1):
            verdict = "to do" if isinstance(trouble, NotWritten) else "WRONG" if trouble else "ok"
            console.show(f"{verdict:<6} {count}. {title}")
            if trouble:
                console.show(indent(str(trouble), " " * 7) + "\n")
            passed += trouble is None
    except Wrong as error:
        console.tell(str(error))
        return Exit.BAD_IR
    console.show(f"{passed} of {count} tasks done.")
    return Exit.OK if passed == count else Exit.BAD_IR
