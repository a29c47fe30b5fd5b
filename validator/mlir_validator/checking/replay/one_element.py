"""Replaying only what one element depends on, for programs too large to run whole.

Loops are summarised as in a proof, and the summary of that one element is then run point by point.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from mlir_encodings.ir import ShapedType
from mlir_encodings.machine import OutOfReach, Violation, ViolationKind
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.terms import FALSE, TRUE, Term, any_of, floats, integer, ite
from mlir_encodings.terms.choices import choice, has_choices, is_sources, site_of
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.evaluation import Evaluator
from mlir_encodings.terms.folds import Fold, Piece
from mlir_encodings.terms.rewriting import (
    Reader,
    Substitution,
    renamed,
    replace_terms,
    subterms,
    transform,
)
from mlir_encodings.values import Scalar
from mlir_encodings.values.windows import Index, same_index, within
from mlir_validator.checking.freedom.visits import Steps, Visits
from mlir_validator.checking.obligations.listing import Output, obligations, outputs_in
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.refinement import never_written_as_poison
from mlir_validator.checking.prover.bounds import Lattice, atoms, ends
from mlir_validator.checking.prover.definitions import Unfolding
from mlir_validator.checking.prover.lemmas import outer_folds
from mlir_validator.checking.prover.prove import run_source, run_target
from mlir_validator.checking.replay.callers import hidden_state
from mlir_validator.checking.replay.judging import Failure, WrongElement, failure_of, judge_element
from mlir_validator.checking.replay.machines import Orders, SourceMachine, TargetMachine
from mlir_validator.checking.replay.whole import Replayed, Witness
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.solving.solver import Solver, Status

Resolve = Callable[[Visits], Sequence[Term]]


def _points(piece: Piece, budget: Budget) -> Iterator[tuple[int, ...]]:
    """A superset of the points of a piece that has no unknown but its variables."""
    known, levels = atoms(piece.guard), []
    for depth, name in enumerate(piece.variables):
        visible = [atom for atom in known if atom.free.issubset(piece.variables[: depth + 1])]
        first, last = ends(name, visible)
        levels.append((len(first), Evaluator([*first, *last, Lattice.of(name, visible).step])))

    def extend(point: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        if len(point) == len(levels):
            yield point
            return
        firsts, limits = levels[len(point)]
        *values, step = limits(dict(zip(piece.variables, point, strict=False)).__getitem__)
        span = range(max(values[:firsts]), min(values[firsts:]) + 1, max(step, 1))
        budget.spend(max(0, span.stop - span.start) // span.step)
        for value in span:
            yield from extend((*point, value))

    return extend(())


def _visits_of(
    piece: Piece, states: Steps, budget: Budget
) -> Iterator[tuple[list[int], Piece, Steps]]:
    """The time and the step of each point. Points that read the same values share one step."""
    names = frozenset(piece.variables)
    guarded = replace(
        piece, steps=tuple(ite(piece.guard, n, s) for n, s in zip(piece.steps, states, strict=True))
    )

    def is_index(term: Term) -> bool:
        only_moves = bool(term.free) and term.free <= names
        return only_moves and term.kind != "fold" and not outer_folds([term])

    nodes = subterms(guarded.steps, lambda term: not is_index(term))
    moving = [term for term in nodes if is_index(term)]
    evaluate, made = Evaluator([*moving, *piece.time]), dict[object, Steps]()
    for point in _points(piece, budget):
        values = evaluate(dict(zip(piece.variables, point, strict=True)).__getitem__)
        key = repr(values[: len(moving)])
        if key not in made:
            budget.spend(4)
            at = Substitution(dict(zip(piece.variables, map(integer, point), strict=True)))
            made[key] = tuple(map(at, guarded.steps))
        if made[key] != states:
            yield values[len(moving) :], piece, made[key]


def _turn(visit: tuple[list[int], Piece, Steps]) -> object:
    """The run of a reduction op that a visit belongs to. None for a step of a plain loop."""
    time, piece, _ = visit
    return (time[: len(time) - piece.free], id(piece)) if piece.declared else None


def expand(term: Term, resolve: Resolve, budget: Budget) -> Term:
    """`term` without folds. Its sizes and indices must be literals."""
    replacements: dict[Term, Term] = {}
    for result in outer_folds([term]):
        if result in replacements:
            continue
        fold = renamed(Fold.of(result))
        held = tuple(expand(start, resolve, budget) for start in fold.initial)
        visits = [
            visit for piece in fold.pieces for visit in _visits_of(piece, fold.states, budget)
        ]
        visits.sort(key=lambda visit: visit[0])
        flat = {
            steps: tuple(expand(step, resolve, budget) for step in steps)
            for steps in dict.fromkeys(steps for _, _, steps in visits)
        }
        for key, group in groupby(visits, key=_turn):
            members = list(group)
            piece, steps = members[0][1], tuple(flat[steps] for _, _, steps in members)
            listed = Visits(fold.states, held, steps, piece.free > 0, piece.origin)
            held = tuple(listed.run() if key is None else resolve(listed))
        replacements.update(zip(Fold.of(result).results(), held, strict=True))
    return replace_terms([term], replacements)[0]


def _at_any_run(term: Term) -> Term:
    """The target does what is usual. A choice of the source that still matters ends a replay."""
    if term.kind != "choice":
        return term
    return choice(name_of(site_of(term)), ()) if is_sources(term) else FALSE


def _unfused(term: Term) -> Term:
    return floats.fadd(floats.fmul(*term.args[:2]), term.args[2]) if term.kind == "fma" else term


class Summarised:
    """Both programs at fixed sizes and scalar arguments, with their loops summarised."""

    def __init__(self, problem: Problem, inputs: Inputs, solver: Solver) -> None:
        scalars = {p.name for p in problem.parameters if not isinstance(p.source_type, ShapedType)}
        fixed = {name: contents for name, contents in inputs.contents.items() if name in scalars}
        self._problem, self._solver = problem, solver
        self.source = run_source(
            problem, Inputs(inputs.sizes, fixed, False, inputs.aliases), solver
        )
        self.target = run_target(problem, self.source)
        self._unfold = Unfolding(
            [*self.source.machine.definitions, *self.target.machine.definitions]
        )
        machines = self.source.machine, self.target.machine
        doubts = any_of(condition for m in machines for condition in m.doubts.values())
        if self.source.machine.hides_choices or doubts is not FALSE or hidden_state(problem):
            raise OutOfReach("the programs are too large to run with each of their choices")

    def on(self, inputs: Inputs, term: Term) -> Term:
        term = self._unfold(term)
        if has_choices([term]):
            [term] = transform([term], _at_any_run)
        hidden = self.source.machine.unknowns | self.target.machine.unknowns

        def read(array: Term, index: Sequence[Term]) -> Term:
            return inputs.element(name_of(array), array.data[1], index).element

        arrays = [s for s in term.free if s.kind == "array" and s not in hidden]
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
                        self._unfold(side.at(index).element)
                        for side in (output.source, output.target)
                    )
                    return output, index, never_written_as_poison(ours), theirs
        return None

    def _never(self, inputs: Inputs, violation: Violation) -> bool:
        answer = self._solver.check(self.on(inputs, violation.condition), "a replay has no UB")
        return answer.status is Status.IMPOSSIBLE

    def _target_ub(self, inputs: Inputs) -> Failure | None:
        for violation in self.target.machine.violations:
            condition = self.on(inputs, violation.condition)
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
                reached = violation.map(lambda term: at(self.on(inputs, term)))  # noqa: B023
                if reached.condition is TRUE:
                    return Failure("ub", violation=reached, one_element=True)
        return None

    def replay(self, witness: Witness, budget: Budget) -> Replayed | None:
        inputs, problem = witness.inputs, self._problem
        limits = [h for h in self.target.machine.violations if h.kind is ViolationKind.APPROXIMATED]
        if not all(self._never(inputs, h) for h in (*self.source.machine.violations, *limits)):
            return None
        if (failure := self._target_ub(inputs)) is not None:
            return Replayed(problem, witness, failure)
        if witness.focus is None or (found := self.element(witness.focus)) is None:
            return None
        output, index, ours, theirs = found
        if any(term.kind in ("relaxed", "open") for term in subterms([ours, theirs])):
            return None
        source = SourceMachine(inputs, problem.semantics, True, problem.source.module, budget)
        target = TargetMachine(inputs, problem.semantics, False, problem.target.module, budget)

        def worst(visits: Visits) -> Sequence[Term]:
            return visits.run(target.poisoning_order(visits) if visits.any_order else None)

        def every(visits: Visits) -> Sequence[Term]:
            return [scalar.element for scalar in source.resolve(visits)]

        ours = expand(self.on(inputs, ours), every, budget)

        def judged(element: Term) -> WrongElement | None:
            element = expand(self.on(inputs, element), worst, budget)
            return judge_element(output, index, Scalar.of(ours), Scalar.of(element))

        # As in a whole replay, the fault must be more than the rounding of a fused multiply-add.
        [apart] = [theirs] if problem.semantics.strict_float else transform([theirs], _unfused)
        if (wrong := judged(theirs)) is None or (apart is not theirs and judged(apart) is None):
            return None
        return Replayed(
            problem, Witness(inputs, Orders(), witness.focus), failure_of([wrong], True)
        )
