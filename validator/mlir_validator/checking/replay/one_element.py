"""Replaying only what one element depends on, for programs too large to run whole."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Generic

from mlir_encodings.ir import ShapedType
from mlir_encodings.machine import OutOfReach, Violation, ViolationKind
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.terms import FALSE, TRUE, Term, any_of, floats, integer
from mlir_encodings.terms.choices import choice, has_choices, is_sources, site_of
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.elements import UNSPECIFIED, is_unspecified
from mlir_encodings.terms.rewriting import (
    Reader,
    Substitution,
    subterms,
    transform,
)
from mlir_encodings.values import Scalar
from mlir_encodings.values.windows import Index, same_index, within
from mlir_validator.checking.freedom.visits import Visits
from mlir_validator.checking.obligations.listing import Output, obligations, outputs_in
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.refinement import never_written_as_poison
from mlir_validator.checking.obligations.traces import Trace, run
from mlir_validator.checking.replay.callers import hidden_state
from mlir_validator.checking.replay.choices import in_every_order, poisoning_order
from mlir_validator.checking.replay.fresh_contents import without_fresh_contents
from mlir_validator.checking.replay.judging import Failure, Ran, failure_of, judge_element
from mlir_validator.checking.replay.machine import Orders
from mlir_validator.checking.replay.unwinding import Unwinding, Unwound
from mlir_validator.checking.replay.whole import Replayed, Witness
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.solving.solver import Solver, Status
from mlir_validator.checking.symbolic.definitions import Unfolding
from mlir_validator.checking.symbolic.machine import (
    L,
    SymbolicMachine,
    source_machine,
    target_machine,
)


def _at_any_run(term: Term) -> Term:
    """The target does what is usual. A choice of the source that still matters ends a replay."""
    if term.kind != "choice":
        return term
    return choice(name_of(site_of(term)), ()) if is_sources(term) else FALSE


def _unfused(term: Term) -> Term:
    return floats.fadd(floats.fmul(*term.args[:2]), term.args[2]) if term.kind == "fma" else term


def only_scalars(problem: Problem, inputs: Inputs) -> Inputs:
    """`inputs`, with the elements of all arrays unknown."""
    scalars = {p.name for p in problem.parameters if not isinstance(p.source_type, ShapedType)}
    fixed = {name: contents for name, contents in inputs.contents.items() if name in scalars}
    return Inputs(inputs.sizes, fixed, False, inputs.aliases)


class SymbolicRuns(Generic[L]):
    """Both programs, run at fixed sizes and scalar arguments."""

    def __init__(
        self, problem: Problem, source: Trace[SymbolicMachine[L]], target: Trace[SymbolicMachine[L]]
    ) -> None:
        self._problem, self.source, self.target = problem, source, target
        self.unfold = Unfolding([*source.machine.definitions, *target.machine.definitions])
        machines = source.machine, target.machine
        doubts = any_of(condition for m in machines for condition in m.doubts.values())
        if source.machine.loops.hides_choices or doubts is not FALSE or hidden_state(problem):
            raise OutOfReach("the programs are too large to run with each of their choices")

    def on(self, inputs: Inputs, term: Term, keeps_unspecified: bool = False) -> Term:
        """`term`, with `inputs` put in."""
        term = self.unfold(term)
        if has_choices([term]):
            [term] = transform([term], _at_any_run)
        hidden = self.source.machine.unknowns | self.target.machine.unknowns

        def read(array: Term, index: Sequence[Term]) -> Term:
            return inputs.element(name_of(array), array.data[1], index).element

        arrays = [s for s in term.free if s.kind == "array" and s not in hidden]
        arrays = [s for s in arrays if not (keeps_unspecified and is_unspecified(s))]
        readers: dict[Term, Reader] = {array: partial(read, array) for array in arrays}
        sizes = [s for s in term.free if s.kind == "variable" and "!" not in name_of(s)]
        return Substitution({s: inputs.size(name_of(s), s.low, s.high) for s in sizes}, readers)(
            term
        )

    def element(
        self, focus: tuple[str, tuple[int, ...]]
    ) -> tuple[Output, Index, Term, Term] | None:
        index = tuple(map(integer, focus[1]))
        is_defined = self.source.results is not None
        for output in outputs_in(
            obligations(self._problem, self.source, self.target) if is_defined else ()
        ):
            if output.name == focus[0] and len(index) == output.source.rank:
                seen = output.happens & within(index, output.source.shape) & output.compared(index)
                if (seen & same_index(output.source.shape, output.target.shape)) is TRUE:
                    ours, theirs = (
                        self.unfold(side.at(index).element)
                        for side in (output.source, output.target)
                    )
                    return output, index, never_written_as_poison(ours), theirs
        return None


class _ElementReplay:
    """Runs each loop's body as the encodings give it, so it confirms what a summary suggests."""

    def __init__(self, problem: Problem, witness: Witness, solver: Solver, budget: Budget) -> None:
        self._problem, self._witness, self._solver, self._budget = problem, witness, solver, budget
        inputs = only_scalars(problem, witness.inputs)
        source = run(source_machine(problem, inputs, solver, Unwinding), problem)
        target = run(target_machine(problem, source.machine), problem)
        self._runs = SymbolicRuns(problem, source, target)
        self._on = partial(self._runs.on, witness.inputs)

    def failure(self) -> Failure | None:
        source, target = self._runs.source.machine, self._runs.target.machine
        limits = [each for each in target.violations if each.kind is ViolationKind.APPROXIMATED]
        if not all(map(self._never, (*source.violations, *limits))):
            return None
        return self._target_ub() or self._wrong_element()

    def _never(self, violation: Violation) -> bool:
        answer = self._solver.check(self._on(violation.condition), "a replay has no UB")
        return answer.status is Status.IMPOSSIBLE

    def _target_ub(self) -> Failure | None:
        for violation in self._runs.target.machine.violations:
            condition = self._on(violation.condition)
            if violation.kind is not ViolationKind.UB or not condition.free.issubset(
                violation.variables
            ):
                continue
            answer = self._solver.check(condition, "a replay has UB", model=True)
            if answer.status is Status.POSSIBLE and answer.model is not None:
                values = answer.model.variables
                at = Substitution(
                    {v: integer(values.get(name_of(v), v.low)) for v in violation.variables}
                )
                reached = violation.map(lambda term: at(self._on(term)))  # noqa: B023
                if reached.condition is TRUE:
                    return Failure("ub", violation=reached, ran=Ran.ONE_ELEMENT)
        return None

    def _value(self, is_source: bool, element: Term, change: Callable[[Term], Term]) -> Scalar:
        """What the source never wrote stays unknown, since it may become anything."""
        budget, strict_float = self._budget, self._problem.semantics.strict_float

        def resolve(visits: Visits) -> Sequence[Term]:
            if is_source:
                return [x.element for x in in_every_order(visits, strict_float, budget.spend)]
            return visits.run(poisoning_order(visits, budget.spend) if visits.any_order else None)

        def prepared(term: Term) -> Term:
            return change(self._on(term, keeps_unspecified=is_source))

        loops = (self._runs.source if is_source else self._runs.target).machine.loops
        unwound = Unwound([each.map(prepared) for each in loops.equations], resolve, budget)
        return Scalar.of(unwound.value(prepared(element), {}))

    def _wrong_element(self) -> Failure | None:
        focus = self._witness.focus
        if focus is None or (found := self._runs.element(focus)) is None:
            return None
        output, index, ours, theirs = found
        equations = [
            *self._runs.source.machine.loops.equations,
            *self._runs.target.machine.loops.equations,
        ]
        terms = [
            ours,
            theirs,
            *(self._runs.unfold(t) for e in equations for t in (e.initial, e.new)),
        ]
        kinds = {term.kind for term in subterms(terms)}
        if kinds & {"relaxed", "open"}:
            return None
        source = self._value(True, ours, lambda term: term)
        wrong = judge_element(output, index, source, self._value(False, theirs, lambda term: term))
        if wrong and "fma" in kinds and not self._problem.semantics.strict_float:
            # As in a whole replay, the fault must be more than the rounding of a fused op.
            apart = self._value(False, theirs, lambda term: transform([term], _unfused)[0])
            wrong = judge_element(output, index, source, apart) and wrong
        return failure_of([wrong], Ran.ONE_ELEMENT) if wrong else None


def replay_element(
    problem: Problem, witness: Witness, solver: Solver, budget: Budget
) -> Replayed | None:
    """The target's UB, or else its failure at the element that the witness names."""
    if any(name.startswith(f"{UNSPECIFIED} source") for name in witness.inputs.contents):
        # It follows no allocation, and so cannot tell which of the target's share those.
        witness = replace(witness, inputs=without_fresh_contents(witness.inputs))
    failure = _ElementReplay(problem, witness, solver, budget).failure()
    return Replayed(problem, replace(witness, orders=Orders()), failure) if failure else None
