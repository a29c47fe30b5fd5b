"""A pipeline's report for CI: each pass is an entry, and the page shows what it changed."""

import shlex
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from html import escape

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.outputs import passes
from mlir_validator.outputs.ci import findings, html
from mlir_validator.outputs.differences import Row, difference
from mlir_validator.outputs.printable import printable
from mlir_validator.verdicts.gate import EntryResult, GateReport, Standing, Status
from mlir_validator.verdicts.pipeline import PassResult, PipelineReport, SpanResult, is_refuted
from mlir_validator.verdicts.report import Verdict
from mlir_validator.version import VERSION

_MOST_ROWS = 2_000
_LINE_CHARACTERS = 400
_STORY_CHARACTERS = 20_000
_SIGNS = {"same": " ", "removed": "-", "added": "+", "gap": "⋯"}


@dataclass(frozen=True, kw_only=True)
class _Passes(GateReport):
    SUBJECT, NOUNS, HAS_BASELINE = "The pipeline", ("pass", "passes"), False
    why: str | None

    @property
    def failures(self) -> list[str]:
        return [self.why] if self.why else []


def as_entries(report: PipelineReport, source: str | None, require_proof: bool) -> GateReport:
    """`source` names the input. A pass is placed at its dump, or else at its function there."""
    fails, fault = report.exit_code(require_proof) != 0, report.first_fault
    checks: list[PassResult | SpanResult] = [*report.passes, *report.spans]
    lines = {f.name: f.line for check in checks for f in check.functions if f.file == source}

    def entry(check: PassResult | SpanResult) -> EntryResult:
        last = report.passes[check.last - 1]
        file, standing = last.file or source or "", Standing.OK
        if is_refuted(check):
            standing = Standing.NEW_BUG
        elif fails and check.exit_code(require_proof):
            standing = Standing.BROKEN if check.verdict == Verdict.ERROR else Standing.UNEXPECTED
        placed = (
            replace(f, file=file, line=last.line or lines.get(f.name)) for f in check.functions
        )
        is_idle = check is last and not last.changed
        return EntryResult(
            id=check.title,
            kernel=file,
            transform=source or "pipeline",
            source=file,
            status=Status.UNCHANGED if is_idle else Status.VALIDATED,
            compiler=report.compiler,
            report=None if is_idle else replace(check, functions=tuple(placed)),
            command=(report.triage or ()) if check is fault else (),
            seconds=last.seconds,
            cached=last.cached,
            standing=standing,
            note=passes.survival(report) if check is fault else None,
        )

    shown = (check for check in checks if isinstance(check, PassResult) or check is fault)
    return _Passes(
        entries=tuple(map(entry, shown)),
        seconds=report.seconds,
        validator=VERSION,
        why=printable(passes.conclusion(report)) if fails else None,
    )


def render_page(
    report: PipelineReport,
    programs: Callable[[PassResult], tuple[str, str] | None],
    require_proof: bool,
) -> str:
    """It has no script. `programs` gives the texts before and after a pass."""
    facts = {
        "Bug report": shlex.join(report.triage or ()),
        "Together": "\n".join(f"{span.title}: {span.verdict}" for span in report.spans),
        "Assumes": "\n".join(passes.assumptions(report)),
        "Warnings": "\n".join(passes.warnings(report)),
    }
    fault = report.first_fault
    story = _pre(passes.details(fault)) if isinstance(fault, SpanResult) else ""
    return html.page(
        "pipeline.html",
        html.asset("style.css") + html.asset("pipeline.css"),
        state="fails" if report.exit_code(require_proof) else "passes",
        conclusion=_text(f"{report.verdict.capitalize()}: {passes.conclusion(report)}"),
        survival=_text(passes.survival(report) or ""),
        circumstances=_text(f"{passes.circumstances(report)} · mlir-validator {VERSION}"),
        facts=_facts(facts) + story,
        index="".join(
            f'<a href="#pass-{each.number}" title="{_title(each)}">{_mark(each)}{each.number}</a>'
            for each in report.passes
        ),
        passes="".join(_section(each, programs(each)) for each in report.passes),
    )


def _text(text: str) -> str:
    return escape(printable(text))


def _pre(text: str) -> str:
    return f"<pre>{escape(findings.clipped(text, _STORY_CHARACTERS))}</pre>" if text else ""


def _facts(facts: Mapping[str, str | None]) -> str:
    rows = (f"<dt>{name}</dt><dd>{_text(value)}</dd>" for name, value in facts.items() if value)
    return f"<dl>{''.join(rows)}</dl>"


def _title(result: PassResult) -> str:
    return _text(f"{result.title}: {passes.outcome(result)}")


def _mark(result: PassResult) -> str:
    outcome = passes.outcome(result)
    frame = " failing" * is_refuted(result)
    return f'<span class="mark {outcome}{frame}" aria-hidden="true">{html.MARKS[outcome]}</span>'


def _section(result: PassResult, programs: tuple[str, str] | None) -> str:
    title = f"{_mark(result)} <b>{result.number}. {_text(passes.label(result))}</b>"
    title += f" {passes.outcome(result)}"
    if not result.changed:
        return f'<div class="pass" id="pass-{result.number}"><p>{title}</p></div>\n'
    changed = (each for each in result.functions if each.method != "identity")
    facts = {
        "As given": result.spelling if result.spelling.lstrip("-") != result.name else None,
        "Dump": result.file and f"{result.file}:{result.line}",
        "Functions": ", ".join(f"@{each.name} {each.verdict}" for each in changed),
        "Time": f"{result.seconds:.2f} s{', cached' * result.cached}",
    }
    rows = difference(*programs) if programs else []
    table = f"<table>{''.join(_table_rows(rows))}</table>" if rows else "<p>No diff to show.</p>"
    return (
        f'<details class="pass" id="pass-{result.number}" open><summary>{title}</summary>'
        f"<div><div>{_facts(facts)}{_pre(passes.details(result))}</div>"
        f'<div class="diff" tabindex="0">{table}</div></div></details>\n'
    )


def _table_rows(rows: list[Row]) -> Iterator[str]:
    left_out = f"{len(rows) - _MOST_ROWS:,} more lines: --save-steps writes each program"
    for row in rows[:_MOST_ROWS] + [Row("gap", text=left_out)] * (len(rows) > _MOST_ROWS):
        text = row.text[:_LINE_CHARACTERS] + "…" * (len(row.text) > _LINE_CHARACTERS)
        cells = (row.old or "", row.new or "", f"{_SIGNS[row.kind]} {_text(text)}")
        yield f'<tr class="{row.kind}">{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>'
