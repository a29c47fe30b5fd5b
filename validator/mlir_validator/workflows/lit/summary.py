"""A suite's results as text for a terminal."""

from collections import Counter
from collections.abc import Iterator, Mapping
from textwrap import indent

from mlir_validator.outputs.printable import printable
from mlir_validator.outputs.terminal import (
    cross_check_lines,
    heading,
    render_function,
    verdict_text,
)
from mlir_validator.verdicts.report import Verdict
from mlir_validator.workflows.lit.results import ChunkResult, SuiteReport, is_unchanged
from mlir_validator.workflows.lit.skips import Why

_MOST_RANKED = 20


def render_chunk(chunk: ChunkResult, colour: bool) -> str:
    place = f"{chunk.source or chunk.test}:{chunk.line or chunk.run_line or 1}"
    if chunk.line:
        where = "" if chunk.source == chunk.test else f"{chunk.test}:"
        place += f" (RUN at {where or 'line '}{chunk.run_line})"
    if chunk.report is None:
        return printable(f"{place}: skipped: {chunk.reason}")
    line = f"{printable(place)}: {verdict_text(chunk.report.verdict, colour)}"
    if not chunk.functions:
        return f"{line}: {indent(printable(chunk.report.reason or ''), '  ').lstrip()}"
    if len(chunk.functions) > 1:
        line += f" ({_tally(Counter(str(function.verdict) for function in chunk.functions))})"
    # What is proved is worth more lines only for a warning other than "changed nothing".
    details = [
        indent(render_function(function, colour), "  ")
        for function in chunk.functions
        if function.verdict != Verdict.PROVED or (function.warnings and not is_unchanged(function))
    ]
    if all(map(is_unchanged, chunk.functions)):
        line += ", but the transform changed nothing"
    return "\n".join([line, *details])


def render_summary(report: SuiteReport, colour: bool) -> str:
    return "\n".join(_summary(report, colour))


def _summary(report: SuiteReport, colour: bool) -> Iterator[str]:
    if ranked := report.unsupported:
        yield heading("\nunsupported, by the functions that each stopped:", colour)
        yield from (printable(f"{count:6}  {name}") for name, count in ranked[:_MOST_RANKED])
        if len(ranked) > _MOST_RANKED:
            yield f"        and {len(ranked) - _MOST_RANKED} more, which --json lists"
    yield printable(f"\ncompiler:  {report.compiler}")
    yield f"tests:     {report.tests}, in {report.seconds:.1f} s"
    yield f"chunks:    {_tally(report.outcomes)}"
    if report.functions:
        unchanged = f" ({report.unchanged} of the proved were unchanged)" * bool(report.unchanged)
        yield f"functions: {_tally(report.functions)}{unchanged}"
    if report.skipped:
        yield f"skipped:   {_tally(report.skipped)}"
    yield from cross_check_lines(f for chunk in report.chunks for f in chunk.functions)


def why_nothing(report: SuiteReport) -> str:
    """The complaint for a suite in which every chunk was skipped."""
    others = Counter(each.reason for each in report.chunks if each.skipped is Why.OTHER_PROGRAM)
    advice = [
        f"; the commonest reason is that {reason}: see --tool and --tool-name"
        for reason, count in others.most_common(1)
        if 2 * count >= len(report.chunks) or (reason or "").endswith("opt")
    ]
    return f"nothing was validated{''.join(advice)}"


def _tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items())
