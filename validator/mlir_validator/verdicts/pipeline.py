"""What the validation of a pipeline found, as typed objects and as JSON."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.verdicts.codec import decoded
from mlir_validator.verdicts.report import FORMAT, Report


@dataclass(frozen=True, kw_only=True)
class PassResult(Report):
    """The program after one pass, against the one before it."""

    number: int
    """From 1."""
    name: str
    spelling: str
    """With its options, or a schedule op's text."""
    anchor: str | None = None
    """The ops that it is nested in, as in `builtin.module/func.func`."""
    file: str | None = None
    line: int | None = None
    """With `file`, where its first dump is."""
    changed: bool
    """False only if it is known to have changed nothing."""
    seconds: float = 0.0
    cached: bool = False

    @property
    def first(self) -> int:
        return self.number

    @property
    def last(self) -> int:
        return self.number

    @property
    def title(self) -> str:
        return f"pass {self.number}, {self.name}"


@dataclass(frozen=True, kw_only=True)
class SpanResult(Report):
    """The program after pass `last`, against the one before pass `first`."""

    first: int
    last: int

    @property
    def title(self) -> str:
        return passes_named(range(self.first, self.last + 1))


@dataclass(frozen=True, kw_only=True)
class PipelineReport(Report):
    """Each of its `functions` has the worst verdict that a pass got for it."""

    passes: tuple[PassResult, ...]
    spans: tuple[SpanResult, ...] = ()
    """Passes that were also checked together, since they were not all proved alone."""
    assumptions: tuple[str, ...] = ()
    first_wrong_pass: int | None = None
    suspects: tuple[int, ...] | None = None
    """If the first fault shows only in a span: those of its passes that were not proved."""
    survives: bool | None = None
    """Whether the output is wrong in a function that the first fault is in, if that is known."""
    triage: tuple[str, ...] | None = None
    """The command that writes a bug report on the first fault."""
    seconds: float = 0.0

    @property
    def first_fault(self) -> PassResult | SpanResult | None:
        """The check that has the counterexample."""
        numbers = self.suspects or (self.first_wrong_pass or 0,)
        own = [each for each in self.passes if each.number in numbers]
        spans = [each for each in self.spans if each.first <= numbers[0] <= each.last]
        checks: list[PassResult | SpanResult] = [*own, *spans]
        return next(filter(is_refuted, checks), None)

    @property
    def end_to_end(self) -> Report | None:
        """The output against the input, if that was checked."""
        if len(self.passes) == 1:
            return self.passes[0]
        return next((s for s in self.spans if (s.first, s.last) == (1, len(self.passes))), None)

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> PipelineReport:
        if not isinstance(data, Mapping) or data.get("format") != FORMAT:
            raise ValueError(f"not a report of format {FORMAT}")
        return decoded(data, PipelineReport)


def is_refuted(report: Report) -> bool:
    """Not the report's verdict: an error in one function outranks a bug in another."""
    return any(function.counterexample for function in report.functions)


def passes_named(numbers: Sequence[int]) -> str:
    """Such as "passes 2, 5-7"."""
    runs = groupby(enumerate(numbers), lambda each: each[1] - each[0])
    ranges = ([number for _, number in run] for _, run in runs)
    listed = ", ".join(f"{r[0]}-{r[-1]}" if len(r) > 1 else str(r[0]) for r in ranges)
    return f"{'pass' if len(numbers) == 1 else 'passes'} {listed}"
