"""Asks the validator about a pair, and compares its verdict with the oracle's answer."""

import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mlir_encodings.errors import LocatedError
from mlir_validator import Report, Verdict
from mlir_validator.checking.options import Method, Options
from mlir_validator.pipelines.validation import validate_programs
from mlir_validator.syntax import Program, Text, read_programs
from mlir_validator.verdicts.report import INTERNAL_ERROR

from .drawing import Answered, answered_pair
from .features import Feature
from .oracle import Oracle
from .printing import as_mlir

_FILES = ("src.mlir", "tgt.mlir")
_BATCH = 100
_STEPS_FOR_VACUITY = 10**8


@dataclass(frozen=True)
class Trial:
    number: int
    answered: Answered
    verdict: Verdict
    explanation: str
    fault: str | None


def method_of(number: int) -> Method:
    """The bounded check sees few right pairs unless it is asked for. Each feature gets its turn."""
    return "bounded" if number // len(Feature) % 5 == 4 else "auto"


def fault_of(answered: Answered, verdict: Verdict) -> str | None:
    """A `bounded` verdict is held to every trip count, since none exceeds 3."""
    if verdict in (Verdict.ERROR, Verdict.UNSUPPORTED):
        return "the pair is valid, and uses only what is supported"
    if verdict == Verdict.COUNTEREXAMPLE:
        return "the target refines the source" if answered.refines else None
    if verdict != Verdict.UNKNOWN and not answered.refines:
        return "the target does not refine the source"
    if (
        verdict == Verdict.VACUOUS
        and not Oracle(answered.pair, steps=_STEPS_FOR_VACUITY).is_vacuous()
    ):
        return "the source is defined on some input"
    return None


def _report(
    source: Program | LocatedError, target: Program | LocatedError, options: Options
) -> Report:
    try:
        if isinstance(source, LocatedError):
            raise source
        if isinstance(target, LocatedError):
            raise target
        return validate_programs(source, target, options)
    except Exception:
        return Report(verdict=Verdict.ERROR, reason=traceback.format_exc())


def _judged(number: int, answered: Answered, report: Report) -> Trial:
    texts = [report.reason, *report.warnings]
    for each in report.functions:
        story = each.counterexample.story if each.counterexample else None
        texts += [each.reason, *each.warnings, story]
    explanation = "\n".join(dict.fromkeys(filter(None, texts)))
    has_failed = INTERNAL_ERROR in explanation
    fault = "the validator failed" if has_failed else fault_of(answered, report.verdict)
    return Trial(number, answered, report.verdict, explanation, fault)


def trials(seed: int, numbers: range, timeout: float) -> Iterator[Trial]:
    """Pairs are read in batches, because starting mlir-opt takes longer than most checks."""
    for start in range(0, len(numbers), _BATCH):
        batch = {number: answered_pair(seed, number) for number in numbers[start : start + _BATCH]}
        texts = [
            Text(name, text)
            for each in batch.values()
            for name, text in zip(_FILES, as_mlir(each.pair), strict=True)
        ]
        programs = iter(read_programs(texts))
        for number, answered in batch.items():
            method = method_of(number)
            options = Options(timeout=timeout, may_alias=answered.pair.may_alias, method=method)
            yield _judged(number, answered, _report(next(programs), next(programs), options))


def write_out(trial: Trial, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    pair = trial.answered.pair
    note = (
        f"options: may_alias={pair.may_alias}, method={method_of(trial.number)}\n"
        f"verdict: {trial.verdict}\nbut: {trial.fault}\n"
        f"decided by: {', '.join(sorted(trial.answered.deciding))}\n\n{trial.explanation}\n"
    )
    for name, text in zip((*_FILES, "note.txt"), (*as_mlir(pair), note), strict=True):
        (folder / name).write_text(text, "utf-8")
