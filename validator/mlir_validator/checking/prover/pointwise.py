"""The half of the prover's machine that computes each tensor once, at a symbolic index."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from mlir_encodings.assumptions import SMALL_SIZES
from mlir_encodings.ir import Op, ScalarType
from mlir_encodings.machine import Machine, Semantics, Violation, ViolationKind
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.paths import ORDER, Mask, Step
from mlir_encodings.registry import ANY_ORDER
from mlir_encodings.terms import (
    FALSE,
    TRUE,
    Term,
    all_of,
    conjuncts,
    elements,
)
from mlir_encodings.terms.core import fresh_name
from mlir_encodings.terms.folds import Piece, independent_groups
from mlir_encodings.values import Scalar, Tensor, choose
from mlir_encodings.values.windows import Index, Window, fresh_index, same_index, within
from mlir_validator.checking.freedom.regrouping import FloatStep
from mlir_validator.checking.prover.chains import assemble
from mlir_validator.checking.prover.definitions import Definition, instantiate
from mlir_validator.checking.prover.elimination import eliminate
from mlir_validator.checking.prover.facts import Facts
from mlir_validator.checking.prover.summaries import (
    CannotSummarise,
)
from mlir_validator.checking.solving.budget import Budget


class PointwiseMachine(Machine):
    def __init__(
        self,
        inputs: Inputs,
        semantics: Semantics,
        is_source: bool,
        module: Op,
        budget: Budget,
        facts: Facts,
    ) -> None:
        super().__init__(inputs, semantics, is_source, module)
        self.budget, self.facts = budget, facts
        self.definitions: list[Definition] = []
        self.open_orders: list[tuple[tuple[Term, ...], Piece, Facts]] = []
        """The reductions that may visit in any order, each with its states."""
        self.unknowns: set[Term] = set()
        """States and arrays that stand for a value in the middle of a loop."""

    def spend(self, work: int = 1) -> None:
        self.budget.spend(work)

    @property
    def here(self) -> Facts:
        return self.facts.given(self.path & ~self.halted)

    def add_violation(self, violation: Violation) -> None:
        if violation.kind in (ViolationKind.APPROXIMATED, ViolationKind.OPEN):
            if self.here.holds(~violation.condition, "the encoding is faithful"):
                return
            if self.is_source:
                raise CannotSummarise(
                    f"cannot be followed: {violation.reason}", violation.op.location
                )
        elif violation.reason == SMALL_SIZES:
            self.facts = replace(
                self.facts, nonlinear=(*self.facts.nonlinear, ~violation.condition)
            )
        else:
            failure = all_of(p for p in conjuncts(violation.condition) if p not in self.facts.known)
            self.facts = self.facts.given(~failure)
        super().add_violation(violation)

    @contextmanager
    def _scope(self, variables: Sequence[Term], guard: Term) -> Iterator[None]:
        outer = self.variables, self.facts
        self.variables += tuple(name for name in variables if name.kind == "variable")
        self.facts = self.here.given(guard)
        try:
            with self.under(guard):
                yield
        finally:
            self.variables, self.facts = outer

    def _named(self, shape: Sequence[Term], index: Index, element: Term) -> Tensor:
        """The tensor with that element at `index`. At the top level it gets a name of its own."""
        type = elements.type_of(element)
        if self.variables or self.loop_depth or self._pure or self.path is not TRUE:
            return Tensor(shape, type, lambda at: Scalar.of(instantiate(element, index, at)))
        hint = self.op.results[0].name if self.op.results else self.op.name
        array = elements.array(fresh_name(hint), type, len(shape))
        self.definitions.append(Definition(array, tuple(shape), index, element, self.op))
        return Tensor(shape, type, lambda at: Scalar.of(elements.read(array, at)))

    def tabulate_many(
        self,
        shape: Sequence[Term],
        types: Sequence[ScalarType],
        compute: Callable[[Index], Sequence[Scalar]],
    ) -> list[Tensor]:
        if any(size.high <= 0 for size in shape):
            return [Tensor.splat(shape, Scalar.poisoned(type)) for type in types]
        index = fresh_index(shape, "i")
        with self._scope(index, within(index, shape)), self.without_effects():
            scalars = compute(index)
        return [self._named(shape, index, scalar.element) for scalar in scalars]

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
        with self._scope(point, guard), self.without_effects():
            kept = TRUE if mask is None else mask(point)
            with self.under(kept):
                steps = [new.element for new in step(point, [Scalar.of(s) for s in states])]
        any_order = is_tree or (self.semantics.any_order and not ordered)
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
                piece = eliminate(piece, self.here, outer)
                piece = replace(piece, declared=bool(piece.variables))
            if any_order and piece.variables:
                self.open_orders.append((own, piece, self.here))
            start = tuple(initial[at].element for at in group)
            results.update(zip(group, assemble(own, start, [(piece,)]), strict=True))
        return [Scalar.of(results[position]) for position in range(len(initial))]
