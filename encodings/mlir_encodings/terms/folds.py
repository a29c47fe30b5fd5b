"""Folds: what a loop or a reduction does to one element.

A fold starts its states at `initial`, and then visits the points of its pieces. Pieces follow
one another unless their `time` interleaves them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from mlir_encodings.ir import Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms.core import COMPOUND, KINDS, Kind, Term, make


@dataclass(frozen=True, slots=True)
class Piece:
    """At each value of `variables` that lies in their intervals and meets `guard`, take `steps`."""

    variables: tuple[Term, ...]
    guard: Term
    steps: tuple[Term, ...]
    """The new states, over the old ones."""
    time: tuple[Term, ...]
    """Points are visited in the lexicographic order of their times..."""
    ordered: tuple[bool, ...]
    """...except that a first difference in a part that is not ordered fixes nothing."""
    free: int = 0
    """How many trailing parts of `time` belong to one op that may visit in any order."""
    origin: Op | None = None
    """The reduction or the innermost loop that the points come from."""
    declared: bool = False
    """Whether that op is a reduction, whose float terms may be regrouped."""
    choices: tuple[Term, ...] = ()
    """What decides the order and the grouping, where those may matter. The op's own is first."""
    is_tree: bool = False
    """Whether the op may combine its terms with one another, before the accumulator."""
    merged: int | None = None
    """For the points of a partial result, how many leading parts of `time` say which one."""
    concurrent: frozenset[int] = frozenset()
    """The parts of `time` that tell the threads of a parallel loop apart."""

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.guard, *self.steps, *self.time, *self.choices)

    def with_terms(self, terms: Sequence[Term]) -> Piece:
        split, end = 1 + len(self.steps), len(terms) - len(self.choices)
        steps, time, choices = tuple(terms[1:split]), tuple(terms[split:end]), tuple(terms[end:])
        return replace(self, guard=terms[0], steps=steps, time=time, choices=choices)

    def map(self, change: Callable[[Term], Term]) -> Piece:
        return self.with_terms([change(term) for term in self.terms])

    def after(
        self, time: Sequence[Term], ordered: Sequence[bool], is_parallel: bool = False
    ) -> Piece:
        """The piece with a more significant time put in front of its own."""
        concurrent = {*range(len(time) * is_parallel), *(at + len(time) for at in self.concurrent)}
        return replace(
            self,
            time=(*time, *self.time),
            ordered=(*ordered, *self.ordered),
            concurrent=frozenset(concurrent),
        )


@dataclass(frozen=True, slots=True)
class Fold:
    states: tuple[Term, ...]
    initial: tuple[Term, ...]
    pieces: tuple[Piece, ...]

    @staticmethod
    def of(term: Term) -> Fold:
        """The fold behind a `fold` node, or behind one of its results."""
        fold: Fold = (term.args[0] if term.kind == "result" else term).data
        return fold

    def node(self) -> Term:
        terms = [term for piece in self.pieces for term in piece.terms]
        bound = [variable for piece in self.pieces for variable in piece.variables]
        binds = frozenset((*self.states, *bound))
        return make("fold", COMPOUND, (*self.initial, *terms), self, binds=binds)

    def results(self) -> tuple[Term, ...]:
        node = self.node()
        return tuple(result(node, position) for position in range(len(self.states)))

    def with_terms(self, terms: Sequence[Term]) -> Fold:
        """The fold again, over new terms in the order of its node's arguments."""
        start, pieces = len(self.initial), []
        for piece in self.pieces:
            end = start + len(piece.terms)
            pieces.append(piece.with_terms(terms[start:end]))
            start = end
        return Fold(self.states, tuple(terms[: len(self.initial)]), tuple(pieces))


def result(fold: Term, position: int) -> Term:
    """The final value of one state."""
    return make("result", Fold.of(fold).states[position].sort, (fold,), position)


def independent_groups(states: Sequence[Term], steps: Iterable[Sequence[Term]]) -> list[list[int]]:
    """The positions of `states`, in groups whose steps never read another group's state."""
    groups = [[position] for position in range(len(states))]
    for step in steps if len(states) > 1 else ():
        for position, term in enumerate(step):
            linked = [
                group
                for group in groups
                if position in group or any(states[other] in term.free for other in group)
            ]
            groups = [group for group in groups if group not in linked]
            groups.append(sorted(member for group in linked for member in group))
    return sorted(groups)


def _no_value(term: Term, values: Sequence[object]) -> object:
    raise TypeError("a fold must be expanded before it is evaluated")


KINDS["fold"] = Kind(lambda term, args: Fold.of(term).with_terms(args).node(), _no_value)
KINDS["result"] = Kind(lambda term, args: result(args[0], term.data), _no_value)
