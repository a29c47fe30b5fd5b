"""From a failed proof to a witness: the failed check's model says where to look."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from mlir_encodings.ir import FloatType
from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import Contents, Inputs, Position, Special
from mlir_encodings.machine.storage import Storage
from mlir_encodings.terms import TRUE, Term, all_of, conjuncts, in_order, integer, product
from mlir_encodings.terms.choices import inputs_of
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.elements import is_unspecified, poison_of, read, value_of
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.terms.ieee import largest
from mlir_encodings.terms.rewriting import Substitution, subterms
from mlir_validator.checking.bounded.at_size import (
    SizeCheck,
    tries_for,
    with_model,
)
from mlir_validator.checking.bounded.choices import row_major
from mlir_validator.checking.bounded.sizes import least_model
from mlir_validator.checking.findings import Findings
from mlir_validator.checking.nests.screening import may_be_nests
from mlir_validator.checking.obligations.arguments import (
    argument_shape,
    dynamic_sizes,
    integer_arguments,
)
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.refinement import refines
from mlir_validator.checking.prover.goals import Mismatch
from mlir_validator.checking.prover.summarising import run_source, run_target
from mlir_validator.checking.replay.expanding import expand
from mlir_validator.checking.replay.one_element import SymbolicRuns, only_scalars, replay_element
from mlir_validator.checking.replay.whole import Refuted, Replayed, Witness, replay
from mlir_validator.checking.search.far_inputs import search_extremes
from mlir_validator.checking.search.lookups import follow_indices
from mlir_validator.checking.search.on_arrays import replay_on_arrays
from mlir_validator.checking.solving.budget import Budget, TimedOut, TooMuchWork
from mlir_validator.checking.solving.sampling import Formula, completed, fitted, samples
from mlir_validator.checking.solving.shrinking import shrink
from mlir_validator.checking.solving.solver import QUICK, Model, Solver, reads_data

_FEW_ELEMENTS = 600
_DENSE_WORK = 6_000
_WHOLE_REPLAY_WORK = 60_000
_SHARE_FOR_THE_WHOLE = 0.3
"""Of the time that is left. A replay of one element tells less, and costs far less."""
_WORK_PER_ELEMENT = 6
_ELEMENT_WORK = 400_000
_MOST_ENTRIES = 24


class GuidedSearch:
    """Its `search` raises `Refuted` if it finds a counterexample."""

    def __init__(self, problem: Problem, mismatch: Mismatch, solver: Solver) -> None:
        self._problem, self._mismatch, self._solver = problem, mismatch, solver
        self._sizes = dynamic_sizes(problem)
        self._scalars = integer_arguments(problem)

    def _places(self) -> Iterator[Model]:
        models = self._models(self._mismatch.failure)
        if (first := next(models, None)) is None:
            # A guess that went wrong says nothing of where, and then any element is worth a look.
            yield from islice(self._models(TRUE), 1)
        else:
            yield from chain([first], models)

    def _models(self, failure: Term) -> Iterator[Model]:
        formula = self._mismatch.facts.example_of(failure)
        scalars = frozenset(self._scalars)
        formula &= all_of(~poison_of(read(scalar, ())) for scalar in self._scalars)

        def about_indices(part: Term) -> bool:
            return all(symbol.kind == "variable" or symbol in scalars for symbol in part.free)

        indices = all_of(filter(about_indices, conjuncts(formula)))
        numbers = [value_of(read(scalar, ())) for scalar in self._scalars if scalar in indices.free]
        followed = self._mismatch.output[1] if self._mismatch.output else ()
        small = [*self._sizes, *numbers, *(part for part in followed if part.kind == "variable")]
        filled = all_of(size > 0 for size in self._sizes)
        model = least_model(self._solver, indices & filled, small)
        yield from filter(None, [model or least_model(self._solver, indices, small)])
        if reads_data(formula):
            modest = all_of(size <= 8 for size in self._sizes)
            yield from filter(
                None, [self._solver.check(formula & modest, "aiming the search", model=True).model]
            )

    def search(self, findings: Findings) -> None:
        large = []
        for model in self._places():
            sizes = {name_of(size): model.variables.get(name_of(size), 1) for size in self._sizes}
            scalars = {name_of(scalar) for scalar in self._scalars}
            fixed = Inputs(sizes, {n: c for n, c in model.contents.items() if n in scalars})
            if _element_count(self._problem, fixed) > _FEW_ELEMENTS:
                self._sparse(fixed, model)
                large.append((fixed, model))
            elif not self._is_decided_densely(fixed, model, findings):
                # Small arguments may still have a huge result, or a long loop.
                search_extremes(self._problem, self._mismatch.facts.known, self._solver)
                self._sparse(fixed, model)
        for fixed, model in large:
            self._is_decided_densely(fixed, model, findings)

    def _is_decided_densely(self, fixed: Inputs, model: Model, findings: Findings) -> bool:
        """Whether unrolling got far enough that a sparse input would add nothing."""
        follow_indices(self._problem, self._mismatch, fixed.sizes, self._solver)
        budget = Budget(self._solver.deadline, _DENSE_WORK)
        try:
            check = SizeCheck(self._problem, fixed, self._solver, budget, findings)
            check.sample([with_model(fixed, model)])
            check.solve(QUICK)
        except OutOfReach:
            return False
        return not check.obstacle

    def _literals(self, terms: Sequence[Term], fixed: Inputs, model: Model) -> Position | None:
        """The values of `terms` in the model. A variable that it leaves open is at its least."""
        symbols = in_order({symbol for term in terms for symbol in term.free})
        values = model.variables | fixed.sizes
        at = Substitution(
            {s: integer(values.get(name_of(s), s.low)) for s in symbols if s.kind == "variable"},
            {
                s: lambda _, s=s: completed(fixed).element(name_of(s), s.data[1], ()).element
                for s in symbols
                if s in self._scalars
            },
        )
        parts = [at(term) for term in terms]
        return tuple(part.low for part in parts) if all(p.kind == "int" for p in parts) else None

    def _sparse(self, fixed: Inputs, model: Model) -> None:
        with suppress(OutOfReach):
            self._search_sparsely(fixed, model)

    def _search_sparsely(self, fixed: Inputs, model: Model) -> None:
        """Look among inputs that are uniform, but for the elements that the failed check reads."""
        problem = self._problem
        source = run_source(problem, only_scalars(problem, completed(fixed)), self._solver)
        summarised = SymbolicRuns(problem, source, run_target(problem, source))
        name, index = self._mismatch.output or ("", ())
        focus = (name, self._literals(index, fixed, model) or ()) if name else None
        if focus is None or (found := summarised.element(focus)) is None:
            self._confirm(Witness(with_model(fixed, model)))
            return
        if any(map(is_unspecified, found[2].free)):
            return
        reads = [term for term in subterms(self._mismatch.focus) if term.kind == "read"]
        aimed = [(read.args[0], self._literals(read.args[1:], fixed, model)) for read in reads]
        arrays = [
            s for s in in_order(inputs_of(found[2]) | inputs_of(found[3])) if s.kind == "array"
        ]
        for beyond in _beyond_extremes(found[2:]):
            inputs = completed(fixed)
            numbers = (symbol for symbol in arrays if isinstance(symbol.data[1], FloatType))
            inputs.contents |= {name_of(s): Contents(fitted(s.data[1], beyond)) for s in numbers}
            self._confirm(Witness(inputs, focus=focus))
        for fill in (0, 1):
            inputs = Inputs(fixed.sizes, dict(fixed.contents))
            for symbol in arrays:
                places = [at for source, at in aimed if source is symbol and at is not None]
                entries = dict.fromkeys(
                    places[:_MOST_ENTRIES] or [()] * (symbol.data[2] == 0), Special.SYMBOLIC
                )
                inputs.contents.setdefault(name_of(symbol), Contents(fill, dict(entries)))
            budget = Budget(self._solver.deadline, _ELEMENT_WORK)
            ours, theirs = (
                expand(summarised.on(inputs, term), lambda v: v.closed_form() or v.run(), budget)
                for term in found[2:]
            )
            self._search_entries(inputs, row_major([~refines(ours, theirs)])[0], focus)

    def _search_entries(self, inputs: Inputs, wrong: Term, focus: tuple[str, Position]) -> None:
        formula = Formula(wrong)
        tries = max(8, tries_for(formula) // 4)

        def candidates() -> Iterator[Inputs]:
            yield from islice(samples(formula, inputs, tries, self._solver.deadline), 2)
            if formula.size < 1000:
                answer = self._solver.check(wrong, "a sparse witness", model=True)
                yield from [with_model(inputs, answer.model)] if answer.model else []

        for candidate in candidates():
            for witness in (shrink(candidate, formula.holds_on, tries), candidate):
                self._confirm(Witness(witness, focus=focus))

    def _confirm(self, witness: Witness) -> None:
        if (replayed := confirm(self._problem, witness, self._solver, is_new=True)) is not None:
            raise Refuted(replayed)


def _beyond_extremes(terms: Sequence[Term]) -> list[float]:
    """A finite float that stands in for an infinity shows only if all inputs are beyond it."""
    literals = {(t.sort, literal_value(t)) for t in subterms(terms) if t.kind == "float"}
    ends = {
        n for format, n in literals if isinstance(format, FloatType) and abs(n) == largest(format)
    }
    return sorted({math.copysign(math.inf, n) for n in ends})


def confirm(
    problem: Problem, witness: Witness, solver: Solver, is_new: bool = False
) -> Replayed | None:
    """Replay whole if that is cheap enough, and else just the element that the witness names.

    One that `is_new` has not fixed the target's choices yet.
    """
    if witness.on_arrays:
        return replay_on_arrays(problem, witness, solver)
    if witness.focus and not is_new and problem.storage is Storage and may_be_nests(problem):
        from mlir_validator.checking.nests.replaying import replay_nests

        with suppress(OutOfReach):
            if found := replay_nests(problem, witness, solver.deadline):
                return found
    work = _WHOLE_REPLAY_WORK if is_new or witness.focus else 100 * _WHOLE_REPLAY_WORK
    if _WORK_PER_ELEMENT * _element_count(problem, witness.inputs) <= work or not witness.focus:
        deadline = solver.deadline.share(_SHARE_FOR_THE_WHOLE) if is_new else solver.deadline
        with suppress(TooMuchWork, TimedOut):
            return replay(problem, witness, Budget(deadline, work), explore=is_new)
        solver.deadline.check()
    return replay_element(problem, witness, solver, Budget(solver.deadline, _ELEMENT_WORK))


def _element_count(problem: Problem, inputs: Inputs) -> int:
    shapes = (argument_shape(inputs, p.name, p.source_type) for p in problem.parameters)
    return sum(product(shape).high for shape in shapes)
