"""What must hold of two unrolled runs, as formulas that are true when it fails."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from mlir_encodings.inputs import Inputs
from mlir_encodings.machine import HazardKind
from mlir_encodings.terms import FALSE, Term, all_of, any_of
from mlir_encodings.terms.elements import poison_of, value_of
from mlir_encodings.windows import Index, fresh_index, same_index, within
from mlir_validator.engines.budget import Budget
from mlir_validator.engines.demands import Breach, Demand, demands
from mlir_validator.engines.outputs import Output, outputs
from mlir_validator.engines.problem import Problem
from mlir_validator.engines.refinement import never_written_as_poison
from mlir_validator.engines.replay.judging import places_to_compare
from mlir_validator.engines.runs import Run, run
from mlir_validator.engines.unrolling import UnrollingMachine

_MOST_LISTED = 100_000

Settle = Callable[[Sequence[Term], Sequence[Term]], tuple[list[Term], list[Term]]]


@dataclass(frozen=True)
class Obligations:
    defined: Term
    """The source has no UB, and meets the assumptions."""
    failures: list[tuple[str, Term]]
    """By name, in the order in which they are checked."""

    @property
    def broken(self) -> Term:
        return self.defined & any_of(failure for _, failure in self.failures)


def unroll(
    problem: Problem, inputs: Inputs, budget: Budget, is_source: bool
) -> Run[UnrollingMachine]:
    module = problem.function(is_source).module
    return run(UnrollingMachine(inputs, problem.rules, is_source, module, budget), problem)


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

    def __init__(self, source: Run[UnrollingMachine], target: Run[UnrollingMachine]) -> None:
        self.source, self.target = source, target
        self._whens: list[Term] = []
        self.source_elements: list[Term] = []
        self.target_elements: list[Term] = []
        self.unsure: list[Demand] = []
        """The demands that can stop a proof, but make no counterexample."""
        shapes, unmet = [], []
        if source.results is not None and target.results is not None:
            wanted = demands(source, target)
            unmet = [~demand.condition for demand in wanted if demand.breach is Breach.REFUTES]
            self.unsure = [demand for demand in wanted if demand.breach is not Breach.REFUTES]
            for output in outputs(source, target):
                same = same_index(output.source.shape, output.target.shape)
                shapes.append(output.happens & ~same)
                for index in () if same is FALSE else _places(output, source.machine):
                    seen = within(index, output.source.shape) & output.compared(index)
                    self._whens.append(output.happens & seen)
                    ours = never_written_as_poison(output.source.at(index).element)
                    self.source_elements.append(ours)
                    self.target_elements.append(output.target.at(index).element)
        hazards = target.machine.hazards
        self.defined = all_of(~hazard.condition for hazard in source.machine.hazards)
        self._conditions = {
            "the unrolling is complete": any_of(
                h.condition for h in hazards if h.kind is HazardKind.BEYOND
            ),
            "UB": any_of(h.condition for h in hazards if h.kind is HazardKind.UB),
            "effects": any_of(unmet),
            "shape": any_of(shapes),
        }

    @property
    def source_terms(self) -> list[Term]:
        return [self.defined, *self.source_elements]

    @property
    def target_terms(self) -> list[Term]:
        return [*self._conditions.values(), *self._whens, *self.target_elements]

    def obligations(self, settle: Settle) -> Obligations:
        (defined, *ours), rest = settle(self.source_terms, self.target_terms)
        fixed, count = len(self._conditions), len(ours)
        failures = list(zip(self._conditions, rest[:fixed], strict=True))
        rows = zip(rest[fixed : fixed + count], ours, rest[fixed + count :], strict=True)
        differing = [(when & ~poison_of(s), s, t) for when, s, t in rows if s is not t]
        failures.append(("poison", any_of(when & poison_of(t) for when, _, t in differing)))
        failures += [("value", when & value_of(s).ne(value_of(t))) for when, s, t in differing]
        return Obligations(defined, [pair for pair in failures if pair[1] is not FALSE])
