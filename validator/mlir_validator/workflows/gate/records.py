"""What is remembered of a result."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field, replace

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.verdicts.gate import EntryResult, Status
from mlir_validator.verdicts.report import FunctionReport, Verdict

UNEXPLAINED = "not explained yet"
ANY_FAULT = "any"
"""In place of a digest, for a known bug whose function is on record and whose fault is not."""


@dataclass(frozen=True)
class Record:
    outcome: str
    functions: Mapping[str, str] = field(default_factory=dict)
    """Each function's verdict, if they differ."""
    reason: str | None = None
    """Why a counterexample is put up with. It outlasts any outcome short of a proof."""
    faults: Mapping[str, str] = field(default_factory=dict)
    """The functions that the known bug covers, each with its one fault."""

    @staticmethod
    def of(result: EntryResult) -> Record:
        functions = {function.name: str(function.verdict) for function in result.functions}
        apart = len(set(functions.values())) > 1
        return Record(result.outcome, functions if apart else {}, None, result.faults or {})

    @property
    def has_bug(self) -> bool:
        outcomes = (self.outcome, *self.functions.values())
        return bool(self.reason or self.faults) or Verdict.COUNTEREXAMPLE in outcomes

    @property
    def is_pinned(self) -> bool:
        return bool(self.faults) and ANY_FAULT not in self.faults.values()

    def outcome_of(self, name: str) -> str:
        """That of one function. One that is not on record is as good as untouched."""
        if self.functions:
            return self.functions.get(name, Status.UNCHANGED)
        is_other = self.outcome == Verdict.COUNTEREXAMPLE and self.faults
        return Status.UNCHANGED if is_other and name not in self.faults else self.outcome

    def covers(self, function: FunctionReport, result: EntryResult) -> bool:
        """Whether the counterexample in `function` is the known bug."""
        # A bug that names no function can only mean the kernel's one.
        unnamed = self.has_bug and not self.faults and len(result.functions) == 1
        fault = ANY_FAULT if unnamed else self.faults.get(function.name)
        if fault == ANY_FAULT:
            return not function.counterexample or function.counterexample.failure != "interface"
        return fault is not None and fault == (result.faults or {}).get(function.name)

    def updated(self, result: EntryResult, reason: str | None) -> Record:
        """The record after `result`. Only a proof ends a known bug; `reason` is for a new one."""
        record = Record.of(result)
        if result.outcome == Verdict.PROVED:
            return record
        proved = {each.name for each in result.functions if each.verdict == Verdict.PROVED}
        left = {name: fault for name, fault in self.faults.items() if name not in proved}
        kept = self.reason if left or not self.faults else None
        reasons = [kept] if kept and kept != UNEXPLAINED else []
        wrong = [each for each in result.functions if each.verdict == Verdict.COUNTEREXAMPLE]
        is_new = not all(self.covers(each, result) for each in wrong)
        if reason and is_new and reason not in (kept or ""):
            reasons.append(reason)
        why = " ".join(reasons) or (UNEXPLAINED if kept or wrong else None)
        return replace(record, reason=why, faults={**left, **record.faults})
