"""What it means for one element to refine another."""

from collections.abc import Iterator, Sequence
from functools import cache

from mlir_encodings.dialects.shared.nans import NAN_BITS
from mlir_encodings.ir import ComplexType, FloatType
from mlir_encodings.machine import Machine
from mlir_encodings.machine.inputs import InputElement
from mlir_encodings.terms import FALSE, TRUE, Term, all_of, any_of, complexes, floats, ite, ties
from mlir_encodings.terms.choices import has_choices, is_sources
from mlir_encodings.terms.core import remembered
from mlir_encodings.terms.elements import (
    UNSPECIFIED,
    is_unspecified,
    is_unwritten,
    pack,
    poison_of,
    type_of,
    value_of,
)
from mlir_encodings.terms.rewriting import replace_terms, subterms, transform
from mlir_encodings.values import Scalar
from mlir_encodings.values.windows import same_index

_MOST_TIES = 4
_SIGN_BLIND = ("fabs", "fequal", "fless", "is_nan")
_MAKES_ANY_NAN = (
    "fadd", "fmul", "fdiv", "frem", "fsqrt", "fconvert", "fma", "fround", "fmax", "fmin",
    "function", ties.MAXIMUM, ties.MINIMUM,
)  # fmt: skip


def refines(source: Term, target: Term) -> Term:
    type, ours, theirs = type_of(source), value_of(source), value_of(target)
    same = complexes.same(ours, theirs, type) if isinstance(type, ComplexType) else ours.eq(theirs)
    return poison_of(source) | (~poison_of(target) & same)


def tells_nans_apart(m: Machine) -> bool:
    """Whether a run reads the bits of a float, so that no NaN may stand for another in it."""
    return NAN_BITS in m.doubts


def keeps_its_nan(source: Term, target: Term) -> Term:
    """What refinement leaves out: a NaN of `target` has bits that the source's may have."""
    if not isinstance(type_of(source), FloatType):
        return TRUE
    return poison_of(source) | same_nan(value_of(source), value_of(target))


def same_nan(source: Term, target: Term) -> Term:
    """A condition that is enough for that, of two floats that are otherwise equal."""

    @cache
    def same(ours: Term, theirs: Term) -> Term:
        if ours is theirs or ours.kind in _MAKES_ANY_NAN:
            return TRUE
        if ours.kind == "relaxed":
            return same(ours.args[0], theirs.args[0] if theirs.kind == "relaxed" else theirs)
        if ours.kind == "ite":
            return ite(ours.args[0], *(same(side, theirs) for side in ours.args[1:]))
        if theirs.kind == "ite":
            return ite(theirs.args[0], *(same(ours, side) for side in theirs.args[1:]))
        if ours.kind == theirs.kind in ("fneg", "fabs", "value"):
            return same(ours.args[0], theirs.args[0])
        if ours.kind == theirs.kind == "from_bits":
            return ours.args[0].eq(theirs.args[0])
        if ours.kind == theirs.kind == "read" and ours.args[0] is theirs.args[0]:
            return same_index(ours.args[1:], theirs.args[1:])
        return FALSE

    return same(source, target) | ~floats.is_nan(source)


def all_refine(sources: Sequence[Term], targets: Sequence[Term]) -> Term:
    return all_of(refines(s, t) for s, t in zip(sources, targets, strict=True) if s is not t)


def refine_some_tie(sources: Sequence[Term], targets: Sequence[Term]) -> tuple[Term, list[Term]]:
    """As `all_refine`, but the source picks the zero of each tie that the target does not have.

    It also gives the choices of those ties.
    """
    outer = subterms(sources, lambda term: term.kind not in ("result", "relaxed", *_SIGN_BLIND))
    own = list(filter(ties.may_tie, outer))
    theirs = (
        [t for t in subterms(targets, lambda t: t.kind != "result") if ties.may_tie(t)]
        if own
        else []
    )
    own, others = [t for t in own if t not in theirs], [t for t in theirs if t not in own]
    made = [
        choice for choice in map(ties.choice_of, own) if choice is not None and is_sources(choice)
    ]
    options = [list(sources)]
    for tie in reversed(own) if len(own) <= _MOST_TIES else ():
        if (choice := ties.choice_of(tie)) is None:
            picks = [{tie: ties.resolved(tie, other_zero)} for other_zero in (False, True)]
        else:
            picks = [{choice: value} for value in (FALSE, TRUE)] if choice in made else [{}]
        options = [replace_terms(option, pick) for option in options for pick in picks]
    # The operands of the target's ties may be the same, and spelled differently.
    rivals = [choice for choice in map(ties.choice_of, others) if choice is not None]
    options += [list(sources), replace_terms(sources, dict(zip(made, rivals, strict=False)))]
    return any_of(all_refine(option, targets) for option in options), made


def with_merged_ties(
    steps: Sequence[Term], states: Sequence[Term]
) -> tuple[list[Term], list[Term]]:
    """The steps of a fold, without the choices of the ties that its accumulator runs through.

    Those only decide the sign of a zero result, and may do so in any order and grouping. They are
    given too. The fold as a whole then has to answer for them.
    """
    chains = (
        [list(_ties_of_accumulator(value_of(step), states)) for step in steps]
        if has_choices(steps)
        else []
    )
    if sum(map(bool, chains)) != 1:
        return list(steps), []
    [(at, chain)] = [(at, chain) for at, chain in enumerate(chains) if chain]

    def merge(term: Term) -> Term:
        is_link = term.kind in (ties.MAXIMUM, ties.MINIMUM) and term.args[-1] in made
        return ties.extreme_number(term.kind, term.args[:-1]) if is_link else term

    made = [tie.args[-1] for tie in chain]
    [value] = transform(
        [value_of(steps[at])], merge, lambda term: term.kind == "ite" or term in chain
    )
    return [
        *steps[:at],
        pack(type_of(steps[at]), value, poison_of(steps[at])),
        *steps[at + 1 :],
    ], made


def _ties_of_accumulator(value: Term, states: Sequence[Term]) -> Iterator[Term]:
    if value.kind == "ite":
        for side in value.args[1:]:
            yield from _ties_of_accumulator(side, states)
    elif ties.choice_of(value) is not None and not value.free.isdisjoint(states):
        yield value
        for operand in ties.operands_of(value):
            yield from _ties_of_accumulator(operand, states)


def never_written_as_poison(element: Term) -> Term:
    """A source's element that was never written may become anything, as poison may."""
    if not any(map(is_unspecified, element.free)):
        return element
    if element.kind == "ite" and not any(map(is_unspecified, element.args[0].free)):
        then, otherwise = (remembered(never_written_as_poison, side) for side in element.args[1:])
        return ite(element.args[0], then, otherwise)
    return Scalar.poisoned(type_of(element)).element if is_unwritten(element) else element


def is_never_written(scalar: Scalar) -> bool:
    return isinstance(scalar.origin, InputElement) and scalar.origin.name.startswith(UNSPECIFIED)
