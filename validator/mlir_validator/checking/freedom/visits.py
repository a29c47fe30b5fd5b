"""A reduction whose points are all listed, and what can be said of it in every order."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from mlir_encodings.ir import Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.registry import ANY_ORDER
from mlir_encodings.terms import FALSE, INT, TRUE, Term, any_of, elements, integer, wrap
from mlir_encodings.terms.elements import Combiner, poison_of, type_of, value_of
from mlir_encodings.terms.folds import Fold, Piece
from mlir_encodings.terms.rewriting import Substitution, substitute
from mlir_encodings.values import Scalar
from mlir_validator.checking.freedom.regrouping import FloatStep

Steps = tuple[Term, ...]


@dataclass(frozen=True)
class Visits:
    """The steps of one reduction, in row-major order, over unknown accumulators."""

    states: tuple[Term, ...]
    initial: tuple[Term, ...]
    steps: tuple[Steps, ...]
    """For each point in row-major order, the new states over the old."""
    any_order: bool
    op: Op | None
    unvisited: tuple[Steps, ...] = ()
    """A step that is never taken. It tells what kind of reduction an empty one is."""
    is_tree: bool = False

    @staticmethod
    def of(fold: Fold) -> Visits:
        """The inverse of `as_fold`."""
        taken = tuple(piece.steps for piece in fold.pieces if piece.guard is TRUE)
        skipped = tuple(piece.steps for piece in fold.pieces if piece.guard is not TRUE)
        first = fold.pieces[0]
        kind = first.free > 0, first.origin, skipped, first.is_tree
        return Visits(fold.states, fold.initial, taken, *kind)

    def as_fold(self) -> tuple[Term, ...]:
        guarded = [(TRUE, step) for step in self.steps] + [(FALSE, step) for step in self.unvisited]
        ordered, free = (not self.any_order,), int(self.any_order)
        pieces = tuple(
            Piece((), guard, step, (integer(n),), ordered, free, self.op, True, (), self.is_tree)
            for n, (guard, step) in enumerate(guarded)
        )
        return Fold(self.states, self.initial, pieces).results() if pieces else self.initial

    def without(self, last: int) -> Visits:
        return (
            replace(self, steps=self.steps[:-last], unvisited=self.steps[-last:]) if last else self
        )

    def take(self, step: Steps, held: Sequence[Term]) -> tuple[Term, ...]:
        return tuple(map(Substitution(dict(zip(self.states, held, strict=True))), step))

    def run(self, order: Iterable[int] | None = None) -> tuple[Term, ...]:
        """The result in one order, row-major by default."""
        held, known = self.initial, dict[tuple[Steps, Steps], Steps]()
        for position in range(len(self.steps)) if order is None else order:
            # On a sparse input, most steps are ones that were taken before.
            move = self.steps[position], held
            held = known.get(move) or known.setdefault(move, self.take(*move))
        return held

    @property
    def combiner(self) -> Combiner | None:
        """The one op that every step folds a term in with, if there is one."""
        tops = [step[0] for step in self.steps + self.unvisited if step != self.states]
        if len(self.states) != 1 or not tops:
            return None
        [state] = self.states
        plain = all(
            top.kind == "combine" and top.args[0] is state and state not in top.args[1].free
            for top in tops
        )
        combiner: Combiner = tops[0].data
        return combiner if plain and all(top.data == combiner for top in tops) else None

    @property
    def is_closed(self) -> bool:
        """Whether nothing is unknown but the order."""
        terms = [*self.initial, *(step for steps in self.steps for step in steps)]
        return all(term.free.issubset(self.states) for term in terms)

    @property
    def terms(self) -> list[Term]:
        """What the `combiner` folds in."""
        return [step[0].args[1] for step in self.steps if step != self.states]

    def follows_order(self, may_regroup: bool) -> bool:
        """Whether the value may depend on the order, beyond what regrouping floats allows."""
        steps = [step[0] for step in self.steps if step != self.states]
        is_sum = len(self.states) == 1 and all(FloatStep.of(s, self.states[0]) for s in steps)
        return self.closed_form() is None and not (may_regroup and is_sum)

    def closed_form(self) -> tuple[Term, ...] | None:
        """The result, poison if it is in any order, where the value does not depend on order."""
        combiner = self.combiner
        if self.is_tree:
            return None
        if combiner is None:
            return self.run() if all(map(self._only_adds, self.steps)) and self.steps else None
        rule = ANY_ORDER[combiner.name]
        if not rule.exact or (combiner.flags and rule.breaks is None):
            return None
        if not self.any_order or not combiner.flags or rule.breaks is None:
            return self.run()
        initial, terms = Scalar.of(self.initial[0]), [Scalar.of(term) for term in self.terms]
        held = self.initial[0]
        for term in self.terms:
            held = elements.pack(initial.type, value_of(combiner.apply(held, term)), FALSE)
        poisons = [part.poison for part in (initial, *terms)]
        poison = any_of([*poisons, rule.breaks(combiner.flags, initial, terms)])
        return (elements.pack(initial.type, value_of(held), poison),)

    def _only_adds(self, step: Steps) -> bool:
        """Whether the step adds something of its own to one wrapping integer, however spelled."""
        if len(step) != 1 or value_of(step[0]).sort is not INT:
            return False
        [state], [new] = self.states, step
        start = substitute(new, {state: elements.defined_element(type_of(state), 0)})
        added = wrap(value_of(state) + value_of(start), type_of(state).width)
        return value_of(new) is added and poison_of(new) is poison_of(state) | poison_of(start)
