"""What it means for one element to refine another."""

from collections.abc import Sequence
from itertools import permutations

from mlir_encodings.terms import Term, all_of, any_of, ite, ties
from mlir_encodings.terms.core import remembered
from mlir_encodings.terms.elements import is_unspecified, poison_of, type_of, value_of
from mlir_encodings.terms.rewriting import replace_terms, subterms
from mlir_encodings.values import Scalar

_MOST_TIES = 4


def refines(source: Term, target: Term) -> Term:
    return poison_of(source) | (~poison_of(target) & value_of(source).eq(value_of(target)))


def all_refine(sources: Sequence[Term], targets: Sequence[Term]) -> Term:
    return all_of(refines(s, t) for s, t in zip(sources, targets, strict=True) if s is not t)


def refine_some_choice(sources: Sequence[Term], targets: Sequence[Term]) -> Term:
    """As `all_refine`, but the source picks the zero of each tie that the target does not have."""
    outer = subterms(sources, lambda term: term.kind not in ("result", "relaxed"))
    own = list(filter(ties.may_tie, outer))
    if 0 < len(own) <= _MOST_TIES:
        shared = set(subterms(targets))
        # A tie that was merged into a larger one decides that one too.
        nested = {x for a, b in permutations(own, 2) if set(a.args) <= set(b.args) for x in (a, b)}
        own = [term for term in own if term not in shared and term not in nested]
    choices = [list(sources)]
    for tie in reversed(own) if len(own) <= _MOST_TIES else ():
        picks = [{tie: ties.settled(tie, other_zero)} for other_zero in (False, True)]
        choices = [replace_terms(choice, pick) for choice in choices for pick in picks]
    # Left open, a tie can still equal one of the target's that is spelled differently.
    return any_of(all_refine(choice, targets) for choice in [sources, *choices])


def never_written_as_poison(element: Term) -> Term:
    """A source's element that was never written may become anything, as poison may."""
    if not any(map(is_unspecified, element.free)):
        return element
    if element.kind == "ite" and not any(map(is_unspecified, element.args[0].free)):
        then, otherwise = (remembered(never_written_as_poison, side) for side in element.args[1:])
        return ite(element.args[0], then, otherwise)
    unwritten = element.kind == "read" and is_unspecified(element.args[0])
    return Scalar.poisoned(type_of(element)).element if unwritten else element
