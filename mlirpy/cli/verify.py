"""Check files and folders, and explain what is wrong."""

from __future__ import annotations

import argparse

from mlirpy.cli import files
from mlirpy.cli.console import Exit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH")


def run(args: argparse.Namespace) -> Exit:
    for path in files.find(args.paths):
        files.load(path)
    return Exit.OK
