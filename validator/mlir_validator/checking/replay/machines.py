"""The machines of a replay. The source's keeps all its choices open; the target's makes them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from mlir_encodings.dialects.shared.counted_loops import trip_count
from mlir_encodings.ir import I1, FloatType, Op, Value
from mlir_encodings.machine import Order, Range, Semantics, Violation
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.memory import LoopTest
from mlir_encodings.machine.paths import TIE, Detail, LoopBody, Step
from mlir_encodings.registry import Encoding
from mlir_encodings.terms import (
    FALSE,
    TRUE,
    Term,
    any_of,
    elements,
    floats,
    fresh_variable,
    ite,
)
from mlir_encodings.terms.elements import poison_of, type_of, value_of
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.values import Data, MemRef, Scalar, Tensor
from mlir_encodings.values.windows import Index
from mlir_validator.checking.freedom.regrouping import FloatStep
from mlir_validator.checking.freedom.visits import Visits
from mlir_validator.checking.replay import outcomes
from mlir_validator.checking.replay.fast_loops import skip_trips
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.unrolling import UnrollingMachine, run_in_order

Iterations = tuple[tuple[Op, Index], ...]
_ZERO = "sign of a zero"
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


@dataclass(frozen=True, eq=False)
class Reduced:
    """The origin of the result of a source's reduction."""

    visits: Visits
    results: int
    """How many different results its orders have."""


@dataclass
class Orders:
    """The visit orders that a run takes where ops leave them open, by the op's turn in the run."""

    chosen: dict[int, tuple[int, ...]] = field(default_factory=dict)
    policy: str = "recorded"
    """For the other turns: "recorded" is row-major, as is "worst" unless an order gives poison."""


class _Tracing(UnrollingMachine):
    def __init__(
        self, inputs: Inputs, semantics: Semantics, is_source: bool, module: Op, budget: Budget
    ) -> None:
        super().__init__(inputs, semantics, is_source, module, budget)
        self.orders = Orders()
        self.turns: list[int] = []
        """How many points each op with an open order has had."""
        self.violation_iterations: Iterations = ()
        self._reasons: list[tuple[str, tuple[Detail, ...]]] = []
        self._ops: list[Op] = []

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
        return results

    def apply(self, op: Op, operands: Sequence[Data]) -> Sequence[Data]:
        self._reasons = []
        results = super().apply(op, operands)
        new = [each for each in results if isinstance(each, Scalar) and each.origin is None]
        if new and not op.regions:
            self._note_origin(op, [each for each in operands if isinstance(each, Scalar)], new)
        return results

    def _note_origin(self, op: Op, operands: Sequence[Scalar], results: Sequence[Scalar]) -> None:
        structured = [outer for outer in self._ops if outer.name.startswith("linalg.")]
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


class TargetMachine(_Tracing):
    """The inputs make its choices, as they would an argument's elements."""

    has_open_alias = False
    """Whether the run made a copy that could have been an alias."""

    def perhaps_aliased(self, tensor: Tensor, memref: MemRef, reason: str) -> MemRef:
        self.has_open_alias = True
        return memref

    def __init__(
        self, inputs: Inputs, semantics: Semantics, is_source: bool, module: Op, budget: Budget
    ) -> None:
        super().__init__(inputs, semantics, is_source, module, budget)
        self.made: dict[str, list[Index]] = {}
        """The runs of each op that had a choice."""
        self._factors: dict[Value, tuple[Term, ...]] = {}
        """The last result of each product that may be fused, and its factors."""

    def new_choice(self, site: str, instance: Index) -> Term:
        self.made.setdefault(site, []).append(instance)
        if self.orders.policy == "other zero" and site.endswith((TIE, _ZERO)):
            return TRUE
        return self.inputs.element(site, I1, instance).truth

    def relaxed(self, exact: Term, flags: frozenset[str], operands: Sequence[Term]) -> Term:
        """It may fuse a product into a sum, and flip the sign of a zero."""
        if exact.kind != "float":
            return exact
        if "contract" in flags and len(operands) == 2:
            exact = self._contracted(exact, *operands)
        is_open_zero = "nsz" in flags and literal_value(exact) == 0
        return floats.fneg(exact) if is_open_zero and self.choose(_ZERO) is TRUE else exact

    def _contracted(self, exact: Term, first: Term, second: Term) -> Term:
        if self.op.name == "arith.mulf":
            self._factors[self.op.results[0]] = exact, first, second
        elif self.op.name == "arith.addf":
            for value, given, addend in zip(
                self.op.operands, (first, second), (second, first), strict=True
            ):
                factors = self._factors.get(value, ())
                if factors[:1] == (given,) and self.choose("fusing") is TRUE:
                    return floats.fma(factors[1], factors[2], addend)
        return exact

    def one_of(self, kind: str, usual: Scalar, given: Sequence[Term], other: Scalar) -> Scalar:
        return other if other is not usual and self.choose(kind) is TRUE else usual

    def loop(
        self,
        ranges: Sequence[Range],
        carried: Sequence[Data],
        body: LoopBody,
        order: Order = Order.SEQUENTIAL,
    ) -> list[Data]:
        if (
            order is not Order.PARALLEL
            or not self._has_effects
            or self.choose("order of threads") is not TRUE
        ):
            return super().loop(ranges, carried, body, order)
        ends = [2 * span.start + (trip_count(span) - 1) * span.step for span in ranges]

        def backwards(point: Index, values: Sequence[Data]) -> Sequence[Data]:
            return body(tuple(map(Term.__sub__, ends, point)), values)

        return super().loop(ranges, carried, backwards, order)

    @property
    def _has_effects(self) -> bool:
        return any(
            op.name.startswith(("func.call", "test.", "vector.print")) for op in self.op.walk()
        )

    def open_reduction(
        self,
        points: list[Index],
        unvisited: list[Index],
        initial: Sequence[Scalar],
        step: Step,
        any_order: bool,
        is_tree: bool,
    ) -> list[Scalar]:
        turn, order = len(self.turns), self.next_order(len(points))
        if order is None and self.orders.policy == "worst":
            turns = len(self.turns)
            parts = self.probe(points, initial, step, any_order) or []
            del self.turns[turns:]
            order = next(filter(None, (self.poisoning_order(visits) for _, visits in parts)), None)
            if order is not None:
                self.orders.chosen[turn] = order
        return run_in_order([points[at] for at in order or range(len(points))], initial, step)

    def poisoning_order(self, visits: Visits) -> tuple[int, ...] | None:
        """An order that gives poison, if row-major does not."""

        def poisons(held: Sequence[Term]) -> bool:
            return any(poison_of(part) is TRUE for part in held)

        closed = visits.closed_form()
        if (closed is not None and not poisons(closed)) or poisons(visits.run()):
            return None
        if closed is not None and len(visits.terms) == len(visits.steps):
            values = [value_of(term).low for term in visits.terms]
            rising = sorted(range(len(values)), key=values.__getitem__)
            for order in (rising[::-1], rising, sorted(rising, key=lambda at: -abs(values[at]))):
                if poisons(visits.run(order)):
                    return tuple(order)
        found = outcomes.in_any_order(visits, self.spend) or {}
        return next((order for held, order in found.items() if poisons(held)), None)


class AliasingMachine(TargetMachine):
    """Runs a target whose tensors show each later change to the buffer that they go with."""

    def __init__(
        self, inputs: Inputs, semantics: Semantics, is_source: bool, module: Op, budget: Budget
    ) -> None:
        super().__init__(inputs, semantics, is_source, module, budget)
        self._buffers: dict[Data, MemRef] = {}

    def perhaps_aliased(self, tensor: Tensor, memref: MemRef, reason: str) -> MemRef:
        return self._buffers.setdefault(tensor, memref)

    def operands(self, op: Op) -> list[Data]:
        return list(map(self._as_it_is_now, super().operands(op)))

    def _as_it_is_now(self, value: Data) -> Data:
        if (memref := self._buffers.get(value)) is None:
            return value
        now = self.as_tensor(memref)
        self._buffers[now] = memref
        return now


class SourceMachine(_Tracing):
    """A result that depends on a choice is a term over a variable that makes the choice.

    A result that could be too many things is a bare state, which stands for anything at all.
    """

    def new_choice(self, site: str, instance: Index) -> Term:
        return fresh_variable("choice", 0, 1).eq(1)

    def one_of(self, kind: str, usual: Scalar, given: Sequence[Term], other: Scalar) -> Scalar:
        return Scalar.of(elements.state(usual.type, "anything"))

    def relaxed(self, exact: Term, flags: frozenset[str], operands: Sequence[Term]) -> Term:
        if floats.is_nan(exact) is TRUE and any(
            floats.is_nan(part) is TRUE for part in operands if part.sort == exact.sort
        ):
            return exact
        numbers = [part for part in (exact, *operands) if isinstance(part.sort, FloatType)]
        rounds = flags - {"nsz"} and not all(map(outcomes.is_small_whole, numbers))
        zeros = [part for part in numbers if part.kind != "float" or literal_value(part) == 0]
        format = floats.format_of(exact)
        # A reciprocal may round where the quotient does not.
        if rounds or (self.op.name == "arith.divf" and flags & {"arcp", "reassoc"}):
            return value_of(elements.state(format, "anything"))
        if zeros and flags & {"nsz", "reassoc", "contract"}:
            # The sign of a zero shows in a zero result, and in a division by it.
            open_sign = floats.fequal(exact, floats.floating(format, 0)) | floats.is_infinite(exact)
            return ite(open_sign & fresh_variable("sign", 0, 1).eq(0), floats.fneg(exact), exact)
        return exact

    def resolve(self, visits: Visits) -> Sequence[Scalar]:
        results = self._possible(visits)
        if results is None:
            held = [elements.state(type_of(state), "anything") for state in visits.states]
        else:
            choice, held = fresh_variable("order", 0, len(results) - 1), list(results[0])
            for number, other in enumerate(results[1:], 1):
                held = [ite(choice.eq(number), a, b) for a, b in zip(other, held, strict=True)]
        scalars = [Scalar.of(element) for element in held]
        for scalar in scalars:
            scalar.origin = Reduced(visits, len(results or ()))
        return scalars

    def _possible(self, visits: Visits) -> list[outcomes.Held] | None:
        if (closed := visits.closed_form()) is not None:
            return [closed]
        is_float = any(isinstance(type_of(state), FloatType) for state in visits.states)
        if visits.is_tree and not is_float:
            return None
        regroups = is_float and (visits.is_tree or not self.semantics.strict_float)
        plain = len(visits.states) == 1 and all(
            step == visits.states or FloatStep.of(step[0], visits.states[0])
            for step in visits.steps
        )
        found: outcomes.Outcomes | None = {visits.run(): ()}
        if visits.any_order and not (regroups and plain):
            if is_float and plain and (exact := outcomes.regrouped(visits, None)) is not None:
                return exact[:1]
            found = outcomes.in_any_order(visits, self.spend) if visits.is_closed else None
        if regroups:
            return outcomes.regrouped(visits, found)
        return None if found is None else list(found)
