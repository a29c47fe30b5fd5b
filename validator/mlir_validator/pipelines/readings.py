"""Checking a pair that has several readings: for some convention, and every rank and subgroup."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from mlir_encodings.assumptions import subgroups_of
from mlir_encodings.errors import InvalidInput, Location
from mlir_encodings.ir.traits import Reinterprets
from mlir_validator.checking.modules.conventions import readings
from mlir_validator.checking.modules.devices import (
    subgroup_sizes,
    with_subgroups_of,
    without_tokens,
)
from mlir_validator.checking.modules.lowered import ranking_descriptors
from mlir_validator.checking.modules.ranks import RankCases, Ranks, has_unranked
from mlir_validator.checking.modules.readings import Reading, without_annotations
from mlir_validator.checking.obligations.problem import Function
from mlir_validator.checking.obligations.sameness import same_program
from mlir_validator.checking.options import Options
from mlir_validator.verdicts.report import FunctionReport, Verdict, worst

Check = Callable[[Reading, Options], FunctionReport]

_RANKS, _SUBGROUP = "ranks", "subgroup_size"
_SHARE_TO_LOOK, _SHARE_FOR_ALLOCATIONS = 0.1, 0.6
_RIGHT = (Verdict.PROVED, Verdict.VACUOUS)


def check_readings(
    source: Function, target: Function, options: Options, check: Check
) -> FunctionReport:
    source, target = _plain(source), _plain(target)
    sizes = subgroup_sizes(source, target)
    if not sizes:
        return _for_all_types(source, target, options, check)

    def for_size(size: int) -> FunctionReport:
        sides = (with_subgroups_of(side, size) for side in (source, target))
        return _for_all_types(next(sides), next(sides), options, check)

    if promised := options.subgroup_size:
        report = _for_every_subgroup([promised], for_size)
        return replace(report, assumptions=(*report.assumptions, subgroups_of(promised)))
    return _for_every_subgroup(sizes[:1] if same_program(source, target) else sizes, for_size)


def _plain(function: Function) -> Function:
    return ranking_descriptors(without_tokens(without_annotations(function)))


def _for_every_subgroup(sizes: list[int], check: Callable[[int], FunctionReport]) -> FunctionReport:
    """The compiler may know the size, so a counterexample has to hold for both common ones."""
    reports = {size: check(size) for size in sizes[:2]}
    first = reports[sizes[0]]
    if first.counterexample and all(each.counterexample for each in reports.values()):
        found = first.counterexample
        witness = found.witness and {**found.witness, _SUBGROUP: sizes[0]}
        story = f"{found.story}\nThis run has subgroups of {sizes[0]} threads."
        return replace(first, counterexample=replace(found, witness=witness, story=story))
    for size in sizes[2:]:
        if all(each.verdict in (*_RIGHT, Verdict.BOUNDED) for each in reports.values()):
            reports[size] = check(size)
    verdict = worst(each.verdict for each in reports.values())
    if verdict in _RIGHT:
        return _together(list(reports.values()))
    size, report = next(pair for pair in reports.items() if pair[1].verdict is verdict)
    if verdict in (Verdict.ERROR, Verdict.UNSUPPORTED):
        return report
    right = [str(size) for size, each in reports.items() if each.verdict is Verdict.PROVED]
    reasons = [f"proved for subgroups of {', '.join(right)}"] * bool(right)
    if verdict is not Verdict.COUNTEREXAMPLE:
        reasons.append(f"for subgroups of {size}: {report.reason}")
        return replace(report, reason="; ".join(reasons))
    reasons.append(f"wrong for subgroups of {size}, which --subgroup-size can rule out")
    return FunctionReport(name=report.name, verdict=Verdict.UNKNOWN, reason="; ".join(reasons))


def _for_all_types(
    source: Function, target: Function, options: Options, check: Check
) -> FunctionReport:
    ranked = None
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
    reports: list[FunctionReport] = []
    for reading in readings(source, target):
        if reading.only_proves and reports[-1].verdict is Verdict.COUNTEREXAMPLE:
            continue
        report = _around_arguments(reading, options, check) or check(reading, options)
        if reading.only_proves and report.verdict not in _RIGHT:
            continue
        reports.append(replace(report, assumptions=(*report.assumptions, *reading.notes)))
        if report.verdict in _RIGHT:
            return reports[-1]
    bounded = [each for each in reports if each.verdict is Verdict.BOUNDED]
    undecided = [each for each in reports if each.verdict is not Verdict.COUNTEREXAMPLE]
    return (bounded or undecided or reports)[0]


def _around_arguments(reading: Reading, options: Options, check: Check) -> FunctionReport | None:
    """A proof, for a source that may reach past the elements of its arguments."""
    if options.method not in ("auto", "prove") or reading.only_proves:
        return None
    if not any(op.has(Reinterprets) for op in reading.source.ops):
        return None
    from mlir_encodings.dialects.memref.addresses import LEAVES
    from mlir_validator.checking.modules.allocations import by_allocations

    if same_program(reading.source, reading.target) or not (whole := by_allocations(reading)):
        return None
    proving = replace(options, method="prove")
    report = check(replace(reading, share=_SHARE_TO_LOOK), proving)
    if report.verdict is Verdict.UNKNOWN and LEAVES in (report.reason or ""):
        report = check(replace(whole, share=_SHARE_FOR_ALLOCATIONS), proving)
    return report if report.verdict is Verdict.PROVED else None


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
    source, target = _plain(source), _plain(target)
    if sizes := subgroup_sizes(source, target):
        if not (isinstance(size := witness.get(_SUBGROUP, sizes[0]), int) and size > 0):
            raise InvalidInput(
                "the subgroups of the witness do not fit its programs", Location(file)
            )
        source, target = with_subgroups_of(source, size), with_subgroups_of(target, size)
    if (ranks := witness.get(_RANKS)) is not None:
        cases = RankCases(source, target)
        known = [each for each in cases.samples() if list(each) == ranks]
        if (reading := cases.at(known[0]) if known else None) is None:
            raise InvalidInput("the ranks of the witness do not fit its programs", Location(file))
        source, target = reading.source, reading.target
    return next(readings(source, target))
