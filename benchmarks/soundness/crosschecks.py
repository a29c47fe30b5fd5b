"""Checks that need no judge: the validator must agree with itself. Each gives its outcome."""

import re
from collections.abc import Callable
from dataclasses import replace

from soundness.inputs import extent_of
from soundness.judging import Subject
from soundness.lowering import GENERIC, optimise
from soundness.verdicts import OUT_OF_TIME, check, covers, is_internal

from mlir_validator.syntax import Program, Text, read_programs
from mlir_validator.syntax.printer import print_op
from mlir_validator.verdicts.report import FunctionReport, Verdict

SECONDS = 1
FAULT = "FAULT: "
"""It starts an outcome that is wrong."""


def engines(subject: Subject, mutant: Program, usual: FunctionReport) -> str:
    reports = [usual] + [
        check(subject.source, mutant, replace(subject.options, method=method), SECONDS)
        for method in ("prove", "bounded", "run")
    ]
    examples = [each.counterexample for each in reports if each.counterexample]
    extents = [extent_of(each, subject.function) for each in examples if each.witness]
    if any(covers(report, extent) for report in reports for extent in extents):
        return f"{FAULT}they contradict each other"
    return f"{FAULT}an internal error" if any(map(is_internal, reports)) else "no contradiction"


def itself(subject: Subject, mutant: Program, usual: FunctionReport) -> str:
    """Naming an engine bypasses the shortcut for identical programs."""
    for method in ("prove", "bounded"):
        report = check(mutant, mutant, replace(subject.options, method=method), SECONDS)
        if report.verdict != Verdict.UNKNOWN or is_internal(report):
            break
    is_fault = report.verdict == Verdict.COUNTEREXAMPLE or is_internal(report)
    return FAULT * is_fault + report.verdict


def respelled(subject: Subject, mutant: Program, usual: FunctionReport) -> str:
    """The source in generic form and the mutant in custom form, with every value renamed."""
    [custom] = optimise([mutant.text.content], [])
    # The custom form says something else where, for one, a named op's body was changed.
    if not custom or len(set(optimise([mutant.text.content, custom], GENERIC))) > 1:
        return "no custom form"
    texts = (print_op(subject.source.module), custom)
    renamed = (re.sub(r"%([\w$.-]+)", lambda name: f"%r{name[1][::-1]}", text) for text in texts)
    programs = read_programs([Text("respelled.mlir", text) for text in renamed])
    if not all(isinstance(each, Program) for each in programs):
        return f"{FAULT}it cannot be read"
    report = check(*programs, subject.options, SECONDS)
    if report.verdict == usual.verdict:
        return "unchanged"
    is_late = OUT_OF_TIME in (report.reason, usual.reason)
    return "out of time" if is_late else f"{FAULT}from {usual.verdict} to {report.verdict}"


CHECKS: dict[str, tuple[int, Callable[[Subject, Program, FunctionReport], str]]] = {
    "the three engines": (400, engines),
    "a mutant against itself": (200, itself),
    "values renamed, and generic and custom form exchanged": (1000, respelled),
}
"""Each is made on one mutant in so many."""
