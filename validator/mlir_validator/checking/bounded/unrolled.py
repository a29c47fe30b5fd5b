"""The obligations of two unrolled runs, as formulas that are true when they fail."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.terms import FALSE, Term, all_of, any_of
from mlir_encodings.terms.elements import poison_of, value_of
from mlir_encodings.values.windows import Index, fresh_index, within
from mlir_validator.checking.obligations.listing import (
    Breach,
    Condition,
    Output,
    conditions_in,
    obligations,
    outputs_in,
)
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.refinement import never_written_as_poison
from mlir_validator.checking.obligations.traces import Trace, run
from mlir_validator.checking.replay.judging import places_to_compare
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.unrolling import UnrollingMachine

_MOST_LISTED = 100_000
_COMPLETE = "the unrolling is complete"

Resolve = Callable[[Sequence[Term], Sequence[Term]], tuple[list[Term], list[Term]]]


@dataclass(frozen=True)
class Failures:
    """The ways in which the target may fail, as formulas."""

    defined: Term
    """The source has no UB, and meets the assumptions."""
    failures: list[tuple[str, Term]]
    """By name, in the order in which they are checked."""

    @property
    def broken(self) -> Term:
        return self.defined & any_of(failure for _, failure in self.failures)


def unroll(
    problem: Problem, inputs: Inputs, budget: Budget, is_source: bool
) -> Trace[UnrollingMachine]:
    module = problem.function(is_source).module
    return run(UnrollingMachine(inputs, problem.semantics, is_source, module, budget), problem)


def _places(output: Output, machine: UnrollingMachine) -> Iterator[Index]:
    """Every index, or one symbolic index that stands for them all."""
    places, shape = places_to_compare(output, machine), output.source.shape
    count = 1
    for size in shape:
        count *= max(size.high, 0)
    if places is not None:
        yield from places
    elif count <= _MOST_LISTED and all(size.kind == "int" for size in shape):
        yield from machine.box(shape)
    else:
        yield fresh_index(shape, "j")


class Unrolled:
    """The terms of both runs that a verdict depends on."""

    def __init__(
        self, problem: Problem, source: Trace[UnrollingMachine], target: Trace[UnrollingMachine]
    ) -> None:
        self.source, self.target = source, target
        self._whens: list[Term] = []
        self.source_elements: list[Term] = []
        self.target_elements: list[Term] = []
        found = obligations(problem, source, target)
        for output in outputs_in(found):
            for index in _places(output, source.machine):
                seen = within(index, output.source.shape) & output.compared(index)
                self._whens.append(output.happens & seen)
                self.source_elements.append(
                    never_written_as_poison(output.source.at(index).element)
                )
                self.target_elements.append(output.target.at(index).element)
        self.defined = all_of(~violation.condition for violation in source.violations)
        self.unsure: list[Condition] = []
        """The conditions that can stop a proof, but make no counterexample."""
        unmet: dict[str, list[Term]] = {_COMPLETE: [], "UB": [], "memory": [], "shape": []}
        for condition in conditions_in(found):
            if condition.breach is Breach.REFUTES:
                unmet["UB" if condition.violation else condition.kind].append(~condition.claim)
            elif condition.violation and condition.breach is Breach.UNSURE:
                unmet[_COMPLETE].append(~condition.claim)
            else:
                self.unsure.append(condition)
        self._conditions = {name: any_of(failures) for name, failures in unmet.items()}

    @property
    def source_terms(self) -> list[Term]:
        return [self.defined, *self.source_elements]

    @property
    def target_terms(self) -> list[Term]:
        return [*self._conditions.values(), *self._whens, *self.target_elements]

    def failures(self, resolve: Resolve) -> Failures:
        (defined, *ours), rest = resolve(self.source_terms, self.target_terms)
        fixed, count = len(self._conditions), len(ours)
        failures = list(zip(self._conditions, rest[:fixed], strict=True))
        rows = zip(rest[fixed : fixed + count], ours, rest[fixed + count :], strict=True)
        differing = [(when & ~poison_of(s), s, t) for when, s, t in rows if s is not t]
        failures.append(("poison", any_of(when & poison_of(t) for when, _, t in differing)))
        failures += [("value", when & value_of(s).ne(value_of(t))) for when, s, t in differing]
        return Failures(defined, [pair for pair in failures if pair[1] is not FALSE])
