"""The machine of a replay. It runs on one input, and notes where each value came from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field
from enum import Enum, auto

from mlir_encodings.dialects.shared.counted_loops import trip_count
from mlir_encodings.ir import ComplexType, Op, ScalarType
from mlir_encodings.ir.traits import Call, CallsOut, StructuredOp
from mlir_encodings.ir.types import holds_floats
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Order, Range, Violation
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.iteration import LoopBody, LoopTest, Step
from mlir_encodings.machine.violations import Detail
from mlir_encodings.registry import Encoding
from mlir_encodings.terms import (
    FALSE,
    TRUE,
    Term,
    any_of,
    boolean,
)
from mlir_encodings.values import Data, MemRef, Scalar, Tensor
from mlir_encodings.values.windows import Index
from mlir_validator.checking.freedom.visits import Visits
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.replay.choices import (
    EveryChoice,
    GivenChoices,
    in_every_order,
    poisoning_order,
)
from mlir_validator.checking.replay.fast_loops import skip_trips
from mlir_validator.checking.replay.outcomes import is_small_whole
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.unrolling import UnrollingMachine, run_in_order

Iterations = tuple[tuple[Op, Index], ...]
_SLOW_TRIPS = 64


@dataclass(frozen=True, eq=False)
class Computed:
    """The origin of a value that an op made."""

    op: Op
    operands: tuple[Scalar, ...]
    iterations: Iterations
    point: tuple[Op, Index] | None
    """The innermost structured op, and where it was."""
    reasons: tuple[tuple[str, tuple[Detail, ...]], ...]
    """Why the result is poison, if the op itself made it so."""


@dataclass
class Orders:
    """The visit orders that a run takes where ops leave them open, by the op's turn in the run."""

    chosen: dict[int, tuple[int, ...]] = field(default_factory=dict)
    policy: str = "recorded"
    """For the other turns: "recorded" is row-major, as is "worst" unless an order gives poison."""


@dataclass(eq=False)
class Fresh:
    """The unspecified contents of one run of an allocation."""

    site: str
    run: int
    type: ScalarType
    shape: Index
    is_read: bool = False


class Freedom(Enum):
    """What a replay does with the choices of its program."""

    KEPT = auto()
    """Each result stands for all that the choices allow."""
    GIVEN = auto()
    """The inputs and the orders make them."""
    ALIASING = auto()
    """As `GIVEN`, and a tensor shows each later change to the buffer that it goes with."""


class ReplayMachine(UnrollingMachine):
    """Unrolls on literals, and gives each scalar its origin."""

    def __init__(
        self,
        problem: Problem,
        is_source: bool,
        inputs: Inputs,
        orders: Orders,
        budget: Budget,
        freedom: Freedom,
    ) -> None:
        module = problem.function(is_source).module
        super().__init__(inputs, problem.semantics, is_source, module, budget)
        self.orders = Orders(dict(orders.chosen), orders.policy)
        other_zero = orders.policy == "other zero"
        self._is_open, self._is_aliasing = freedom is Freedom.KEPT, freedom is Freedom.ALIASING
        self.choices = EveryChoice(self) if self._is_open else GivenChoices(self, other_zero)
        self.turns: list[int] = []
        """How many points each op with an open order has had."""
        self.violation_iterations: Iterations = ()
        self.has_open_alias = False
        """Whether a target made a copy that could have been an alias."""
        self._aliases: dict[Data, MemRef] = {}
        self.may_have_rounded = not problem.semantics.as_reals
        self._reasons: list[tuple[str, tuple[Detail, ...]]] = []
        self._ops: list[Op] = []
        self.fresh: list[Fresh] = []

    def fresh_contents(self, site: str, instance: Index, type: ScalarType, shape: Index) -> Tensor:
        contents = super().fresh_contents(site, instance, type, shape)
        self.fresh.append(fresh := Fresh(site, instance[0].low, type, shape))

        def read(index: Index) -> Scalar:
            fresh.is_read = True
            return contents.at(index)

        return Tensor(shape, type, read)

    def poisons(self, condition: Term, reason: str, *details: Detail) -> Term:
        if condition is TRUE:
            self._reasons.append((reason, details))
        return condition

    @property
    def is_in_doubt(self) -> bool:
        """Whether the run rests on something that MLIR leaves open."""
        return any(condition is not FALSE for condition in self.doubts.values())

    def probe(
        self, points: list[Index], initial: Sequence[Scalar], step: Step, any_order: bool
    ) -> list[tuple[list[int], Visits]] | None:
        parts = super().probe(points, initial, step, any_order)
        for _, visits in parts or () if self.is_in_doubt else ():
            # An open result of a reduction's step counts if any one earlier step leads to it.
            reached = [visits.take(steps, visits.initial) for steps in dict.fromkeys(visits.steps)]
            held = dict.fromkeys([visits.initial, *reached])
            self.spend(len(held) * len(reached))
            self.doubts = {
                reason: any_of(visits.take((condition,), values)[0] for values in held)
                for reason, condition in self.doubts.items()
            }
        return parts

    def skipping(self, trips: int, carried: Sequence[Data], trip: LoopTest) -> Sequence[Data]:
        return skip_trips(self, carried, trip) if trips == _SLOW_TRIPS else carried

    def add_violation(self, violation: Violation) -> None:
        self.violation_iterations = tuple(self.iterations)
        super().add_violation(violation)

    def run_op(self, op: Op) -> None:
        self._ops.append(op)
        try:
            super().run_op(op)
        finally:
            self._ops.pop()

    def apply_to_scalars(
        self, op: Op, encoding: Encoding, operands: Sequence[Scalar]
    ) -> Sequence[Scalar]:
        self._reasons = []
        results = super().apply_to_scalars(op, encoding, operands)
        self._note_origin(op, operands, results)
        if self.semantics.as_reals:
            self._note_rounding(operands, results)
        return results

    def _note_rounding(self, operands: Sequence[Scalar], results: Sequence[Scalar]) -> None:
        """Only a run on small whole numbers is sure to be one on reals too."""
        if numbers := [x for x in (*operands, *results) if holds_floats(x.type)]:
            parts = (x.parts if isinstance(x.type, ComplexType) else [x] for x in numbers)
            literals = (x.value for each in parts for x in each if x.value.is_literal)
            self.may_have_rounded |= not all(map(is_small_whole, literals))
            steers = any(not holds_floats(x.type) or x.poison is TRUE for x in results)
            self.doubt_if(boolean(steers and self.may_have_rounded), "a real may not round so")

    def apply(self, op: Op, operands: Sequence[Data]) -> Sequence[Data]:
        self._reasons = []
        results = super().apply(op, operands)
        new = [each for each in results if isinstance(each, Scalar) and each.origin is None]
        if new and not op.regions:
            self._note_origin(op, [each for each in operands if isinstance(each, Scalar)], new)
        return results

    def _note_origin(self, op: Op, operands: Sequence[Scalar], results: Sequence[Scalar]) -> None:
        structured = [outer for outer in self._ops if outer.has(StructuredOp)]
        point = (structured[-1], self.points[-1]) if self.points and structured else None
        origin = Computed(op, tuple(operands), tuple(self.iterations), point, tuple(self._reasons))
        for result in results:
            if result.origin is None and not any(result is operand for operand in operands):
                result.origin = origin

    def next_order(self, count: int) -> tuple[int, ...] | None:
        """The order that was chosen for this turn, if any."""
        turn, plain = len(self.turns), tuple(range(count))
        self.turns.append(count)
        if self.orders.policy == "reversed" and count > 1:
            self.orders.chosen[turn] = plain[::-1]
        order = self.orders.chosen.get(turn)
        return order if order is not None and tuple(sorted(order)) == plain else None

    def visit_order(self, points: list[Index]) -> list[Index]:
        order = self.next_order(len(points))
        return points if order is None else [points[position] for position in order]

    def perhaps_aliased(self, tensor: Tensor, memref: MemRef, reason: str) -> MemRef:
        if self._is_open:
            return super().perhaps_aliased(tensor, memref, reason)
        self.has_open_alias = True
        return self._aliases.setdefault(tensor, memref) if self._is_aliasing else memref

    def operands(self, op: Op) -> list[Data]:
        values = super().operands(op)
        return list(map(self._as_it_is_now, values)) if self._aliases else values

    def _as_it_is_now(self, value: Data) -> Data:
        if (memref := self._aliases.get(value)) is None:
            return value
        now = self.memory.as_tensor(memref)
        self._aliases[now] = memref
        return now

    def loop(
        self,
        ranges: Sequence[Range],
        carried: Sequence[Data],
        body: LoopBody,
        order: Order = Order.SEQUENTIAL,
    ) -> list[Data]:
        if (
            self._is_open
            or order is not Order.PARALLEL
            or not any(op.has(Call) or op.has(CallsOut) for op in self.op.walk())
            or self.choose("order of threads") is not TRUE
        ):
            return super().loop(ranges, carried, body, order)
        ends = [2 * span.start + (trip_count(span) - 1) * span.step for span in ranges]

        def backwards(point: Index, values: Sequence[Data]) -> Sequence[Data]:
            return body(tuple(map(Term.__sub__, ends, point)), values)

        return super().loop(ranges, carried, backwards, order)

    def open_reduction(
        self,
        points: list[Index],
        unvisited: list[Index],
        initial: Sequence[Scalar],
        step: Step,
        any_order: bool,
        is_tree: bool,
    ) -> list[Scalar]:
        if self._is_open:
            return super().open_reduction(points, unvisited, initial, step, any_order, is_tree)
        turn, order = len(self.turns), self.next_order(len(points))
        if order is None and self.orders.policy == "worst":
            turns = len(self.turns)
            parts = self.probe(points, initial, step, any_order) or []
            del self.turns[turns:]
            order = next(
                filter(None, (poisoning_order(visits, self.spend) for _, visits in parts)), None
            )
            if order is not None:
                self.orders.chosen[turn] = order
        return run_in_order([points[at] for at in order or range(len(points))], initial, step)

    def resolve(self, visits: Visits) -> Sequence[Scalar]:
        if self._is_open:
            return in_every_order(visits, self.semantics.strict_float, self.spend)
        return super().resolve(visits)
