"""One page with the IR after each pass, side by side.

A stage becomes HTML at once, as the next pass will change the IR. Values are numbered as they are
first seen, and the script in `report.html` goes by those numbers.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from mlirpy import limits
from mlirpy.diagnostics import Diagnostic, IRError
from mlirpy.extras import MissingExtra
from mlirpy.ir import Operation, Value
from mlirpy.ir.functions import FunctionLike
from mlirpy.rewrite import run_passes
from mlirpy.rewrite.pipelines import Pipeline, Stage, stages_of
from mlirpy.scripts import explain_exception
from mlirpy.verifier import verify
from mlirpy.views.changes import Change, compare
from mlirpy.views.control_flow import cfg
from mlirpy.views.listing import Line, Listing, Span, shortened
from mlirpy.views.markup import diagnostics_html, text_html
from mlirpy.views.tokens import COLOURS

_SIGNS: dict[Change, str] = {"added": "+", "removed": "−", "changed": "~", "moved": "↕"}
_STAGE = """<section class="stage {state}">
<button title="Fold or unfold"><b>{name}</b> <small>{summary}</small></button>
<div class="messages">{messages}</div><div class="text"><div class="ir">{lines}</div></div>
<div class="pictures">{pictures}</div></section>
"""


class PassReport:
    """`html` is the page, and `error` what stopped the passes, or None."""

    def __init__(self, html: str, error: Exception | None) -> None:
        self.html = html
        self.error = error

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_bytes(self.html.encode())

    def _repr_html_(self) -> str:
        """In a frame, which keeps the page's styles and script apart from the notebook's."""
        frame = 'sandbox="allow-scripts" style="width:100%;height:720px;border:1px solid #d0d7de"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'


def pass_report(module: Operation, pipeline: Pipeline) -> PassReport:
    """Run passes on a copy of a module. One that fails is the last stage; nothing is raised."""
    stages = stages_of(pipeline)
    verify(module)
    title = module.location.file if module.location.is_known else "Passes"
    recorder, copy = Recorder(), module.clone()
    try:
        recorder.run(copy, stages)
    except Exception as error:
        return PassReport(recorder.page(title), error)
    return PassReport(recorder.page(title), None)


class Recorder:
    def __init__(self) -> None:
        self._stages: list[str] = []
        self._shown: set[Diagnostic] = set()
        self._previous: list[Line] | None = None
        self._numbers: dict[Value, int] = {}
        self._drawn: dict[str, str] = {}  # Most passes leave most graphs as they were.
        self._notice = ""

    @property
    def is_empty(self) -> bool:
        return not self._stages

    def run(
        self,
        module: Operation,
        stages: Sequence[Stage],
        after_each: Callable[[str, float], None] | None = None,
    ) -> list[Diagnostic]:
        """As `run_passes`, but record the input and each stage, even one that raises."""
        self._previous = None
        self._record("input", module, [])
        remarks: list[Diagnostic] = []
        for stage in stages:
            try:
                found = run_passes(module, stage, after_each=after_each)
            except IRError as error:
                self._record(stage.name, module, error.diagnostics, has_failed=True)
                raise
            except Exception as error:
                explained = explain_exception(error, f"the pass `{stage.name}`")
                self._record(stage.name, module, explained, has_failed=True)
                raise
            self._record(stage.name, module, found)
            remarks += found
        return remarks

    def add_errors(self, errors: Sequence[Diagnostic]) -> None:
        """Give a column to those that belong to no stage, such as a mistake in the input."""
        if rest := [error for error in errors if error not in self._shown]:
            self._add("errors", "failed", "", rest)

    def page(self, title: str) -> str:
        template = files(__package__).joinpath("report.html").read_text(encoding="utf-8")
        return Template(template).substitute(
            title=text_html(title),
            colours="\n".join(f".{kind} {{ color: {c} }}" for kind, c in COLOURS.items()),
            notice=self._notice,
            stages="".join(self._stages),
        )

    def _add(
        self, name: str, state: str, summary: str, messages: Sequence[Diagnostic], **body: str
    ) -> None:
        self._shown.update(messages)
        parts = {"lines": "", "pictures": "", "name": text_html(name), **body}
        told = diagnostics_html(messages) if messages else ""
        self._stages.append(_STAGE.format(state=state, summary=summary, messages=told, **parts))

    def _record(
        self, name: str, module: Operation, messages: list[Diagnostic], has_failed: bool = False
    ) -> None:
        try:
            lines = Listing(module).lines
        except Exception:
            if not has_failed:
                raise
            self._add(name, "failed", "failed, and left IR that cannot be printed", messages)
            return
        is_input = self._previous is None
        rows = list(compare(lines if self._previous is None else self._previous, lines))
        self._previous = lines
        counts = Counter(change for change, _ in rows)
        tally = [f'<i class="{c}">{sign}{counts[c]}</i>' for c, sign in _SIGNS.items() if counts[c]]
        summary = "failed " * has_failed + " ".join(tally)
        is_dull = not (is_input or summary or messages)
        self._add(
            name,
            "failed" if has_failed else "folded" if is_dull else "",
            summary or ("" if is_input else "no change"),
            messages,
            lines="".join(self._lines(rows)),
            pictures="".join(self._pictures(module, has_failed)),
        )

    def _lines(self, rows: list[tuple[Change, Line]]) -> Iterator[str]:
        for change, line in rows[: limits.MAX_REPORT_LINES]:
            spans = shortened(line.spans)
            if change == "removed":  # It is not part of this stage, so it mentions no value.
                text = text_html("".join(span.text for span in spans))
            else:
                text = "".join(map(self._span, spans))
            yield f'<div class="{change}">{text}</div>'
        if (rest := len(rows) - limits.MAX_REPORT_LINES) > 0:
            yield f"<p>… and {rest:,} more lines</p>"

    def _span(self, span: Span) -> str:
        text = text_html(span.text)
        if span.values:
            numbers = (self._numbers.setdefault(v, len(self._numbers)) for v in span.values)
            tag = "dfn" if span.is_definition else "var"
            return f'<{tag} data-value="{" ".join(map(str, numbers))}">{text}</{tag}>'
        return f'<span class="{span.kind}">{text}</span>' if span.kind in COLOURS else text

    def _pictures(self, module: Operation, may_be_broken: bool) -> Iterator[str]:
        for function in module.walk(FunctionLike):
            if function.is_declaration or self._notice:
                continue
            try:
                picture = cfg(function, ops=False)
                if picture.dot not in self._drawn:
                    if len(self._drawn) == limits.MAX_REPORT_PICTURES:
                        yield f"<p>A page has at most {len(self._drawn)} different graphs.</p>"
                        return
                    self._drawn[picture.dot] = picture.svg()
                yield self._drawn[picture.dot]
            except MissingExtra as error:
                self._notice = f"No graphs: {text_html(str(error))}."
            except IRError as error:
                yield f"<p>{text_html(f'@{function.name}: {error.diagnostics[0].message}')}</p>"
            except Exception:
                if not may_be_broken:
                    raise
                yield "<p>This function is too broken to draw.</p>"
