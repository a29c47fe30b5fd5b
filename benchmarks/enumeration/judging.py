"""Asks the validator about a pair, and compares its verdict with the oracle's answer."""

import traceback
from dataclasses import dataclass
from pathlib import Path

from mlir_validator import Verdict, validate

from .drawing import Answered, answered_pair
from .oracle import Oracle
from .printing import as_mlir

_STEPS_FOR_VACUITY = 10**8


@dataclass(frozen=True)
class Trial:
    number: int
    answered: Answered
    verdict: Verdict
    explanation: str
    fault: str | None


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


def trial(seed: int, number: int, timeout: float) -> Trial:
    answered = answered_pair(seed, number)
    try:
        report = validate(
            *as_mlir(answered.pair), timeout=timeout, may_alias=answered.pair.may_alias
        )
    except Exception:
        return Trial(
            number, answered, Verdict.ERROR, traceback.format_exc(), "the validator raised"
        )
    texts = [report.reason, *report.warnings]
    for each in report.functions:
        texts += [each.reason, *each.warnings, each.counterexample and each.counterexample.story]
    explanation = "\n".join(filter(None, texts))
    fault = fault_of(answered, report.verdict)
    if "internal error" in explanation.lower():
        fault = "the validator failed"
    return Trial(number, answered, report.verdict, explanation, fault)


def write_out(trial: Trial, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    pair = trial.answered.pair
    note = (
        f"options: may_alias={pair.may_alias}\nverdict: {trial.verdict}\nbut: {trial.fault}\n"
        f"decided by: {', '.join(sorted(trial.answered.deciding))}\n\n{trial.explanation}\n"
    )
    for name, text in zip(
        ("src.mlir", "tgt.mlir", "note.txt"), (*as_mlir(pair), note), strict=True
    ):
        (folder / name).write_text(text, "utf-8")
