"""The validator's verdict within a limit of processor time, and what that verdict claims."""

import re
import signal
import sys

from soundness.records import SIZE, Extent

from mlir_validator.checking.options import Options
from mlir_validator.checking.solving.shrinking import shrink
from mlir_validator.pipelines.validation import validate_programs
from mlir_validator.syntax import Program
from mlir_validator.verdicts.report import FunctionReport, Verdict

OUT_OF_TIME = "the campaign's time for one verdict ran out"


class _Stopped(BaseException):
    """It ends a check as Ctrl-C does."""


def _stop(*_: object) -> None:
    raise _Stopped


def stop_shrinking() -> None:
    """Leave each counterexample as it is found. Making it simpler changes no verdict."""
    for module in list(sys.modules.values()):
        if module.__name__.startswith("mlir_validator") and vars(module).get("shrink") is shrink:
            module.shrink = lambda inputs, fails, tries: inputs


def check(source: Program, target: Program, options: Options, seconds: float) -> FunctionReport:
    """The worst report of the pair. A limit on the clock would make it depend on the load."""
    usual = signal.signal(signal.SIGPROF, _stop)
    try:
        try:
            signal.setitimer(signal.ITIMER_PROF, seconds)
            report = validate_programs(source, target, options)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except _Stopped:
        return FunctionReport(name="", verdict=Verdict.UNKNOWN, reason=OUT_OF_TIME)
    finally:
        signal.signal(signal.SIGPROF, usual)
    whole = FunctionReport(name="", verdict=report.verdict, reason=report.reason)
    return next((each for each in report.functions if each.verdict == report.verdict), whole)


def covers(report: FunctionReport, extent: Extent) -> bool:
    """Whether a verdict claims that an input of this extent refines.

    The trips of a loop are not in an extent, so an input is taken to be within any limit on them.
    """
    if report.verdict != Verdict.BOUNDED:
        return report.verdict in (Verdict.PROVED, Verdict.VACUOUS)
    claim = report.reason.partition(";")[0]
    limits = {SIZE: found[1]} if (found := re.search(r"every size up to (\d+)", claim)) else {}
    for names, bound in re.findall(r"(%.*) in -\d+\.\.(\d+)", claim):
        limits |= dict.fromkeys(names.split(", "), bound)
    return all(extent.get(name, 0) <= int(bound) for name, bound in limits.items())


def is_internal(report: FunctionReport) -> bool:
    return "internal error" in (report.reason or "")
