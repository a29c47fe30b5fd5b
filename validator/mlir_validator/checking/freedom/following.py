"""The source makes its choices so as to follow the target, where it can.

Each choice of the source is replaced by something that its op may give. The target's choices stay
unknown, so whatever is then shown holds for all of them.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import FALSE, TRUE, Term, floats, in_order, ite, ties, variable
from mlir_encodings.terms.choices import has_choices, instance_of, is_sources, kind_of, site_of
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.elements import array, read, type_of
from mlir_encodings.terms.floats import format_of, literal_value
from mlir_encodings.terms.folds import Fold
from mlir_encodings.terms.rewriting import rebuild, replace_terms, substitute, subterms, transform
from mlir_validator.checking.freedom.regrouping import (
    NEUTRAL,
    leaves_of,
    regrouping_among,
    unrelaxed,
)

_EXACT = "exact"


@dataclass(frozen=True)
class Pick:
    """What was made of one choice of the source. Equal labels and indices make it the same."""

    choice: Term
    label: Hashable
    indices: tuple[Term, ...] = ()

    @staticmethod
    def following(choice: Term, how: Hashable, theirs: Sequence[Term], *more: Term) -> Pick:
        """The choice is made `how`, as the target's choices `theirs` say."""
        indices = [part for each in theirs for part in instance_of(each)]
        return Pick(choice, (how, *map(site_of, theirs)), (*indices, *more))

    @staticmethod
    def giving(choice: Term, term: Term) -> Pick:
        """The choice is made in some way that `term` decides."""
        local = in_order(s for s in term.free if s.kind != "array" and "!" in name_of(s))
        names = {
            s: variable(f"local {n}!", s.low, s.high)
            if s.kind == "variable"
            else read(array(f"local {n}!", type_of(s), 0), ())
            for n, s in enumerate(local)
        }
        return Pick(
            choice, substitute(term, names), tuple(s for s in local if s.kind == "variable")
        )


def deciding_choice(term: Term) -> Term | None:
    """The choice that `term` is the result of, if it is one."""
    return term.args[-1] if term.kind in ("relaxed", "open") else ties.choice_of(term)


def _without_choice(term: Term) -> Hashable:
    return term.kind, frozenset(term.args[:-1]) if ties.may_tie(term) else term.args[:-1]


def with_steps_spelled_out(terms: Sequence[Term]) -> list[Term]:
    """`terms`, without the reduction steps that hide a choice."""
    outer = subterms(terms, lambda term: term.kind != "result")
    shown = {t: t.data.apply(*t.args) for t in outer if t.kind == "combine" and t.args[2:]}
    return replace_terms(terms, shown) if shown else list(terms)


def without_the_sources(terms: Sequence[Term]) -> list[Term]:
    """The largest parts of `terms` that depend on no choice of the source."""
    mixed: set[Term] = set()
    for term in subterms(terms):
        if is_sources(term) or not mixed.isdisjoint(term.args):
            mixed.add(term)
    return [term for term in subterms(terms, mixed.__contains__) if term not in mixed]


class Follower:
    """Replaces the source's choices by the target's at like ops, and notes each pick."""

    def __init__(
        self, targets: Sequence[Term], enters_folds: bool = False, unusual: bool = False
    ) -> None:
        """Inside a fold, it leaves alone what depends on the accumulator.

        Of two results that follow nothing in the target, it takes the usual or the `unusual` one.
        """
        self._enters_folds, self._unusual = enters_folds, unusual
        self._nodes = [term for term in self._walk(with_steps_spelled_out(targets)) if term.args]
        self._present = set(self._nodes)
        self._alike = defaultdict[Hashable, list[Term]](list)
        for term in self._nodes:
            if deciding_choice(term) is not None:
                self._alike[_without_choice(term)].append(term)
        for choice in self._bare_choices(self._nodes):
            self._alike[kind_of(choice)].append(choice)
        self._turns = Counter[Hashable]()
        self._picks: dict[Term, Pick] = {}
        self._merged: dict[Term, Term] | None = None
        self._done: dict[Term, Term] = {}
        self._users = Counter[Term]()

    @property
    def picks(self) -> list[Pick]:
        return list(self._picks.values())

    @property
    def had_no_guide(self) -> bool:
        """Whether it took the usual one of two results, where the other might have suited."""
        return any(
            term.kind == "choice" and pick.label == (_EXACT,) for term, pick in self._picks.items()
        )

    def _walk(self, terms: Sequence[Term]) -> Iterator[Term]:
        return subterms(terms, self._enters)

    def _enters(self, term: Term) -> bool:
        return term.kind != "choice" and (self._enters_folds or term.kind != "result")

    def _bare_choices(self, nodes: Sequence[Term]) -> list[Term]:
        """Those that pick one of two results by themselves."""
        owned = {deciding_choice(term) for term in nodes}
        owned.update(part for term in nodes if term.kind == "combine" for part in term.args[2:])
        return [term for term in nodes if term.kind == "choice" and term not in owned]

    def _next(self, key: Hashable, options: Sequence[Term]) -> Term:
        """What the source computes twice follows what the target does, in turn."""
        self._turns[key] += 1
        return options[min(self._turns[key], len(options)) - 1]

    def follow(self, sources: Sequence[Term], finally_: bool = True) -> list[Term]:
        """`sources` with their choices made. Unless `finally_`, only those that follow one."""
        if not has_choices(sources):
            return list(sources)
        sources = self._rewritten(with_steps_spelled_out(sources), self._adopted)
        return self._rewritten(sources, self._usual) if finally_ else sources

    def _rewritten(self, roots: Sequence[Term], pick: Callable[[Term, Term], Term]) -> list[Term]:
        nodes = list(self._walk(roots))
        self._done, self._users = {}, Counter(part for term in nodes for part in term.args)
        bare = set(self._bare_choices(nodes))
        bound = {state for term in nodes if term.kind == "fold" for state in Fold.of(term).states}
        for old in nodes:
            new = rebuild(old, [self._done[x] for x in old.args]) if self._enters(old) else old
            choice = old if old in bare else deciding_choice(old)
            is_open = choice is not None and is_sources(choice) and new not in self._present
            is_kept = choice is (new if old in bare else deciding_choice(new))
            self._done[old] = (
                pick(old, new) if is_open and is_kept and bound.isdisjoint(new.free) else new
            )
        return [self._done[root] for root in roots]

    def _take(self, term: Term, how: Hashable, picked: Term, *inner: Term) -> Term:
        choice = term if term.kind == "choice" else term.args[-1]
        made = (each if each.kind == "choice" else deciding_choice(each) for each in inner)
        self._picks[term] = Pick.following(choice, how, [each for each in made if each is not None])
        return picked

    def _adopted(self, old: Term, term: Term) -> Term:
        if term.kind == "relaxed":
            return self._with_fastmath(term)
        key = kind_of(term) if term.kind == "choice" else _without_choice(term)
        options = self._alike[key]
        if term.kind == "open":
            options = [x for x in options if kind_of(x.args[-1]) == kind_of(term.args[-1])]
        if options:
            found = self._next(key, options)
            return self._take(term, "as the target", found, found)
        return self._regrouped_ties(old, term) if ties.may_tie(term) else term

    def _usual(self, old: Term, term: Term) -> Term:
        """A tie is left open, since which zero suits may depend on the operands."""
        if ties.may_tie(term):
            return term
        if term.kind == "choice":
            return (
                self._take(term, _EXACT, FALSE)
                if not self._unusual
                else self._take(term, "unusual", TRUE)
            )
        if term.kind == "relaxed" and "nsz" in term.data:
            plain = _without_signed_zero(term.args[0])
            return self._take(term, _EXACT if plain is term.args[0] else "nsz", plain)
        return self._take(term, _EXACT, term.args[0])

    def _variants(self, exact: Term, flags: frozenset[str]) -> list[Term]:
        """The target's terms that are `exact`, as far as `flags` let them differ."""
        relaxed = [x for x in self._alike["relaxed", (exact,)] if x.data <= flags]
        return relaxed or [exact] * (exact in self._present)

    def _rewrites(
        self, exact: Term, flags: frozenset[str]
    ) -> Iterator[tuple[Hashable, Term, Term]]:
        """Ways to compute `exact` that `flags` allow, each with the new op inside it."""
        yield _EXACT, exact, exact
        for first, second in (exact.args, exact.args[::-1]) if exact.kind == "fadd" else ():
            inner, inner_flags = unrelaxed(first)
            negated = inner.kind == "fneg"
            product = inner.args[0] if negated else first
            inner, inner_flags = unrelaxed(product)
            if inner.kind == "fmul" and "contract" in flags & inner_flags:
                for left, right in (inner.args, inner.args[::-1]):
                    fused = floats.fma(floats.fneg(left) if negated else left, right, second)
                    yield ("fused", site_of(product.args[-1])), fused, fused
        if exact.kind == "fdiv" and "arcp" in flags:
            reciprocal = floats.fdiv(floats.floating(format_of(exact), 1), exact.args[1])
            for factor in (*self._variants(reciprocal, flags), reciprocal):
                yield "reciprocal", floats.fmul(exact.args[0], factor), factor
        if exact.kind == "fma" and flags & {"contract", "reassoc"}:
            for product in self._variants(floats.fmul(*exact.args[:2]), flags):
                yield "apart", floats.fadd(product, exact.args[2]), product

    def _with_fastmath(self, term: Term) -> Term:
        exact, flags = unrelaxed(term)
        for how, rewritten, inner in self._rewrites(exact, flags):
            if options := self._variants(rewritten, flags):
                found = self._next(rewritten, options)
                return self._take(term, how, found, found, *[inner] * (inner is not rewritten))
        if "reassoc" not in flags or exact.kind not in NEUTRAL:
            return term
        terms = list(leaves_of(term, exact.kind, lambda part: "reassoc" in unrelaxed(part)[1]))
        candidates = [node for node in self._nodes if node.sort == exact.sort]
        grouped = regrouping_among(candidates, exact.kind, terms, flags)
        if grouped is None or not _same_zeros(grouped, terms, flags):
            return term
        self._picks[term] = Pick.giving(term.args[-1], grouped)
        return grouped

    def _regrouped_ties(self, old: Term, term: Term) -> Term:
        """The target's extreme of the same numbers. The ties inside must have no other use."""

        def is_inner(part: Term) -> bool:
            is_own = part.kind == old.kind and is_sources(part.args[-1])
            return is_own and (part is old or self._users[part] == 1)

        if self._merged is None:
            tied = (node for node in self._nodes if ties.choice_of(node) is not None)
            self._merged = {ties.unsigned(node): node for node in tied}
        if (found := self._merged.get(ties.unsigned(term))) is None:
            return term
        parts = [part for part in subterms([old], is_inner) if part.kind != "choice"]
        if any(self._done[part].kind == old.kind for part in parts if not is_inner(part)):
            return term
        for part in filter(is_inner, parts):
            self._picks.pop(rebuild(part, [self._done[x] for x in part.args]), None)
            self._picks[part] = Pick.giving(part.args[-1], found)
        return found


def usual(terms: Sequence[Term]) -> list[Term]:
    """`terms`, with every result of many outcomes the usual one, on either side."""
    if not has_choices(terms):
        return list(terms)
    return transform(terms, lambda term: term.args[0] if term.kind in ("relaxed", "open") else term)


def _without_signed_zero(exact: Term) -> Term:
    """`exact`, simplified as if the sign of a zero result did not matter."""
    for literal, other in (exact.args, exact.args[::-1]) if exact.kind in NEUTRAL else ():
        if literal.kind == "float" and literal_value(literal) == 0:
            if exact.kind == "fadd":
                return other
            finite = ~floats.is_nan(other) & ~floats.is_infinite(other)
            return ite(finite, literal, floats.floating(format_of(exact), math.nan))
    return exact


def _same_zeros(found: Term, terms: Sequence[Term], flags: frozenset[str]) -> bool:
    """`reassoc` alone may not add or drop a zero."""
    leaves = leaves_of(found, unrelaxed(found)[0].kind, lambda part: part not in terms)
    return "nsz" in flags or Counter(leaves) == Counter(terms)


def choices_in(terms: Iterable[Term]) -> list[Term]:
    """Those outside of folds."""
    return [t for t in subterms(terms, lambda term: term.kind != "result") if t.kind == "choice"]
