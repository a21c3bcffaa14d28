"""From text to tidy text, losing nothing: the work of `mlirpy fmt`."""

from __future__ import annotations

from mlirpy.diagnostics import IRError
from mlirpy.diagnostics.expectations import expects_errors
from mlirpy.diagnostics.source import Source
from mlirpy.diagnostics.warning import Warn, python_warning
from mlirpy.reading import parse_source
from mlirpy.syntax import sections
from mlirpy.syntax.printing.comments import print_with_comments
from mlirpy.writing import Target, printer_for


def format_source(source: Source, syntax: Target | None = None, warn: Warn = python_warning) -> str:
    """In that syntax, or else in its own. Raises `IRError` if the text is not valid."""
    parts, separators = sections.split(source)
    texts, errors = [], []
    for part in parts:
        try:
            text = _format_program(part, syntax, warn)
            before = "\n" * (part is not parts[0])
            after = "\n" * (part is not parts[-1])
            texts.append(text and before + text + after)
        except IRError as error:
            # A test of an error stays as it is: its comments count lines.
            texts.append(part.text)
            errors += [] if expects_errors(part) else error.diagnostics
    if errors and separators:
        try:  # The dashes may be mere decoration in one program.
            return _format_program(source, syntax, warn)
        except IRError:
            pass
    if errors:
        raise IRError(*errors)
    return (
        "".join(f"{text}{line}\n" for text, line in zip(texts, separators, strict=False))
        + texts[-1]
    )


def _format_program(source: Source, syntax: Target | None, warn: Warn) -> str:
    module = parse_source(source)
    own: Target = "classic" if module.is_classic else "modern"
    printer = printer_for(module, syntax or own, locations=True, warn=warn)
    return print_with_comments(printer, module, source)
