"""What a proof keeps as it goes, and what it leaves behind when it fails."""

from collections.abc import Callable, Sequence
from dataclasses import field

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Semantics
from mlir_encodings.terms import TRUE, Term
from mlir_validator.checking.freedom.following import Pick
from mlir_validator.checking.solving.solver import QUICK
from mlir_validator.checking.symbolic.facts import Facts

Picks = dict[Term, tuple[tuple[Pick, Term], ...]]


class Mismatch(Exception):
    """A step of the proof failed. That is no counterexample, but it says where to look for one."""

    def __init__(
        self, reason: str, facts: Facts, failure: Term = TRUE, focus: Sequence[Term] = ()
    ) -> None:
        super().__init__(reason)
        self.reason, self.facts = reason, facts
        self.failure = failure
        """Holds for the sizes and indices at which the step fails."""
        self.focus = tuple(focus)
        """Terms whose reads are the elements that matter there."""
        self.output: tuple[str, tuple[Term, ...]] | None = None
        """The output and the index that were being followed."""
        self.progress = 0
        """How far the attempt got, to choose the most telling of several failures."""


@dataclass
class Proof:
    """All that a proof has used so far, which a failed attempt gives back."""

    semantics: Semantics
    effort: int = QUICK
    """For the solver's queries about values. Those about indices are always cheap."""
    may_break_ties: bool = True
    """Whether the zero of a source's tie may depend on all of a goal's unknowns."""
    keeps_nans: bool = False
    """Whether a NaN refines only one with its bits, since a later op may read those."""
    assumptions: set[str] = field(default_factory=set)
    lines: list[Callable[[], str]] = field(default_factory=list)
    """Printing terms is slow, so it waits for `--explain`."""
    picks: Picks = field(default_factory=dict)
    """What was made of the source's choices so far, by site, each with where it holds."""

    def note(self, line: Callable[[], str]) -> None:
        self.lines.append(line)

    def attempt(self, step: Callable[[], None]) -> Mismatch | None:
        """Run `step`. If it fails, forget what it used and noted."""
        assumptions, lines, picks = set(self.assumptions), len(self.lines), dict(self.picks)
        try:
            step()
        except Mismatch as mismatch:
            self.assumptions, self.picks = assumptions, picks
            del self.lines[lines:]
            return mismatch
        return None
