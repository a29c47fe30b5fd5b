"""Checking a pair that has several readings: for some calling convention, and for every rank."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.checking.modules.conventions import readings
from mlir_validator.checking.modules.ranks import RankCases, Ranks, has_unranked
from mlir_validator.checking.modules.readings import Reading, without_annotations
from mlir_validator.checking.obligations.problem import Function
from mlir_validator.checking.obligations.sameness import same_program
from mlir_validator.checking.options import Options
from mlir_validator.verdicts.report import FunctionReport, Verdict

Check = Callable[[Reading, Options], FunctionReport]

_RANKS = "ranks"
_RIGHT = (Verdict.PROVED, Verdict.VACUOUS)


def check_readings(
    source: Function, target: Function, options: Options, check: Check
) -> FunctionReport:
    source, target, ranked = without_annotations(source), without_annotations(target), None
    if (has_unranked(source) or has_unranked(target)) and not same_program(source, target):
        ranked = _for_every_rank(RankCases(source, target, not options.equivalent), options, check)
        if ranked is not None and ranked.verdict in (*_RIGHT, Verdict.COUNTEREXAMPLE):
            return ranked
    # Here an unranked type is a token, and the ops on it have stand-ins.
    report = _for_some_convention(source, target, options, check)
    return report if ranked is None or report.verdict in _RIGHT else ranked


def _for_some_convention(
    source: Function, target: Function, options: Options, check: Check
) -> FunctionReport:
    reports = []
    for reading in readings(source, target):
        report = check(reading, options)
        reports.append(replace(report, assumptions=(*report.assumptions, *reading.notes)))
        if report.verdict in _RIGHT:
            return reports[-1]
    bounded = [each for each in reports if each.verdict is Verdict.BOUNDED]
    undecided = [each for each in reports if each.verdict is not Verdict.COUNTEREXAMPLE]
    return (bounded or undecided or reports)[0]


def _together(reports: list[FunctionReport]) -> FunctionReport:
    """Of cases that are all right. One that is vacuous has only ruled out some ranks."""
    telling = [each for each in reports if each.verdict is not Verdict.VACUOUS] or reports
    return replace(
        telling[0],
        assumptions=tuple(sorted({x for each in reports for x in each.assumptions})),
        warnings=tuple(dict.fromkeys(x for each in telling for x in each.warnings)),
    )


def _for_every_rank(cases: RankCases, options: Options, check: Check) -> FunctionReport | None:
    """None if some value's rank is left open."""
    done: dict[Ranks, FunctionReport | None] = {}

    def concrete(ranks: Ranks) -> FunctionReport | None:
        if ranks not in done and (reading := cases.at(ranks)):
            done[ranks] = _for_some_convention(reading.source, reading.target, options, check)
        return done.setdefault(ranks, None)

    def in_general(ranks: Ranks) -> FunctionReport | None:
        if cases.generic.rank not in ranks:
            return concrete(ranks)
        reading = cases.at(ranks, is_generic=True)
        if reading is None or options.method not in ("auto", "prove"):
            return None
        proving = replace(options, method="prove")
        return _for_some_convention(reading.source, reading.target, proving, check)

    proofs = []
    for ranks in cases.complete() or ():
        if (report := in_general(ranks)) is None or report.verdict not in _RIGHT:
            break
        proofs.append(report)
    else:
        if proofs:
            return _together(proofs)
    for ranks in cases.samples():
        if (report := concrete(ranks)) and (found := report.counterexample):
            witness = found.witness and {**found.witness, _RANKS: list(ranks)}
            return replace(report, counterexample=replace(found, witness=witness))
    reports = [each for each in done.values() if each and each.verdict is not Verdict.ERROR]
    if len(reports) < len(done):
        return None
    if others := [each for each in reports if each.verdict not in _RIGHT]:
        return next((each for each in others if each.verdict is not Verdict.BOUNDED), others[0])
    tried = ", ".join(str(ranks[0] if len(ranks) == 1 else ranks) for ranks in sorted(done))
    reason = f"holds where {', '.join(cases.names)} has rank {tried}; no proof for every rank"
    return replace(_together(reports), verdict=Verdict.BOUNDED, method="bounded", reason=reason)


def reading_of(
    source: Function, target: Function, witness: Mapping[str, Any], file: str
) -> Reading:
    """The one that a counterexample is about."""
    source, target = without_annotations(source), without_annotations(target)
    if (ranks := witness.get(_RANKS)) is not None:
        cases = RankCases(source, target)
        known = [each for each in cases.samples() if list(each) == ranks]
        if (reading := cases.at(known[0]) if known else None) is None:
            raise InvalidInput("the ranks of the witness do not fit its programs", Location(file))
        source, target = reading.source, reading.target
    return next(readings(source, target))
