"""The result of a validation, as typed objects and as JSON."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import field
from enum import StrEnum
from typing import Any, ClassVar, Literal

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.verdicts.codec import decoded, encoded

FORMAT = 1

NOT_AS_REALS = "the proof is of the bits, with their rounding, and there is none as reals"
TIME_RAN_OUT = "the time ran out"
NO_MEMORY = "this machine's memory"
INTERNAL_ERROR = "internal error"
"""A reason that holds one of these says nothing lasting about the programs."""
UNFINISHED_CROSS_CHECK = "the cross-check did not end"
DISAGREEMENT = (
    f"{INTERNAL_ERROR}, please report it: a second look at the proof found a bug in "
    "mlir-validator, not in your programs"
)


class Verdict(StrEnum):
    """From the worst to the best."""

    ERROR = "error"
    COUNTEREXAMPLE = "counterexample"
    UNSUPPORTED = "unsupported"
    UNKNOWN = "unknown"
    BOUNDED = "bounded"
    VACUOUS = "vacuous"
    PROVED = "proved"


SHORT_OF_PROOF = frozenset({Verdict.BOUNDED, Verdict.VACUOUS})
"""No fault was found, and these pass only where no proof is required."""


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """With no verdict at all, nothing was compared, and that is an error."""
    return min(verdicts, key=list(Verdict).index, default=Verdict.ERROR)


def exit_code(verdict: Verdict, require_proof: bool = True) -> int:
    if verdict == Verdict.PROVED or (verdict in SHORT_OF_PROOF and not require_proof):
        return 0
    return {Verdict.COUNTEREXAMPLE: 1, Verdict.ERROR: 2}.get(verdict, 3)


Number = int | float | str
"""A string is "poison", "nan", "inf" or "-inf"."""


@dataclass(frozen=True, kw_only=True)
class Argument:
    """An input. A large one has `fill` and `exceptions` in place of `values`."""

    name: str
    type: str
    shape: tuple[int, ...]
    values: tuple[Number, ...] | None = None
    """Flat, in row-major order."""
    fill: Number | None = None
    exceptions: tuple[Mapping[str, Any], ...] | None = None
    """Each has an `index`, which is a list, and a `value`."""


@dataclass(frozen=True, kw_only=True)
class Counterexample:
    failure: Literal["value", "poison", "ub", "shape", "memory", "interface"]
    arguments: tuple[Argument, ...] = ()
    """An `interface` failure needs no input, and has none."""
    story: str
    """The inputs, what the source gives, and where the target goes wrong, as plain text."""
    op: str | None = None
    """The target's op that the story blames."""
    line: int | None = None
    witness: Mapping[str, Any] = field(default_factory=dict)
    """The witness file's content, less the two programs."""


@dataclass(frozen=True, kw_only=True)
class WorstError:
    """The most that a result which depends on one float was found to differ."""

    ulps: int | str
    """In units in the last place. It is "inf" if only one side is NaN, or the target is poison."""
    input: Number | None = None
    """None if no input shows any error."""
    tried: int
    inputs: int
    """How many values of that float were tried, and how many it has."""


@dataclass(frozen=True)
class Tally:
    confirmed: int = 0
    undecided: int = 0
    refuted: int = 0

    def __add__(self, other: Tally) -> Tally:
        return Tally(*(count + vars(other)[name] for name, count in vars(self).items()))


@dataclass(frozen=True, kw_only=True)
class CrossCheck:
    """What a second solver made of a proof."""

    solver: str
    queries: Tally
    rewrites: Tally
    """Those of one shape count once."""
    without_solver: tuple[str, ...] = ()
    """The steps that rest on no query."""


def cross_check_json(functions: Iterable[FunctionReport]) -> dict[str, Any]:
    """The totals, for a report on many pairs."""
    found = cross_check_of(functions)
    return {"cross_check": encoded(found)} if found else {}


def has_disagreement(functions: Iterable[FunctionReport]) -> bool:
    """Whether a cross-check found a bug of ours. No option and no baseline excuses that."""
    found = cross_check_of(functions)
    return found is not None and found.queries.refuted + found.rewrites.refuted > 0


def cross_check_of(functions: Iterable[FunctionReport]) -> CrossCheck | None:
    """Of all together."""
    parts = [each.cross_check for each in functions if each.cross_check]
    if not parts:
        return None
    return CrossCheck(
        solver=parts[0].solver,
        queries=sum((each.queries for each in parts), Tally()),
        rewrites=sum((each.rewrites for each in parts), Tally()),
        without_solver=tuple(dict.fromkeys(x for each in parts for x in each.without_solver)),
    )


@dataclass(frozen=True, kw_only=True)
class FunctionReport:
    name: str
    """With an `interface` failure, it may be a global's or a declaration's."""
    verdict: Verdict
    seconds: float = 0.0
    assumptions: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    reason: str | None = None
    method: str | None = None
    """The engine that gave the verdict: "prove", "exhaustive", "bounded", "run" or "identity"."""
    direction: str | None = None
    """"reverse" if the verdict is about the source refining the target."""
    unsupported: str | None = None
    """The op, type or attribute that is not supported."""
    file: str | None = None
    line: int | None = None
    """With `file`, the place that the reason is about, or else the source's function."""
    proof: tuple[str, ...] | None = None
    worst_error: WorstError | None = None
    counterexample: Counterexample | None = None
    cross_check: CrossCheck | None = None


@dataclass(frozen=True, kw_only=True)
class Report:
    DERIVED: ClassVar = ("format",)
    format: ClassVar = FORMAT

    verdict: Verdict
    functions: tuple[FunctionReport, ...] = ()
    reason: str | None = None
    warnings: tuple[str, ...] = ()
    unsupported: str | None = None
    """What is not supported, if that showed before any function was looked at."""
    compiler: str | None = None
    """What made the target, with its version, when the validator ran it."""

    def exit_code(self, require_proof: bool = True) -> int:
        return exit_code(self.verdict, require_proof)

    def to_json(self) -> dict[str, Any]:
        return encoded(self)

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> Report:
        """The inverse of `to_json`. It raises `ValueError` on anything else."""
        if not isinstance(data, Mapping) or data.get("format") != FORMAT:
            raise ValueError(f"not a report of format {FORMAT}")
        return decoded(data, Report)
