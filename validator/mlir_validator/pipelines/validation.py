"""Validating two programs, function by function."""

from __future__ import annotations

import gc
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from mlir_encodings.dialects.shared.support import check_machine, check_promises, check_supported
from mlir_encodings.errors import InvalidInput, LocatedError, Location, Unsupported
from mlir_encodings.ir import Elements, FloatBits, FloatType, Op
from mlir_encodings.ir.symbols import definitions, is_definition, is_private, name_of
from mlir_encodings.machine import Semantics
from mlir_encodings.registry import encoding_of
from mlir_encodings.terms import Term, floats, ieee
from mlir_validator.checking.decision import Decider
from mlir_validator.checking.isolation import run_isolated
from mlir_validator.checking.modules.interfaces import interface_reports, new_symbols, report_on
from mlir_validator.checking.modules.pairing import Pair, pair_functions
from mlir_validator.checking.modules.promises import unkept_promises
from mlir_validator.checking.modules.signatures import (
    attribute_differences,
    unbufferized,
)
from mlir_validator.checking.obligations.problem import Function, Problem
from mlir_validator.checking.obligations.sameness import same_program
from mlir_validator.checking.options import Options
from mlir_validator.checking.solving.budget import Deadline, TimedOut
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.explaining import counterexample_of
from mlir_validator.syntax import Program, Text
from mlir_validator.syntax.plugins import load_plugin
from mlir_validator.system.failures import failed, internal_error
from mlir_validator.system.files import write_atomically
from mlir_validator.system.memory import memory_cap, why_out_of_memory
from mlir_validator.verdicts.report import (
    NO_MEMORY,
    TIME_RAN_OUT,
    FunctionReport,
    Report,
    Verdict,
    worst,
)

_MOST_CONSTANTS = 4096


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
        functions = (*(_validate_pair(source, target, pair, each) for pair in pairs), *interface)
    verdict = worst(function.verdict for function in functions)
    reason = next(function.reason for function in functions if function.verdict == verdict)
    warnings = () if options.function else tuple(new_symbols(ours, theirs))
    return Report(verdict=verdict, functions=functions, reason=reason, warnings=warnings)


def _validate_pair(
    source: Program, target: Program, pair: Pair, options: Options
) -> FunctionReport:
    started, place = time.monotonic(), pair.source.location
    if pair.target is None:
        kind = "function" if is_private(pair.source) else "public function"
        reason = f"{target.text.name}: the target has no {kind} @{pair.name}"
        return FunctionReport(name=pair.name, verdict=Verdict.ERROR, reason=reason)
    solver = Solver(Deadline.after(options.timeout), _recorder(options.emit_smt, pair.name))
    ours, theirs = Function(source.module, pair.source), Function(target.module, pair.target)
    texts = (source.text, target.text)
    report = _one_way(pair.name, ours, theirs, texts, options, solver)
    if options.equivalent and report.verdict not in (Verdict.ERROR, Verdict.COUNTEREXAMPLE):
        solver = Solver(solver.deadline, _recorder(options.emit_smt, f"{pair.name}-reverse"))
        report = _both_ways(report, _one_way(pair.name, theirs, ours, texts[::-1], options, solver))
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


def _one_way(
    name: str,
    source: Function,
    target: Function,
    texts: tuple[Text, Text],
    options: Options,
    solver: Solver,
) -> FunctionReport:
    def check() -> FunctionReport:
        problem = problem_of(source, target, options, solver)
        differences = list(attribute_differences(source.op, target.op, options.may_alias))
        differences += () if options.equivalent else unbufferized(source.op, target.op)
        differences += () if same_program(source, target) else unkept_promises(source, target)
        interface = report_on(name, target.op, differences)
        if interface is not None and interface.verdict is Verdict.COUNTEREXAMPLE:
            return interface
        decision = Decider(problem, solver, options.method, options.explain).decide()
        if (found := decision.replayed) is None and interface is not None:
            return interface
        return FunctionReport(
            name=name,
            verdict=Verdict(decision.verdict),
            assumptions=tuple(decision.assumptions),
            warnings=tuple(decision.warnings),
            reason=decision.reason or None,
            method=decision.method or None,
            proof=tuple(decision.proof) or None,
            counterexample=counterexample_of(found, texts, decision.without_overlap)
            if found
            else None,
        )

    return guarded(name, check, solver)


def guarded(name: str, check: Callable[[], FunctionReport], solver: Solver) -> FunctionReport:
    """What `check` reports, or the report for why it could not."""
    try:
        return run_isolated(check, solver)
    except (InvalidInput, Unsupported) as error:
        return FunctionReport(
            name=name,
            verdict=failed(error).verdict,
            reason=str(error),
            unsupported=(error.what or None) if isinstance(error, Unsupported) else None,
            file=(error.location and error.location.file) or None,
            line=(error.location and error.location.line) or None,
        )
    except TimedOut:
        reason = TIME_RAN_OUT
    except MemoryError as error:
        reason = why_out_of_memory(error)
        error.__traceback__ = None
        gc.collect()  # The next function needs the room.
    except RecursionError:
        reason = f"the programs are too large for {NO_MEMORY}"
    except Exception as error:
        reason = internal_error(error)
    return FunctionReport(name=name, verdict=Verdict.UNKNOWN, reason=reason)


def problem_of(source: Function, target: Function, options: Options, solver: Solver) -> Problem:
    """The problem, once all that it uses is known to be supported. Call it inside a term scope."""
    ops = [*source.ops, *target.ops]
    for name in dict.fromkeys(op.name for op in ops):
        if encoding_of(name) is None:
            load_plugin(name.partition(".")[0])
    settings: dict[str, object] = {"scratch": options.scratch}
    settings["modules"] = source.module, target.module
    settings["target_attributes"] = target.module.attributes
    settings |= {} if options.iab_unit is None else {"iab_unit": options.iab_unit}
    folded = frozenset(_float_constants(target.ops)) - frozenset(_float_constants(source.ops))
    semantics = Semantics(
        options.order == "any",
        options.strict_float,
        folded,
        settings,
        options.may_alias,
        source.module,
        frozenset(source.globals | target.globals),
        lambda claim: solver.holds(claim, "a combiner is associative and commutative"),
    )
    problem = Problem(source, target, semantics)
    check_machine(source.module)
    check_machine(target.module)
    check_supported(ops)
    check_promises(source.module.walk(), target.unpaired(source.module))
    return problem


def _float_constants(ops: list[Op]) -> Iterator[Term]:
    for constant in (op.attributes.get("value") for op in ops):
        if isinstance(constant, FloatBits | Elements):
            format = constant.type.element if isinstance(constant, Elements) else constant.type
            patterns = (
                constant.values[:_MOST_CONSTANTS]
                if isinstance(constant, Elements)
                else (constant.bits,)
            )
            if isinstance(format, FloatType):
                yield from (floats.floating(format, ieee.from_bits(format, n)) for n in patterns)


def _recorder(folder: str | Path | None, function: str) -> Callable[[str, str], None] | None:
    if folder is None:
        return None
    numbers = count(1)

    def record(purpose: str, script: str) -> None:
        stem = re.sub(r"[^A-Za-z0-9_]+", "-", f"{function[:80]} {next(numbers):04} {purpose[:60]}")
        comment = " ".join(f"@{function}: {purpose}".split())
        write_atomically(Path(folder) / f"{stem.strip('-')}.smt2", f"; {comment}\n{script}")

    return record
