"""When two computed elements refine: if they are one function of operands that refine.

Making an operand less poisonous never makes a result worse, so the function may be compared on
operands that are the same.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import product

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import CertainUB
from mlir_encodings.terms import TRUE, Term, elements, in_order
from mlir_encodings.terms.choices import choice, kind_of, site_name
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.rewriting import Substitution, replace_terms, subterms
from mlir_encodings.values.windows import Index
from mlir_validator.checking.nests.affine import is_affine
from mlir_validator.checking.nests.dataflow import Dataflow, Value
from mlir_validator.checking.nests.steps import choices_of, operands_of
from mlir_validator.checking.obligations.refinement import keeps_its_nan, refines, tells_nans_apart
from mlir_validator.checking.solving.solver import Solver

Pairs = list[tuple[Term, Term]]


@dataclass(frozen=True)
class Premises:
    """What is left to show. Each pair has the source's term first."""

    operands: Pairs
    choices: Pairs
    """The source has to make each of these as the target does."""


def is_affine_read(term: Term) -> bool:
    """Whether it reads an array, or memory, at an affine index."""
    return term.kind == "read" and all(map(is_affine, term.args[1:]))


def _operand(number: int, like: Term) -> Term:
    """An unknown element, which is the same for both programs."""
    return elements.read(elements.array(f"operand!{number}", elements.type_of(like), 0), ())


@dataclass(frozen=True)
class _Leaves:
    reads: dict[Hashable, list[Term]]
    """By their cell. Those of one cell are made at one time, and so are equal."""
    choices: list[Term]


def _leaves(flow: Dataflow, term: Term, same: Substitution) -> _Leaves | None:
    found, times = _Leaves({}, []), dict[Hashable, Index]()
    for leaf in in_order(subterms([term], lambda t: t.kind != "choice" and not is_affine_read(t))):
        read = flow.machine.read_of(leaf)
        if leaf.kind == "choice":
            found.choices.append(leaf)
        elif read or (is_affine_read(leaf) and leaf.args[1:]):
            name = flow.machine.name_for(read.buffer) if read else name_of(leaf.args[0])
            cell = name, leaf.sort, *map(same, read.cell if read else leaf.args[1:])
            time = read.time if read else ()
            if not is_affine_read(leaf) or times.setdefault(cell, time) != time:
                return None
            found.reads.setdefault(cell, []).append(leaf)
    return found


class Computations:
    def __init__(self, source: Dataflow, target: Dataflow, solver: Solver) -> None:
        self._flows, self._solver = (source, target), solver
        self._operand_orders: dict[tuple[object, object], list[bool]] = {}

    def premises(self, source: Value, target: Value, same: Substitution) -> Premises | None:
        """`same` rewrites indices by what is known of the two instances."""
        return (
            self.by_cells(source, target, same, ask=False)
            or self._by_ops(source, target, same)
            or self.by_cells(source, target, same, ask=True)
        )

    def by_cells(
        self, source: Value, target: Value, same: Substitution, ask: bool
    ) -> Premises | None:
        """Two whole expressions, whose reads are paired by their cells. It may `ask` the solver."""
        terms = self._flows[0].plain(source.element), self._flows[1].plain(target.element)
        ours, theirs = (_leaves(*side, same) for side in zip(self._flows, terms, strict=True))
        if ours is None or theirs is None or not (ask or ours.reads.keys() == theirs.reads.keys()):
            return None
        if (picks := _followed(ours.choices, theirs.choices)) is None:
            return None
        names, pairs = _neutral(picks), Pairs()
        for number, cell in enumerate(ours.reads | theirs.reads):
            both = ours.reads.get(cell, []), theirs.reads.get(cell, [])
            names |= {read: _operand(number, read) for read in (*both[0], *both[1])}
            pairs += product(*both)
        first, second = map(same, replace_terms(terms, names))
        if first is second or (
            ask and self._refines(first, second, same(source.guard & target.guard))
        ):
            return Premises(pairs, picks)
        return None

    def _refines(self, source: Term, target: Term, known: Term = TRUE) -> bool:
        if source.sort is not target.sort:
            return False
        claim = refines(source, target)
        if tells_nans_apart(self._flows[1].machine):
            claim &= keeps_its_nan(source, target)
        return self._solver.holds(known.implies(claim), "a statement refines")

    def _by_ops(self, source: Value, target: Value, same: Substitution) -> Premises | None:
        """The last op of each, with its operands in their order or, if it allows, in reverse."""
        ours, theirs = source.element, target.element
        if ours.kind != "step" or theirs.kind != "step":
            return None
        if (picks := _followed(choices_of(ours), choices_of(theirs))) is None:
            return None
        if (ours.data, theirs.data) not in self._operand_orders:
            self._operand_orders[ours.data, theirs.data] = [
                swaps for swaps in (False, True) if self._is_same_op(ours, theirs, picks, swaps)
            ]
        options = [
            list(zip(operands_of(ours), operands_of(theirs)[:: -1 if swaps else 1], strict=True))
            for swaps in self._operand_orders[ours.data, theirs.data]
        ]

        def likeness(pairs: Pairs) -> int:
            return sum(
                2 * bool(self.by_cells(source.part(a), target.part(b), same, ask=False))
                + (a.kind == b.kind == "pack")
                for a, b in pairs
            )

        return Premises(max(options, key=likeness), picks) if options else None

    def _is_same_op(self, ours: Term, theirs: Term, picks: Pairs, swaps: bool) -> bool:
        operands = [_operand(number, part) for number, part in enumerate(operands_of(ours))]
        other = operands[::-1] if swaps else operands
        if [x.sort for x in other] != [x.sort for x in operands_of(theirs)]:
            return False
        if swaps and len(operands) != 2:
            return False
        names = _neutral(picks)
        try:
            first = ours.data.apply(operands, [names[each] for each in choices_of(ours)])
            second = theirs.data.apply(other, [names.get(x, x) for x in choices_of(theirs)])
        except CertainUB:
            return False
        return first is second or (
            first.kind == second.kind
            and first.args[:1] == second.args[:1]
            and self._refines(first, second)
        )


def _followed(ours: Sequence[Term], theirs: Sequence[Term]) -> Pairs | None:
    """For each choice of the source, the next one of its kind in the target."""
    left, pairs = list(theirs), []
    for each in ours:
        if (like := next((x for x in left if kind_of(x) == kind_of(each)), None)) is None:
            return None
        left.remove(like)
        pairs.append((each, like))
    return pairs


def _neutral(picks: Pairs) -> dict[Term, Term]:
    """One name for both choices of each pair, which says nothing of their instances."""
    return {
        each: choice(site_name(False, -1 - number, kind_of(each)), ())
        for number, pair in enumerate(picks)
        for each in pair
    }
