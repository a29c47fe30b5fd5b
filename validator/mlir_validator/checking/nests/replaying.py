"""Replaying loop nests that are too large to run whole. It uses nothing of their proof."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from mlir_encodings.assumptions import SIZE_LIMIT
from mlir_encodings.ir import ShapedType
from mlir_encodings.machine import OutOfReach, Violation, ViolationKind
from mlir_encodings.machine.inputs import Contents, Inputs
from mlir_encodings.machine.storage import Storage
from mlir_encodings.terms import FALSE, TRUE, Term, any_of, boolean, floats, integer
from mlir_encodings.terms.elements import type_of
from mlir_encodings.terms.rewriting import Substitution
from mlir_encodings.values import Scalar
from mlir_validator.checking.nests.affine import is_affine
from mlir_validator.checking.nests.cones import Cone, as_usual
from mlir_validator.checking.nests.dataflow import Value
from mlir_validator.checking.nests.dependences import broken_dependence
from mlir_validator.checking.nests.points import Point, first_point
from mlir_validator.checking.nests.programs import Nests
from mlir_validator.checking.nests.sets import within_limits
from mlir_validator.checking.nests.steps import opened
from mlir_validator.checking.obligations.listing import Output, outputs_in
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.replay.callers import hidden_state
from mlir_validator.checking.replay.judging import (
    Dependence,
    Failure,
    Ran,
    WrongElement,
    failure_of,
    judge_element,
)
from mlir_validator.checking.replay.whole import Replayed, Witness, replay
from mlir_validator.checking.solving.budget import Budget, Deadline, TimedOut

Focus = tuple[str, Point]
MOST_INSTANCES = 1_000_000
"""How many a replay may run, in both programs together."""
_WHOLE_WORK, _STORY_WORK = 4_000, 30_000
_WORK_PER_INSTANCE = 8


class _AnyArrays(Inputs):
    """It has the sizes and the scalar arguments of concrete inputs."""

    def __init__(self, problem: Problem, given: Inputs) -> None:
        scalars = (p.name for p in problem.parameters if not isinstance(p.source_type, ShapedType))
        contents = {name: given.contents.get(name, Contents()) for name in scalars}
        super().__init__(given.sizes, contents, aliases=given.aliases)

    def size(self, name: str, low: int = 0, high: int = SIZE_LIMIT - 1) -> Term:
        return Inputs(self.sizes, concrete=True).size(name, low, high)


class NestReplay:
    """Both programs at the sizes and scalar arguments of some inputs, and on any arrays."""

    def __init__(self, problem: Problem, inputs: Inputs, budget: Budget) -> None:
        self._problem, self.budget = problem, budget
        self.nests = nests = Nests(problem, _AnyArrays(problem, inputs), budget.deadline)
        source, target = nests.source.machine, nests.target.machine
        doubts = [*source.doubts.values(), *map(as_usual, target.doubts.values())]
        if any_of(doubts) is not FALSE or source.has_picked_an_order or hidden_state(problem):
            raise OutOfReach("the programs are too large to run with each of their choices")
        limits = [each for each in target.violations if each.kind is ViolationKind.APPROXIMATED]
        never = [
            nests.perhaps(each.condition) for each in (*source.violations, *source.races(), *limits)
        ]
        is_defined = not nests.sets.excludes_all and all(each.is_empty() for each in never)
        if not is_defined or nests.sets.parameters:
            raise OutOfReach("the source is not known to be defined")
        self.cones = [Cone(flow, budget) for flow in nests.flows]
        self.outputs: dict[str, tuple[Output, tuple[Value, Value]]] = {
            each.name: (each, nests.elements(each))
            for each in outputs_in(nests.obligations)
            if each.happens is TRUE
            and not each.is_hidden
            and each.source.shape == each.target.shape
        }

    def target_ub(self) -> Violation | None:
        for each in self.nests.target.violations:
            if each.kind is ViolationKind.UB and is_affine(condition := opened(each.condition)):
                points = self.nests.sets.where(each.variables, condition)
                if not points.is_empty() and not self.nests.sets.parameters:
                    values = map(integer, first_point(points))
                    here = Substitution(dict(zip(each.variables, values, strict=True)))
                    if (reached := each.map(opened).map(here)).condition is TRUE:
                        return reached
        return None

    @property
    def instances(self) -> int:
        return sum(map(len, self.cones))

    def index_of(self, output: str, point: Point) -> Point:
        """An axis of one element has no variable."""
        parts = iter(point)
        return tuple(next(parts) if n.low > 1 else 0 for n in self.outputs[output][0].source.shape)

    def start(self, inputs: Inputs) -> None:
        for cone in self.cones:
            cone.start(inputs)

    def wrong_element(self, focus: Focus) -> WrongElement | None:
        """On the inputs that it was last started on."""
        if focus[0] not in self.outputs:
            return None
        (output, values), index = self.outputs[focus[0]], tuple(map(integer, focus[1]))
        shape = [size.low for size in output.source.shape]
        if len(index) != len(shape) or not all(
            0 <= a < n for a, n in zip(focus[1], shape, strict=True)
        ):
            return None
        if output.compared(index) is not TRUE:
            return None
        point = tuple(at for at, size in zip(focus[1], shape, strict=True) if size > 1)
        slots = [cone.slot(x, point) for cone, x in zip(self.cones, values, strict=True)]
        ours, theirs = map(Cone.element, self.cones, slots)
        if self.nests.sets.parameters:
            raise OutOfReach("a size depends on the data")
        if repr(ours) == repr(theirs):
            return None
        type = type_of(values[0].element)
        sort = Scalar.constant(type, 0).value.sort
        source, target = (
            Scalar(type, floats.literal(sort, x), boolean(p)) for x, p in (ours, theirs)
        )
        return judge_element(output, index, source, target)

    def dependence(self, focus: Focus) -> Dependence | None:
        """One that the target breaks on the way to an element that differs."""
        nests, budget = self.nests, Budget(self.budget.deadline, _STORY_WORK)
        with suppress(OutOfReach), within_limits():
            return broken_dependence(nests.flows, self.cones, nests.sets, focus, budget)
        return None

    def replayed(self, witness: Witness) -> Replayed | None:
        """A short run is made whole as well, which gives its story a trace."""
        self.start(witness.inputs)
        if violation := self.target_ub():
            failure = Failure("ub", violation=violation, ran=Ran.ONE_ELEMENT)
        elif witness.focus and (wrong := self.wrong_element(witness.focus)):
            failure = failure_of([wrong], Ran.ONE_ELEMENT)
            failure = replace(failure, dependence=self.dependence(witness.focus))
        else:
            return None
        if self.instances * _WORK_PER_INSTANCE < _WHOLE_WORK:
            with suppress(OutOfReach):
                whole = replay(self._problem, witness, Budget(self.budget.deadline, _WHOLE_WORK))
                return whole and replace(
                    whole, failure=replace(whole.failure, dependence=failure.dependence)
                )
        return Replayed(self._problem, witness, failure)


def replay_nests(problem: Problem, witness: Witness, deadline: Deadline) -> Replayed | None:
    """The target's UB, or else its failure at the element that the witness names."""
    with within_limits():
        return NestReplay(problem, witness.inputs, Budget(deadline, MOST_INSTANCES)).replayed(
            witness
        )


def with_dependence(replayed: Replayed, deadline: Deadline) -> Replayed:
    """What another engine found, with the dependence that it breaks, if that is quick to tell."""
    failure, inputs = replayed.failure, replayed.witness.inputs
    if failure.dependence or not failure.elements or replayed.problem.storage is not Storage:
        return replayed
    wrong = failure.elements[0]
    with suppress(OutOfReach, TimedOut), within_limits():
        run = NestReplay(replayed.problem, inputs, Budget(deadline, _STORY_WORK))
        run.start(inputs)
        found = run.dependence((wrong.output.name, tuple(part.low for part in wrong.index)))
        return replace(replayed, failure=replace(failure, dependence=found))
    return replayed
