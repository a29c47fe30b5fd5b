"""The machine whose cost depends on the text of a program, and not on its sizes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Generic, TypeVar

from mlir_encodings.assumptions import FITS_IN_MEMORY, SMALL_SIZES
from mlir_encodings.ir import Op, ScalarType
from mlir_encodings.machine import (
    Machine,
    Order,
    Range,
    Semantics,
    Violation,
    ViolationKind,
)
from mlir_encodings.machine.choices import ORDER
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.iteration import LoopBody, LoopStep, LoopTest, Mask, Step
from mlir_encodings.machine.memory import BufferState
from mlir_encodings.machine.ways import Stage, Ways
from mlir_encodings.registry import ANY_ORDER
from mlir_encodings.terms import (
    FALSE,
    ONE,
    TRUE,
    Term,
    all_of,
    conjuncts,
    elements,
)
from mlir_encodings.terms.core import fresh_name
from mlir_encodings.terms.folds import Piece, independent_groups
from mlir_encodings.terms.rewriting import outer_folds, subterms
from mlir_encodings.values import Buffer, Data, Scalar, Tensor, choose
from mlir_encodings.values.windows import Index, Window, fresh_index, same_index, within
from mlir_validator.checking.freedom.regrouping import FloatStep
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.checking.symbolic.chains import assemble
from mlir_validator.checking.symbolic.definitions import Definition, instantiate
from mlir_validator.checking.symbolic.facts import Facts
from mlir_validator.checking.symbolic.loops import CannotSummarise, Loops

_SPARE_WORK = 10_000
_WORK_PER_OP = 200
_MOST_TRIPS_WITH_CALLS = 64
"""Each call makes all later conditions longer."""
L = TypeVar("L", bound=Loops, covariant=True)


class SymbolicMachine(Machine, Generic[L]):
    """Computes each tensor at one symbolic index, and each loop at one symbolic iteration."""

    def __init__(
        self,
        inputs: Inputs,
        semantics: Semantics,
        is_source: bool,
        module: Op,
        budget: Budget,
        facts: Facts,
        loops: Callable[[SymbolicMachine[Any]], L],
    ) -> None:
        super().__init__(inputs, semantics, is_source, module)
        self.budget, self.facts = budget, facts
        self.definitions: list[Definition] = []
        self.open_orders: list[tuple[tuple[Term, ...], Piece, Facts]] = []
        """The reductions that may visit in any order, each with its states."""
        self.unknowns: set[Term] = set()
        """States and arrays that stand for a value in the middle of a loop."""
        self.kind_of_loops, self.loops = loops, loops(self)

    def parts(self) -> list[object]:
        return [*super().parts(), self.loops]

    def spend(self, work: int = 1) -> None:
        self.budget.spend(work)

    @property
    def here(self) -> Facts:
        return self.facts.given(self.path & ~self.halted)

    def add_violation(self, violation: Violation) -> None:
        if self.loops.is_rough or self.loops.absorbs(violation):
            return
        if violation.kind in (ViolationKind.APPROXIMATED, ViolationKind.OPEN):
            if self.here.holds(~violation.condition, "the encoding is faithful"):
                return
            if self.is_source:
                raise CannotSummarise(
                    f"cannot be followed: {violation.reason}", violation.op.location
                )
        else:
            self.rule_out(violation)
        super().add_violation(violation)

    def rule_out(self, violation: Violation) -> None:
        """What follows is simplified as if `violation` did not occur."""
        is_of_bytes = violation.reason == FITS_IN_MEMORY and _has_products(violation.condition)
        if is_of_bytes or violation.reason == SMALL_SIZES:
            self.facts = replace(
                self.facts, nonlinear=(*self.facts.nonlinear, ~violation.condition)
            )
        else:
            failure = all_of(p for p in conjuncts(violation.condition) if p not in self.facts.known)
            self.facts = self.facts.given(~failure)

    @contextmanager
    def scope(self, variables: Sequence[Term], guard: Term) -> Iterator[None]:
        outer = self.variables, self.facts
        self.variables += tuple(name for name in variables if name.kind == "variable")
        self.facts = self.here.given(guard)
        try:
            with self.under(guard):
                yield
        finally:
            self.variables, self.facts = outer

    def named(self, shape: Sequence[Term], index: Index, element: Term) -> Tensor:
        """The tensor with that element at `index`. At the top level it gets a name of its own."""
        type = elements.type_of(element)
        if not shape and not outer_folds([element]):
            # It is as good as a scalar, which may count a loop's trips.
            return Tensor.splat((), Scalar.of(element))
        if self.variables or self.memory.loop_depth or self.is_pure or self.path is not TRUE:
            return Tensor(shape, type, lambda at: Scalar.of(instantiate(element, index, at)))
        hint = self.op.results[0].name if self.op.results else self.op.name

        def wide(parts: Sequence[Term]) -> Index:
            """Without the axes of size 1, results pair up across a pass that folds those."""
            return tuple(part for part, size in zip(parts, shape, strict=True) if size is not ONE)

        array = elements.array(fresh_name(hint), type, len(wide(shape)))
        self.definitions.append(Definition(array, wide(shape), wide(index), element, self.op))
        return Tensor(shape, type, lambda at: Scalar.of(elements.read(array, wide(at))))

    def tabulate_many(
        self,
        shape: Sequence[Term],
        types: Sequence[ScalarType],
        compute: Callable[[Index], Sequence[Scalar]],
    ) -> list[Tensor]:
        if any(size.high <= 0 for size in shape):
            return [Tensor.splat(shape, Scalar.poisoned(type)) for type in types]
        index = fresh_index(shape, "i")
        with self.scope(index, within(index, shape)), self.without_effects():
            scalars = compute(index)
        return [self.named(shape, index, scalar.element) for scalar in scalars]

    def overwrite(
        self, destination: Tensor, window: Window, source: Tensor, mask: Mask | None = None
    ) -> Tensor:
        def kept(point: Index) -> Term:
            return TRUE if mask is None else mask(point)

        def at(index: Index) -> Scalar:
            assert window.backward is not None
            covered, point = window.backward(index)
            covered = covered if covered is FALSE else covered & kept(point)
            if covered is TRUE or covered is FALSE:
                return source.at(point) if covered is TRUE else destination.at(index)
            return choose(covered, source.at(point), destination.at(index))

        if window.backward is None:
            return self.scatter(destination, window, source, mask, ordered=True)
        return Tensor(destination.shape, destination.element_type, at)

    def scatter(
        self,
        destination: Tensor,
        window: Window,
        source: Tensor,
        mask: Mask | None = None,
        ordered: bool = False,
    ) -> Tensor:
        def landed(index: Index) -> Scalar:
            def hits(point: Index) -> Term:
                return (mask(point) if mask else TRUE) & same_index(window.forward(point), index)

            old = [destination.at(index)]
            return self.reduce(window.shape, old, lambda at, _: [source.at(at)], ordered, hits)[0]

        return self.tabulate(destination.shape, destination.element_type, landed)

    def reduce(
        self,
        extents: Sequence[Term],
        initial: Sequence[Scalar],
        step: Step,
        ordered: bool = False,
        mask: Mask | None = None,
        is_tree: bool = False,
    ) -> list[Scalar]:
        if any(extent.high <= 0 for extent in extents):
            return list(initial)
        point, outer = fresh_index(extents, "k"), frozenset(self.variables)
        states = tuple(elements.state(held.type) for held in initial)
        self.unknowns.update(states)
        guard = within(point, extents)
        with self.scope(point, guard), self.without_effects():
            kept = TRUE if mask is None else mask(point)
            with self.under(kept):
                steps = [new.element for new in step(point, [Scalar.of(s) for s in states])]
        any_order = self.has_open_order(ordered, is_tree)
        choice = self.choose(ORDER)
        variables = tuple(part for part in point if part.kind == "variable")
        order = (not any_order,) * len(point), len(point) * any_order
        results: dict[int, Term] = {}
        for group in independent_groups(states, [steps]):
            own, new = tuple(states[at] for at in group), tuple(steps[at] for at in group)
            piece = Piece(variables, guard & kept, new, point, *order, self.op, declared=True)
            is_exact = all(s.kind == "combine" and ANY_ORDER[s.data.name].exact for s in new)
            rounds = FloatStep.of(new[0], own[0]) is not None and not self.semantics.strict_float
            if rounds or (any_order and not is_exact):
                # The licence to regroup is each sum's own, and an order is the whole op's.
                own_choice = self.choose(ORDER) if rounds and len(states) > 1 else choice
                piece = replace(piece, choices=(own_choice,), is_tree=is_tree)
            if kept is not TRUE and not outer.isdisjoint(kept.free):
                piece = self.loops.narrowed(piece, outer)
            if any_order and piece.variables:
                self.open_orders.append((own, piece, self.here))
            start = tuple(initial[at].element for at in group)
            results.update(zip(group, assemble(own, start, [(piece,)]), strict=True))
        return [Scalar.of(results[position]) for position in range(len(initial))]

    def loop(
        self,
        ranges: Sequence[Range],
        carried: Sequence[Data],
        body: LoopBody,
        order: Order = Order.SEQUENTIAL,
    ) -> list[Data]:
        return self.loops.run(ranges, carried, body, order)

    def counted_loop(
        self, carried: Sequence[Data], test: LoopTest, body: LoopStep
    ) -> list[Data] | None:
        return self.loops.counted(carried, test, body)

    def stepped_loop(
        self, carried: Sequence[Data], stages: tuple[Stage, Stage], usual: Callable[[], object]
    ) -> Ways | None:
        return self.loops.stepped(carried, stages, usual)

    def skipping(self, trips: int, carried: Sequence[Data], trip: LoopTest) -> Sequence[Data]:
        if trips > _MOST_TRIPS_WITH_CALLS and self.outside.has_called:
            raise CannotSummarise(
                "has no trip count that is known when it starts", self.op.location
            )
        return carried

    def shows(self, claim: Term) -> bool:
        return self.loops.is_rough or self.here.holds(claim, "an address has these indices")

    def learn(self, fact: Term) -> None:
        self.facts = self.facts.given(fact)

    def entry_state(self, buffer: Buffer) -> BufferState:
        return self.loops.entry_state(buffer)

    def may_repeat(self, undecided_trips: int) -> bool:
        raise CannotSummarise("has no trip count that is known when it starts", self.op.location)

    def has_lane(self, mask: Mask, shape: Index) -> Term:
        lane = fresh_index(shape, "lane")
        return within(lane, shape) & mask(lane)


def _has_products(term: Term) -> bool:
    return any(part.kind == "product" for part in subterms([term]))


def _machine(
    problem: Problem,
    is_source: bool,
    inputs: Inputs,
    facts: Facts,
    loops: Callable[[SymbolicMachine[Any]], L],
) -> SymbolicMachine[L]:
    # Each op runs once, unless it is called from many places or a `while` loop is unrolled.
    function = problem.function(is_source)
    budget = Budget(facts.solver.deadline, _SPARE_WORK + _WORK_PER_OP * len(function.ops))
    return SymbolicMachine(
        inputs, problem.semantics, is_source, function.module, budget, facts, loops
    )


def source_machine(
    problem: Problem, inputs: Inputs, solver: Solver, loops: Callable[[SymbolicMachine[Any]], L]
) -> SymbolicMachine[L]:
    return _machine(problem, True, inputs, Facts(solver), loops)


def target_machine(problem: Problem, source: SymbolicMachine[L]) -> SymbolicMachine[L]:
    """It runs knowing that the source has no UB."""
    return _machine(problem, False, source.inputs, source.facts, source.kind_of_loops)
