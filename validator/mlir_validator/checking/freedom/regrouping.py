"""Float sums and products, and which terms they are made of."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import Term, elements
from mlir_encodings.terms.choices import inputs_of
from mlir_encodings.terms.elements import value_of
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.terms.rewriting import substitute

NEUTRAL = {"fadd": 0.0, "fmul": 1.0}
_NO_FLAGS: frozenset[str] = frozenset()

Inside = Callable[[str, Term], Sequence[Term] | None]
"""The terms of a sum or product that is not spelled as one, given its kind."""


def unrelaxed(term: Term) -> tuple[Term, frozenset[str]]:
    return (term.args[0], term.data) if term.kind == "relaxed" else (term, _NO_FLAGS)


def is_neutral(kind: str, term: Term) -> bool:
    if term.kind == "ite":
        return all(is_neutral(kind, side) for side in term.args[1:])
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
            if (
                general := FloatStep.of(step.data.apply(state, unknown, *step.args[2:]), state)
            ) is not None:
                return replace(general, term=substitute(general.term, {unknown: step.args[1]}))
        return None


def leaves_of(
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
    symbols = frozenset().union(*map(inputs_of, wanted))

    def opens(part: Term) -> bool:
        return part not in wanted and unrelaxed(part)[1] <= flags

    # The last one wins, since it has the neutral elements that earlier ones may lack.
    for candidate in reversed(list(candidates)):
        if inputs_of(candidate) == symbols:
            leaves = leaves_of(candidate, kind, opens, inside)
            # Sharing can make a small graph a huge tree, so stop once there are too many.
            some = list(islice(leaves, 4 * len(terms) + 64))
            if next(leaves, None) is None and tally(some) == wanted:
                return candidate
    return None
