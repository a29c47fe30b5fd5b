"""A report as text for a terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator
from textwrap import indent

from mlir_validator.outputs.printable import printable
from mlir_validator.verdicts.report import FunctionReport, Report, Tally, Verdict, cross_check_of

_RED, _GREEN, _YELLOW, _BOLD = "1;31", "1;32", "1;33", "1"
_COLOURS = {
    Verdict.PROVED: _GREEN,
    Verdict.COUNTEREXAMPLE: _RED,
    Verdict.ERROR: _RED,
}


def painted(text: str, code: str, colour: bool) -> str:
    return f"\x1b[{code}m{printable(text)}\x1b[0m" if colour else printable(text)


def verdict_text(verdict: Verdict, colour: bool) -> str:
    return painted(verdict, _COLOURS.get(verdict, _YELLOW), colour)


def heading(text: str, colour: bool) -> str:
    return painted(text, _BOLD, colour)


def warning_text(text: str, colour: bool) -> str:
    return f"{painted('warning:', _YELLOW, colour)} {printable(text)}"


def _tally(tally: Tally) -> str:
    counts = vars(tally).items()
    return ", ".join(f"{count:,} {name}" for name, count in counts if count or name != "refuted")


def cross_check_lines(functions: Iterable[FunctionReport]) -> Iterator[str]:
    if found := cross_check_of(functions):
        tallies = f"queries {_tally(found.queries)}; rewrites {_tally(found.rewrites)}"
        yield printable(f"cross-check by {found.solver}: {tallies}")
        yield from (printable(f"  with no solver: {step}") for step in found.without_solver)


def _details(function: FunctionReport, colour: bool) -> Iterator[str]:
    yield from (warning_text(warning, colour) for warning in function.warnings)
    if function.reason:
        yield printable(function.reason)
    if function.counterexample:
        yield f"\n{printable(function.counterexample.story)}\n"
    if error := function.worst_error:
        among = "all" if error.tried == error.inputs else f"{error.tried:,} of the"
        at = "" if error.input is None else f", at {error.input}"
        yield f"worst error on {among} {error.inputs:,} inputs: {error.ulps} ulps{at}"
    if function.proof:
        yield "proof:\n" + indent(printable("\n".join(function.proof)), "  ")
    yield from (f"assumes: {printable(assumption)}" for assumption in function.assumptions)
    yield from cross_check_lines([function])


def render_function(function: FunctionReport, colour: bool = False) -> str:
    notes: list[str] = [function.counterexample.failure] if function.counterexample else []
    notes += ["in reverse"] * (function.direction == "reverse")
    notes += [f"{function.seconds:.2f} s"]
    name, verdict = heading(f"@{function.name}", colour), verdict_text(function.verdict, colour)
    details = [indent(detail, "  ") for detail in _details(function, colour)]
    return "\n".join([f"{name}: {verdict} ({', '.join(notes)})", *details]).rstrip("\n")


def render_report(report: Report, colour: bool = False) -> str:
    lines = [printable(f"compiler: {report.compiler}")] if report.compiler else []
    lines += [warning_text(warning, colour) for warning in report.warnings]
    lines += [render_function(function, colour) for function in report.functions]
    verdict = verdict_text(report.verdict, colour)
    if all(function.verdict != report.verdict for function in report.functions):
        lines.append(f"{verdict}: {printable(report.reason or 'nothing was compared')}")
    elif len(report.functions) > 1:
        counts = Counter(function.verdict for function in report.functions)
        tally = ", ".join(f"{counts[each]} {each}" for each in Verdict if counts[each])
        lines.append(f"\nverdict: {verdict} ({tally})")
    return "\n".join(lines)
