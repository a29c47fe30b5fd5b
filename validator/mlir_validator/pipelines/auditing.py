"""Checking one function with `--cross-check` or `--emit-smt`."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from mlir_validator.checking.audit.checks import INTERVAL, Audit
from mlir_validator.checking.audit.files import Files
from mlir_validator.checking.audit.second_solver import version
from mlir_validator.checking.audit.watching import watching
from mlir_validator.checking.options import Options
from mlir_validator.checking.solving.budget import Deadline
from mlir_validator.checking.solving.evidence import Evidence, Query, Status, Unasked
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.pipelines.functions import NO_FAULT, guarded
from mlir_validator.syntax import Text
from mlir_validator.verdicts.report import (
    DISAGREEMENT,
    UNFINISHED_CROSS_CHECK,
    CrossCheck,
    FunctionReport,
    Tally,
    Verdict,
)

Check = Callable[[Options, Callable[[bool], Solver]], FunctionReport]
"""It asks for a solver at the start of each direction, and says whether that is the reverse."""


def audited(
    check: Check,
    name: str,
    texts: Iterable[Text],
    options: Options,
    deadline: Deadline,
) -> FunctionReport:
    files = None if options.emit_smt is None else Files(Path(options.emit_smt), name)
    evidence = Evidence(files.write_query if files else None)

    def solver_for(is_reverse: bool) -> Solver:
        if files:
            files.turn(is_reverse)
        return Solver(deadline, evidence)

    with watching() as rewrites:
        report = check(replace(options, explain=options.explain or bool(files)), solver_for)
    audit = Audit(Solver(deadline), options.cross_check, options.memory_limit << 20)
    holds = report.verdict in NO_FAULT
    written: list[object] = []

    def go_over() -> FunctionReport:
        audit.run(evidence, rewrites)
        written.extend(files.write_rewrites(audit.rewrites.values()) if files else ())
        return report

    outcome = guarded(name, go_over, audit.solver) if holds else report
    is_complete, unasked = outcome is report, tuple(x for x in Unasked if x in evidence.unasked)
    if holds:
        report = outcome if outcome.verdict is Verdict.ERROR else _judged(report, audit, outcome)
    if holds and options.cross_check:
        queries, shapes = (_tally(each.values()) for each in (audit.queries, audit.rewrites))
        found = CrossCheck(
            solver=version(), queries=queries, rewrites=shapes, without_solver=unasked
        )
        report = replace(report, cross_check=found)
    if files:
        programs = [{"name": text.name, "sha256": _digest(text)} for text in texts]
        more = {"rewrites": written, "without_solver": unasked * holds, "complete": is_complete}
        files.write_index(report, holds, audit.queries, programs=programs, **more)
    return report if options.explain else replace(report, proof=None)


def _digest(text: Text) -> str:
    from hashlib import sha256

    return sha256(text.content.encode("utf-8", "backslashreplace")).hexdigest()


def _tally(answered: Iterable[Query]) -> Tally:
    counts = Counter(query.status for query in list(answered))
    return Tally(counts[Status.IMPOSSIBLE], counts[Status.UNKNOWN], counts[Status.POSSIBLE])


def _judged(report: FunctionReport, audit: Audit, outcome: FunctionReport) -> FunctionReport:
    """`outcome` is `report` itself, or says why the audit did not end."""
    faults = [
        f"cvc5 finds a model for the query '{query.purpose}', and Z3 found that it has none"
        for query in list(audit.queries.values())
        if query.status is Status.POSSIBLE
    ] + [
        "a term can lie outside its interval"
        if query.purpose == INTERVAL
        else f"the simplifier '{query.purpose}' changed the value of a term"
        for query in list(audit.rewrites.values())
        if query.status is Status.POSSIBLE
    ]
    if faults:
        reason = f"{DISAGREEMENT}: {faults[0]}"
    elif outcome is report:
        return report
    elif audit.cross_checks:
        reason = f"it is {report.verdict}, but {UNFINISHED_CROSS_CHECK}: {outcome.reason}"
    else:
        warning = f"--emit-smt wrote no rewrites: {outcome.reason}"
        return replace(report, warnings=(*report.warnings, warning))
    return replace(report, verdict=Verdict.UNKNOWN, reason=reason, method=None)
