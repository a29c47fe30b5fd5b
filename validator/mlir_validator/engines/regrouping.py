"""What a float op's fastmath flags, or a reduction's licence, let the source become.

The source picks among its allowed results, and picks the target's if that is one of them.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, islice

from mlir_encodings.terms import Term, elements, floats, ite
from mlir_encodings.terms.elements import relaxed, value_of
from mlir_encodings.terms.floats import format_of, literal_value
from mlir_encodings.terms.rewriting import replace_terms, substitute, subterms, transform

NEUTRAL = {"fadd": 0.0, "fmul": 1.0}
_NO_FLAGS: frozenset[str] = frozenset()

Inside = Callable[[str, Term], Sequence[Term] | None]
"""The terms of a sum or product that is not spelled as one, given its kind."""


def unrelaxed(term: Term) -> tuple[Term, frozenset[str]]:
    return (term.args[0], term.data) if term.kind == "relaxed" else (term, _NO_FLAGS)


def is_neutral(kind: str, term: Term) -> bool:
    return term.kind == "float" and literal_value(term) == NEUTRAL[kind]


@dataclass(frozen=True)
class FloatStep:
    """A step that adds `term` to the accumulator, or multiplies by it."""

    kind: str
    term: Term
    flags: frozenset[str]

    @staticmethod
    def of(step: Term, state: Term) -> "FloatStep | None":
        exact, flags = unrelaxed(value_of(step))
        others = [part for part in exact.args if part is not value_of(state)]
        if exact.kind in NEUTRAL and len(others) == 1 and state not in others[0].free:
            return FloatStep(exact.kind, others[0], flags)
        if step.kind == "combine" and step.args[0] is state and step.args[1].kind != "state":
            # Adding -0.0 or multiplying by 1 leaves no trace of the op, so ask with another term.
            unknown = elements.state(elements.type_of(state))
            if (general := FloatStep.of(step.data.apply(state, unknown), state)) is not None:
                return replace(general, term=substitute(general.term, {unknown: step.args[1]}))
        return None


def _leaves(
    term: Term, kind: str, opens: Callable[[Term], bool], inside: Inside = lambda *_: None
) -> Iterator[Term]:
    pending = [term]
    while pending:
        part = pending.pop()
        exact, _ = unrelaxed(part)
        parts = (exact.args if exact.kind == kind else inside(kind, exact)) if opens(part) else None
        if parts is None:
            yield part
        else:
            pending += parts


def regrouping_among(
    candidates: Iterable[Term],
    kind: str,
    terms: Sequence[Term],
    flags: frozenset[str],
    inside: Inside = lambda *_: None,
) -> Term | None:
    """The candidate that is `terms` in some grouping, with any number of neutral elements."""

    def tally(parts: Iterable[Term]) -> Counter[Term]:
        return Counter(part for part in parts if not is_neutral(kind, part))

    wanted = tally(terms)
    symbols = frozenset().union(*(term.free for term in wanted))

    def opens(part: Term) -> bool:
        return part not in wanted and unrelaxed(part)[1] <= flags

    # The last one wins, since it has the neutral elements that earlier ones may lack.
    for candidate in reversed(list(candidates)):
        if candidate.free == symbols:
            leaves = _leaves(candidate, kind, opens, inside)
            # Sharing can make a small graph a huge tree, so stop once there are too many.
            some = list(islice(leaves, 4 * len(terms) + 64))
            if next(leaves, None) is None and tally(some) == wanted:
                return candidate
    return None


def _rewrites(exact: Term, flags: frozenset[str]) -> Iterator[Term]:
    """Other ways to compute `exact` that `flags` allow."""
    yield exact
    for first, second in (exact.args, exact.args[::-1]) if len(exact.args) == 2 else ():
        inner, inner_flags = unrelaxed(first)
        negated = inner.kind == "fneg"
        inner, inner_flags = unrelaxed(inner.args[0]) if negated else (inner, inner_flags)
        if exact.kind == "fadd" and inner.kind == "fmul" and "contract" in flags & inner_flags:
            for left, right in (inner.args, inner.args[::-1]):
                yield floats.fma(floats.fneg(left) if negated else left, right, second)
    if exact.kind == "fdiv" and "arcp" in flags:
        reciprocal = floats.fdiv(floats.floating(format_of(exact), 1), exact.args[1])
        for subset in _subsets(flags):
            yield floats.fmul(exact.args[0], relaxed(reciprocal, subset))
    if exact.kind == "fma" and flags & {"contract", "reassoc"}:
        for subset in _subsets(flags):
            yield floats.fadd(relaxed(floats.fmul(*exact.args[:2]), subset), exact.args[2])


def _subsets(flags: frozenset[str]) -> Iterator[frozenset[str]]:
    sizes = reversed(range(len(flags) + 1))
    return map(frozenset, chain(*(combinations(sorted(flags), size) for size in sizes)))


def _without_signed_zero(exact: Term) -> Term:
    """`exact`, simplified as if the sign of a zero result did not matter."""
    for literal, other in (exact.args, exact.args[::-1]) if exact.kind in NEUTRAL else ():
        if literal.kind == "float" and literal_value(literal) == 0:
            if exact.kind == "fadd":
                return other
            finite = ~floats.is_nan(other) & ~floats.is_infinite(other)
            return ite(finite, literal, floats.floating(format_of(exact), math.nan))
    return exact


def _with_flags_shown(terms: Sequence[Term]) -> list[Term]:
    """`terms`, with each fastmath result that a reduction's step hides spelled out."""

    def hides(term: Term) -> bool:
        return term.kind == "combine" and value_of(term).kind == "relaxed"

    steps = filter(hides, subterms(terms, lambda term: term.kind != "result"))
    shown = {step: step.data.apply(*step.args) for step in steps}
    return replace_terms(terms, shown) if shown else list(terms)


def pick_relaxed(sources: Sequence[Term], targets: Sequence[Term]) -> list[Term]:
    """`sources`, with each fastmath result made the target's if it may be, and else exact."""
    sources = _with_flags_shown(sources)
    if not any(term.kind == "relaxed" for term in subterms(sources)):
        return list(sources)
    targets = _with_flags_shown(targets)
    nodes = [term for term in subterms(targets) if term.args]
    present = set(nodes)

    def pick(term: Term) -> Term:
        exact, flags = unrelaxed(term)
        if not flags or term in present:
            return term
        for rewritten in _rewrites(exact, flags):
            for subset in _subsets(flags):
                if (choice := relaxed(rewritten, subset)) in present:
                    return choice
        return term

    def regroup(term: Term) -> Term:
        exact, flags = unrelaxed(term := pick(term))
        if term in present or "reassoc" not in flags or exact.kind not in NEUTRAL:
            return term
        terms = list(_leaves(term, exact.kind, lambda part: "reassoc" in unrelaxed(part)[1]))
        found = regrouping_among(
            [n for n in nodes if n.sort == exact.sort], exact.kind, terms, flags
        )
        return term if found is None or not _same_zeros(found, terms, flags) else found

    def settle(term: Term) -> Term:
        exact, flags = unrelaxed(term)
        if term in present:
            return term
        return _without_signed_zero(exact) if "nsz" in flags else exact

    return transform(transform(sources, regroup), settle)


def _same_zeros(found: Term, terms: Sequence[Term], flags: frozenset[str]) -> bool:
    """`reassoc` alone may not add or drop a zero."""
    kind = unrelaxed(found)[0].kind
    leaves = _leaves(found, kind, lambda part: part not in terms)
    return "nsz" in flags or Counter(leaves) == Counter(terms)
