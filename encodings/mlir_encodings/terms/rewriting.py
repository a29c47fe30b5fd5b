"""Walking and rewriting term graphs, each shared node once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from mlir_encodings.terms.core import KINDS, Term, fresh_variable, name_of
from mlir_encodings.terms.elements import state, type_of
from mlir_encodings.terms.folds import Fold

Reader = Callable[[Sequence[Term]], Term]
"""Gives the element of an array at an index."""


def subterms(roots: Iterable[Term], enter: Callable[[Term], bool] | None = None) -> Iterator[Term]:
    """Every node under `roots`, arguments first. It stays out of nodes that `enter` refuses."""
    seen: set[Term] = set()
    pending = [(root, False) for root in reversed(list(roots))]
    while pending:
        term, finished = pending.pop()
        if finished:
            yield term
        elif term not in seen:
            seen.add(term)
            pending.append((term, True))
            if term.args and (enter is None or enter(term)):
                pending.extend([(argument, False) for argument in reversed(term.args)])


def rebuild(term: Term, args: Sequence[Term]) -> Term:
    return term if tuple(args) == term.args else KINDS[term.kind].rebuild(term, args)


class Substitution:
    """Replaces variables and states by terms, and reads of arrays by what a `Reader` gives."""

    def __init__(
        self, values: Mapping[Term, Term], arrays: Mapping[Term, Reader] | None = None
    ) -> None:
        self._arrays = arrays or {}
        self._symbols = frozenset((*values, *self._arrays))
        self._values = values
        self._done = dict(values)

    def __call__(self, term: Term) -> Term:
        if self._symbols.isdisjoint(term.free):
            return term
        done = self._done.get(term)
        if done is None:
            done = self._done[term] = self._rewrite(term)
        return done

    def _rewrite(self, term: Term) -> Term:
        if term.kind == "read" and term.args[0] in self._arrays:
            return self._arrays[term.args[0]]([self(part) for part in term.args[1:]])
        if term.kind == "ite":
            condition = self(term.args[0])
            if condition.kind == "bool":
                return self(term.args[1 if condition.data else 2])
        if term.kind == "fold" and self._would_capture(Fold.of(term)):
            term = renamed(Fold.of(term)).node()
        return rebuild(term, [self(argument) for argument in term.args])

    def _would_capture(self, fold: Fold) -> bool:
        bound = {*fold.states, *(name for piece in fold.pieces for name in piece.variables)}
        # Readers need no check: folds are opened and closed with fresh names, see `renamed`.
        return not bound.isdisjoint(self._symbols) or any(
            not bound.isdisjoint(value.free) for value in self._values.values()
        )


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    return Substitution(values)(term)


def fresh_copy(symbol: Term) -> Term:
    hint = name_of(symbol).partition("!")[0]
    if symbol.kind == "state":
        return state(type_of(symbol), hint)
    return fresh_variable(hint, symbol.low, symbol.high)


def renamed(fold: Fold, states: Sequence[Term] | None = None) -> Fold:
    """`fold` with bound names that occur nowhere else, and with `states` if they are given."""
    new_states = tuple(states or map(fresh_copy, fold.states))
    pieces = []
    for piece in fold.pieces:
        variables = tuple(map(fresh_copy, piece.variables))
        pairs = zip(fold.states + piece.variables, new_states + variables, strict=True)
        pieces.append(replace(piece.map(Substitution(dict(pairs))), variables=variables))
    return Fold(new_states, fold.initial, tuple(pieces))


def transform(
    roots: Sequence[Term],
    change: Callable[[Term], Term],
    enter: Callable[[Term], bool] | None = None,
) -> list[Term]:
    """Rebuild `roots` from the leaves up, passing each rebuilt node through `change`."""
    done: dict[Term, Term] = {}
    for term in subterms(roots, enter):
        entered = enter is None or enter(term)
        done[term] = change(rebuild(term, [done[arg] for arg in term.args]) if entered else term)
    return [done[root] for root in roots]


def replace_terms(roots: Sequence[Term], replacements: Mapping[Term, Term]) -> list[Term]:
    """Replace whole subterms, outermost first. They must not mention a fold's bound names."""
    done: dict[Term, Term] = {}
    for term in subterms(roots, lambda term: term not in replacements):
        known = replacements.get(term)
        done[term] = rebuild(term, [done[arg] for arg in term.args]) if known is None else known
    return [done[root] for root in roots]


def outer_folds(terms: Sequence[Term]) -> list[Term]:
    """The fold results in `terms` that are not inside another fold."""
    return [t for t in subterms(terms, lambda term: term.kind != "result") if t.kind == "result"]
