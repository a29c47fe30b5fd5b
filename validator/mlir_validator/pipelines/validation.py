"""Validating two programs, function by function."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace

from mlir_encodings.errors import InvalidInput, LocatedError, Location
from mlir_encodings.ir.symbols import definitions, is_definition, is_private, name_of
from mlir_validator.checking.modules.interfaces import interface_reports, new_symbols
from mlir_validator.checking.modules.pairing import Pair, pair_functions
from mlir_validator.checking.modules.readings import Reading
from mlir_validator.checking.obligations.problem import Function
from mlir_validator.checking.options import Options
from mlir_validator.checking.solving.budget import Deadline
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.pipelines.functions import FunctionCheck, stopped_by
from mlir_validator.pipelines.readings import check_readings
from mlir_validator.syntax import Program
from mlir_validator.system.cores import spread
from mlir_validator.system.failures import failed
from mlir_validator.system.memory import memory_cap
from mlir_validator.verdicts.report import (
    FunctionReport,
    Report,
    Verdict,
    worst,
)


def validate_programs(
    source: Program, target: Program, options: Options, overhead: float = 0.0
) -> Report:
    """`overhead` is the seconds spent outside the checks, which the functions' timeouts share."""
    ours, theirs = source.module, target.module
    try:
        pairs = pair_functions(ours, theirs, options.function, source.text.name)
        used = (op for pair in pairs for op in Function(ours, pair.source).symbols)
        only = None if options.function is None else set(used)
        interface = interface_reports(ours, theirs, options.may_alias, only)
        if options.equivalent and not options.function:
            reverse = interface_reports(theirs, ours, options.may_alias)
            named = {report.name for report in interface}
            interface += [replace(r, direction="reverse") for r in reverse if r.name not in named]
    except LocatedError as error:
        return failed(error)
    is_hidden = any(
        name_of(pair.source) == name_of(op) for pair in pairs[:1] for _, op in definitions(theirs)
    )
    if not (interface or options.function or is_hidden or any(pair.target for pair in pairs)):
        has_function = any(is_definition(op) for _, op in definitions(ours))
        problem = (
            "the two programs have no function in common" if has_function else "it has no function"
        )
        return failed(InvalidInput(f"nothing to compare: {problem}", Location(source.text.name)))
    seconds = max(options.timeout - overhead / max(len(pairs), 1), options.timeout / 2)
    with memory_cap(options.memory_limit):
        each = replace(options, timeout=seconds)
        own = each.for_each(([pair.name] for pair in pairs), "function")
        checked = spread(
            lambda job: _validate_pair(source, target, *job),
            list(zip(pairs, own, strict=True)),
            lambda job, why: _lost(job[0], why),
        )
    functions = (*checked, *interface)
    verdict = worst(function.verdict for function in functions)
    reason = next(function.reason for function in functions if function.verdict == verdict)
    warnings = () if options.function else tuple(new_symbols(ours, theirs))
    return Report(verdict=verdict, functions=functions, reason=reason, warnings=warnings)


def _lost(pair: Pair, why: str) -> FunctionReport:
    file, line = pair.source.location.file, pair.source.location.line
    return FunctionReport(name=pair.name, verdict=Verdict.UNKNOWN, reason=why, file=file, line=line)


def _validate_pair(
    source: Program, target: Program, pair: Pair, options: Options
) -> FunctionReport:
    started, place = time.monotonic(), pair.source.location
    if pair.target is None:
        kind = "function" if is_private(pair.source) else "public function"
        reason = f"{target.text.name}: the target has no {kind} @{pair.name}"
        return FunctionReport(name=pair.name, verdict=Verdict.ERROR, reason=reason)
    if unread := source.unread.get(pair.source) or target.unread.get(pair.target):
        return stopped_by(pair.name, unread)
    deadline, texts = Deadline.after(options.timeout), (source.text, target.text)
    sides = Function(source.module, pair.source), Function(target.module, pair.target)

    def check_all(options: Options, solver_for: Callable[[bool], Solver]) -> FunctionReport:
        def check(reading: Reading, options: Options) -> FunctionReport:
            ours, theirs, solver = reading.source, reading.target, solver_for(False)
            solver.deadline = (
                solver.deadline.share(reading.share) if reading.share < 1 else solver.deadline
            )
            report = FunctionCheck(pair.name, ours, theirs, texts, options, solver).report()
            if not options.equivalent or report.verdict in (Verdict.ERROR, Verdict.COUNTEREXAMPLE):
                return report
            reverse = FunctionCheck(pair.name, theirs, ours, texts[::-1], options, solver_for(True))
            return _both_ways(report, reverse.report())

        return check_readings(*sides, options, check)

    try:
        if options.cross_check or options.emit_smt is not None:
            from mlir_validator.pipelines.auditing import audited

            report = audited(check_all, pair.name, texts, options, deadline)
        else:
            report = check_all(options, lambda _: Solver(deadline))
    except InvalidInput as error:
        report = FunctionReport(name=pair.name, verdict=Verdict.ERROR, reason=str(error))
    seconds = round(time.monotonic() - started, 4)
    return replace(
        report,
        seconds=seconds,
        file=report.file or place.file,
        line=report.line or place.line,
    )


def _both_ways(forward: FunctionReport, reverse: FunctionReport) -> FunctionReport:
    if worst([forward.verdict, reverse.verdict]) != forward.verdict:
        reason = reverse.reason and f"in reverse: {reverse.reason}"
        return replace(reverse, direction="reverse", reason=reason)
    return replace(
        forward,
        assumptions=tuple(sorted({*forward.assumptions, *reverse.assumptions})),
        warnings=tuple(dict.fromkeys(forward.warnings + reverse.warnings)),
        proof=forward.proof and (*forward.proof, "in reverse:", *(reverse.proof or ())),
    )
