"""Simplifying a term with what is known about the indices in it."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import replace

from mlir_encodings.terms import FALSE, Term, all_of, fits, in_order, integer, ite, multiple_of
from mlir_encodings.terms.folds import Fold
from mlir_encodings.terms.integers import linear_parts
from mlir_encodings.terms.rewriting import Substitution, rebuild, renamed, substitute, subterms
from mlir_validator.checking.solving.solver import reads_data
from mlir_validator.checking.symbolic.facts import Facts

_SHORT_AXIS = 32
_MOST_CASES = 300
"""Choices nested in shared terms multiply. Past this many, a branch ignores its own test."""

ReadRule = Callable[[Term, Facts], Term]


def with_known_indices(terms: Sequence[Term], facts: Facts) -> tuple[Term, ...]:
    """`terms`, with each index of a short axis that `facts` leave one value replaced by that."""
    known: dict[Term, Term] = {}
    for index in in_order({symbol for term in terms for symbol in term.free}):
        if index.kind == "variable" and index.high - index.low < _SHORT_AXIS:
            about = all_of(fact for fact in facts.known if fact.free == {index})
            values = map(integer, range(index.low, index.high + 1))
            left = [x for x in values if substitute(about, {index: x}) is not FALSE]
            known |= {index: left[0]} if len(left) == 1 else {}
    return tuple(map(Substitution(known), terms)) if known else tuple(terms)


class Pruner:
    """Drops branches that cannot be taken, and wraps that cannot wrap.

    Reads of the `watched` arrays go through `rule`, with what is known where they stand.
    """

    def __init__(
        self, facts: Facts, watched: frozenset[Term] = frozenset(), rule: ReadRule | None = None
    ) -> None:
        self._facts, self._watched, self._rule = facts, watched, rule
        self._done: dict[Term, Term] = {}
        self._inner: dict[Term, Pruner] = {}
        self._cases = itertools.count()

    def __call__(self, term: Term) -> Term:
        if not term.args or term.kind == "choice":
            return term
        done = self._done.get(term)
        if done is None:
            done = self._done[term] = self._prune(term)
        return done

    def under(self, condition: Term) -> "Pruner":
        if condition not in self._inner:
            self._facts.solver.deadline.check()
            self._inner[condition] = Pruner(self._facts.given(condition), self._watched, self._rule)
            self._inner[condition]._cases = self._cases
        return self._inner[condition]

    def _prune(self, term: Term) -> Term:
        if term.kind == "ite" and not reads_data(term.args[0]):
            return self._choice(*term.args)
        if term.kind == "ite" and self._reads_watched_by_data(term.args[1]):
            condition = self(term.args[0])
            return ite(condition, self.under(condition)(term.args[1]), self(term.args[2]))
        if term.kind == "fold":
            return self._fold(Fold.of(term))
        pruned = rebuild(term, [self(argument) for argument in term.args])
        if pruned.kind == "read" and pruned.args[0] in self._watched and self._rule:
            return self._rule(pruned, self._facts)
        if pruned.kind == "wrap" and not reads_data(pruned):
            safe = self._facts.holds(fits(pruned.args[0], *pruned.data), "an index does not wrap")
            return pruned.args[0] if safe else pruned
        if pruned.kind in ("div", "mod") and (quotient := self._quotient(*pruned.args)) is not None:
            dividend, by = pruned.args
            return integer(quotient) if pruned.kind == "div" else dividend - by * quotient
        return self._divided_exactly(pruned) if pruned.kind == "sum" else pruned

    def _quotient(self, dividend: Term, divisor: Term) -> int | None:
        """The floor of their quotient, if the known bounds on that very dividend leave just one.

        So it is for a reshape that is read through a pad, or through a slice of a concatenation.
        """
        by, low, high = divisor.low, dividend.low, dividend.high
        if divisor.kind != "int" or by <= 0:
            return None
        for fact in self._facts.known:
            if fact.kind == "le" and fact.free == dividend.free:
                if (gap := (dividend - fact.args[0]).constant) is not None:
                    high = min(high, gap)
                elif (gap := (dividend + fact.args[0]).constant) is not None:
                    low = max(low, gap)
        return low // by if low // by == high // by else None

    def _divided_exactly(self, term: Term) -> Term:
        """`term`, with `(x + c) floordiv n * n` as `x + c floordiv n * n` if `n` divides `x`."""
        for atom, weight in linear_parts(term)[1].items():
            if atom.kind == "div" and (by := atom.args[1].constant) and weight % by == 0:
                offset = linear_parts(atom.args[0])[0]
                whole = atom.args[0] - offset
                if multiple_of(whole, atom.args[1]) in self._facts.known:
                    term += (whole + offset // by * by) * (weight // by) - atom * weight
        return term

    def _reads_watched_by_data(self, term: Term) -> bool:
        """Only a test on data can say where such a read goes."""
        return not self._watched.isdisjoint(term.free) and any(
            read.kind == "read"
            and read.args[0] in self._watched
            and any(map(reads_data, read.args[1:]))
            for read in subterms([term])
        )

    def _choice(self, condition: Term, then: Term, otherwise: Term) -> Term:
        condition = self(condition)
        if self._facts.holds(condition, "a branch is always taken"):
            return self(then)
        if self._facts.holds(~condition, "a branch is never taken"):
            return self(otherwise)
        if next(self._cases) > _MOST_CASES:
            return ite(condition, self(then), self(otherwise))
        then, otherwise = self.under(condition)(then), self.under(~condition)(otherwise)
        if otherwise.kind == "ite" and otherwise.args[1] is then:
            either = condition | otherwise.args[0]
            if self._facts.holds(either, "two branches cover all"):
                return then
        return ite(condition, then, otherwise)

    def _fold(self, fold: Fold) -> Term:
        initial = tuple(map(self, fold.initial))
        inside = [term for piece in fold.pieces for term in piece.terms]
        if all(self._watched.isdisjoint(term.free) for term in inside):
            return replace(fold, initial=initial).node()
        opened = renamed(fold)
        pieces = []
        for piece in opened.pieces:
            guard = self(piece.guard)
            pieces.append(replace(piece.map(self.under(guard)), guard=guard))
        return renamed(Fold(opened.states, initial, tuple(pieces))).node()
