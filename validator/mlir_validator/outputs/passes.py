"""What every format says about a pipeline and its passes, and its text for a terminal."""

import shlex
from collections.abc import Iterator, Sequence
from textwrap import indent

from mlir_validator.outputs.printable import printable
from mlir_validator.outputs.terminal import (
    cross_check_lines,
    heading,
    render_function,
    verdict_text,
    warning_text,
)
from mlir_validator.verdicts.gate import Status, counted
from mlir_validator.verdicts.pipeline import (
    PassResult,
    PipelineReport,
    SpanResult,
    is_refuted,
    passes_named,
)
from mlir_validator.verdicts.report import Verdict, has_disagreement

_MOST_STORIES = 3
_NAME_COLUMNS = 64


def outcome(result: PassResult) -> str:
    return str(result.verdict if result.changed else Status.UNCHANGED)


def conclusion(report: PipelineReport) -> str:
    """It follows the whole's verdict."""
    if report.first_wrong_pass:
        name = report.passes[report.first_wrong_pass - 1].name
        return f"the first wrong pass is pass {report.first_wrong_pass}, {name}"
    if report.suspects:
        return f"one of {passes_named(report.suspects)} is wrong"
    numbers = [each.number for each in report.passes if each.verdict != Verdict.PROVED]
    if report.verdict == Verdict.PROVED:
        together = f", with {passes_named(numbers)} not proved alone" if numbers else ""
        return f"the last program refines the first{together}"
    if not numbers:
        return report.reason or ""
    return f"{passes_named(numbers)} {'is' if len(numbers) == 1 else 'are'} not proved"


def survival(report: PipelineReport) -> str | None:
    if report.first_fault is None:
        return None
    if report.survives is not None:
        if report.survives:
            return "The fault survives to the end: the last program does not refine the first."
        return "The fault does not survive to the end: what it broke is right in the last program."
    whole = report.end_to_end
    why = f"the last program against the first is {whole.verdict}" if whole else None
    said = f"Whether the fault survives is not known: {why or 'there is no last program'}."
    for span in report.spans:
        is_decided = is_refuted(span) or span.verdict == Verdict.PROVED
        if span.first == 1 and span.last > report.first_fault.last and is_decided:
            state = "still wrong" if is_refuted(span) else "right again"
            said += f" After pass {span.last} the program is {state}."
    return said


def assumptions(report: PipelineReport) -> Iterator[str]:
    """Each with the passes of whose input it speaks."""
    for assumption in report.assumptions:
        numbers = [
            each.number
            for each in report.passes
            if any(assumption in function.assumptions for function in each.functions)
        ]
        yield f"{assumption} ({passes_named(numbers)})" if numbers else assumption


def circumstances(report: PipelineReport) -> str:
    changed, cached = (sum(getattr(p, f) for p in report.passes) for f in ("changed", "cached"))
    parts = [
        f"{counted(len(report.passes), 'pass', 'passes')} in {report.seconds:,.1f} s",
        f"{len(report.passes) - changed:,} changed nothing",
        f"{cached:,} from the cache" if cached else None,
        report.compiler,
    ]
    return " · ".join(filter(None, parts))


def label(result: PassResult) -> str:
    """With its innermost anchor, unless it runs on the outermost op of a `--pass-pipeline`."""
    outer, _, inner = (result.anchor or "").rpartition("/")
    is_nested = outer or (inner and result.file and not inner.endswith(".module"))
    return f"{result.name} ({inner})" if is_nested else result.name


def details(result: PassResult | SpanResult, colour: bool = False, brief: bool = False) -> str:
    """Why it is not proved, and any proofs that were asked for."""
    shown = [each for each in result.functions if each.verdict != Verdict.PROVED or each.proof]
    if brief and is_refuted(result):
        return printable(f"wrong in {', '.join(f'@{f.name}' for f in shown if f.counterexample)}")
    if not shown:
        return printable(result.reason or "")
    return "\n".join(render_function(each, colour) for each in shown)


def render_pipeline(report: PipelineReport, colour: bool = False) -> str:
    return "\n".join(_lines(report, colour))


def _lines(report: PipelineReport, colour: bool) -> Iterator[str]:
    labels = [printable(label(each)) for each in report.passes]
    width, digits = min(max(map(len, labels)), _NAME_COLUMNS), len(str(len(labels)))
    for name, each in zip(labels, report.passes, strict=True):
        said = verdict_text(each.verdict, colour) if each.changed else outcome(each)
        time = "cached" if each.cached else f"{each.seconds:.2f} s"
        note = f" ({time})" if each.changed and each.seconds else ""
        yield f"{each.number:{digits}}  {name:{width}}  {said}{note}"
    for span in report.spans:
        name = f"{span.title} together"
        yield f"{name:{digits + 2 + width}}  {verdict_text(span.verdict, colour)}"
    fault = report.first_fault
    told: Sequence[PassResult | SpanResult]
    told = [*report.passes, fault] if isinstance(fault, SpanResult) else report.passes
    if not any(has_disagreement(each.functions) for each in told):
        told = [*told, *(span for span in report.spans if has_disagreement(span.functions))]
    stories = [fault, *filter(is_refuted, report.passes)][: _MOST_STORIES + 1]
    alike: dict[str, list[PassResult | SpanResult]] = {}
    for check in told:
        alike.setdefault(details(check, colour, brief=check not in stories), []).append(check)
    for text, checks in alike.items():
        numbers = [number for each in checks for number in range(each.first, each.last + 1)]
        title = passes_named(numbers) if checks[1:] else checks[0].title
        yield from [f"\n{heading(title, colour)}:\n{indent(text, '  ')}"] * bool(text)
    yield ""
    yield from (warning_text(each, colour) for each in warnings(report))
    yield from (f"assumes: {printable(each)}" for each in assumptions(report))
    yield from cross_check_lines(report.functions)
    yield printable(circumstances(report))
    yield f"{verdict_text(report.verdict, colour)}: {printable(conclusion(report))}"
    yield from filter(None, [survival(report)])
    if report.triage:
        yield printable(f"For a bug report: {shlex.join(report.triage)}")


def warnings(report: PipelineReport) -> Iterator[str]:
    """Those of the functions that a pass changed, each once."""
    found: dict[str, list[int]] = {}
    for each in report.passes:
        for function in each.functions:
            if function.verdict == Verdict.PROVED and function.method != "identity":
                for warning in function.warnings:
                    found.setdefault(f"@{function.name}: {warning}", []).append(each.number)
    yield from report.warnings
    yield from (f"{passes_named(numbers)}: {warning}" for warning, numbers in found.items())
