"""What `lit` found, as typed objects and as JSON."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.verdicts.codec import encoded
from mlir_validator.verdicts.report import (
    SHORT_OF_PROOF,
    FunctionReport,
    Report,
    Verdict,
    cross_check_json,
    has_disagreement,
    worst,
)
from mlir_validator.workflows.lit.skips import Skip, Why

FORMAT = 1
SKIPPED = "skipped"
_RIGHT = (Verdict.PROVED, *SHORT_OF_PROOF)


@dataclass(frozen=True, kw_only=True)
class ChunkResult:
    """A chunk under one RUN line, with a report or else a reason. A whole line may be skipped."""

    test: str
    id: str | None = None
    """Its name in a baseline, if the tool ran on it."""
    run_line: int | None = None
    source: str | None = None
    line: int | None = None
    """Where the chunk's code begins in `source`."""
    stages: tuple[tuple[str, ...], ...] = ()
    report: Report | None = None
    cached: bool | None = None
    skipped: Why | None = None
    reason: str | None = None

    @property
    def outcome(self) -> str:
        return str(self.report.verdict) if self.report else SKIPPED

    @property
    def functions(self) -> tuple[FunctionReport, ...]:
        return self.report.functions if self.report else ()

    def skipping(self, skip: Skip) -> "ChunkResult":
        line = skip.line or self.run_line
        return replace(self, run_line=line, skipped=skip.why, reason=skip.reason)

    def to_json(self) -> dict[str, Any]:
        said = self.report.reason if self.report else self.reason
        data = encoded(replace(self, reason=said)) | {"outcome": self.outcome}
        return {name: value for name, value in data.items() if value != []}


@dataclass(frozen=True, kw_only=True)
class SuiteReport:
    chunks: tuple[ChunkResult, ...]
    compiler: str
    seconds: float

    @property
    def tests(self) -> int:
        return len({chunk.test for chunk in self.chunks})

    @property
    def outcomes(self) -> dict[str, int]:
        return _in_order(Counter(chunk.outcome for chunk in self.chunks))

    @property
    def functions(self) -> dict[str, int]:
        return _in_order(Counter(str(function.verdict) for function in self._functions))

    @property
    def unchanged(self) -> int:
        """How many functions were proved only because no pass touched them."""
        return sum(map(is_unchanged, self._functions))

    @property
    def skipped(self) -> dict[str, int]:
        return dict(_ranked(Counter(str(chunk.skipped) for chunk in self.chunks if chunk.skipped)))

    @property
    def unsupported(self) -> list[tuple[str, int]]:
        """What is not supported, by the number of functions or chunks that it stopped."""
        names = [each.report.unsupported for each in self.chunks if each.report]
        names += [each.unsupported for each in self._functions]
        # A type counts as one, whatever its parameters.
        return _ranked(Counter(re.sub(r"^([!#][\w.]+)<.*", r"\1", name) for name in names if name))

    @property
    def _functions(self) -> list[FunctionReport]:
        return [function for chunk in self.chunks for function in chunk.functions]

    def verdict(self, require_proof: bool) -> Verdict:
        """Where no proof is required, what is undecided counts only if all of the suite is."""
        verdicts = {chunk.report.verdict for chunk in self.chunks if chunk.report}
        verdicts |= {function.verdict for function in self._functions}
        if Verdict.COUNTEREXAMPLE in verdicts:
            return Verdict.COUNTEREXAMPLE
        if verdicts.intersection(_RIGHT) and not (
            require_proof or has_disagreement(self._functions)
        ):
            verdicts -= {Verdict.UNKNOWN, Verdict.UNSUPPORTED}
        return worst(verdicts)

    def to_json(self, require_proof: bool) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "verdict": str(self.verdict(require_proof)),
            "compiler": self.compiler,
            "seconds": self.seconds,
            "tests": self.tests,
            "outcomes": self.outcomes,
            "functions": self.functions,
            "unchanged": self.unchanged,
            "skipped": self.skipped,
            "unsupported": [{"name": name, "count": count} for name, count in self.unsupported],
            **cross_check_json(self._functions),
            "chunks": [chunk.to_json() for chunk in self.chunks],
        }


def is_unchanged(function: FunctionReport) -> bool:
    return function.method == "identity"


def _in_order(counts: Counter[str]) -> dict[str, int]:
    return {str(name): counts[name] for name in (*reversed(Verdict), SKIPPED) if counts[name]}


def _ranked(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
