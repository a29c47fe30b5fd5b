"""Reductions that may combine their terms with one another, in any tree."""

from collections.abc import Callable, Sequence
from functools import reduce

from mlir_encodings.ir import FloatType, ScalarType
from mlir_encodings.machine import Machine
from mlir_encodings.machine.choices import GROUPING
from mlir_encodings.machine.iteration import Mask
from mlir_encodings.terms import (
    FALSE,
    ONE,
    TRUE,
    Term,
    all_of,
    choices,
    elements,
    fresh_variable,
    product,
    ties,
)
from mlir_encodings.terms.rewriting import subterms, transform
from mlir_encodings.values import Scalar
from mlir_encodings.values.windows import Index

Combine = Callable[[Scalar, Scalar], Scalar]
"""Folds a term into an accumulator, which comes first."""


def _operands(type: ScalarType) -> list[Scalar]:
    """Three unknowns that are the same in both programs."""
    return [Scalar.of(elements.read(elements.array(f"term {n}!", type, 0), ())) for n in range(3)]


def _alike(first: Scalar, second: Scalar) -> Term:
    same = ties.unsigned(first.value).eq(ties.unsigned(second.value))
    return first.poison.eq(second.poison) & (first.poison | same)


def _only_rounds(result: Scalar, a: Scalar, b: Scalar) -> bool:
    """Whether `result` is the float sum or product of the two."""
    exact = result.value.args[0] if result.value.kind == "relaxed" else result.value
    return exact.kind in ("fadd", "fmul") and set(exact.args) == {a.value, b.value}


def _without_choices(element: Term) -> Term:
    made = [term for term in subterms([element]) if term.kind == "choice"]
    kinds = {choice: choices.choice(f"{choices.CHOICE} any 0 kind", ()) for choice in made}
    return transform([element], lambda term: kinds.get(term, term))[0]


def tree_reduction(
    m: Machine,
    extents: Sequence[Term],
    initial: Scalar,
    term: Callable[[Index], Scalar],
    combine: Combine,
    mask: Mask | None = None,
) -> Scalar:
    def fold(step: Combine, is_tree: bool) -> Scalar:
        def take(point: Index, held: Sequence[Scalar]) -> list[Scalar]:
            return [step(held[0], term(point))]

        return m.reduce(extents, [initial], take, mask=mask, is_tree=is_tree)[0]

    if product(extents) is ONE:
        return fold(combine, is_tree=False)
    a, b, c = _operands(initial.type)
    mark = len(m.violations)
    with m.under(fresh_variable("trial", 0, 1).eq(1)), m.without_effects():
        both = combine(a, b)
        laws = [(both, combine(b, a)), (combine(both, c), combine(a, combine(b, c)))]
    may_fail = len(m.violations) > mark
    del m.violations[mark:]
    if may_fail:
        m.open_if(TRUE, "a reduction may have UB if it groups its terms otherwise", is_usual=True)
    rounds = isinstance(initial.type, FloatType) and _only_rounds(both, a, b)
    if not rounds and m.semantics.is_valid(all_of(_alike(*law) for law in laws)):
        return fold(combine, is_tree=False)
    if m.choose(GROUPING) is TRUE:
        return _terms_first(m, extents, initial, term, combine, mask)
    if rounds and (not m.semantics.strict_float or m.inputs.concrete):
        return fold(combine, is_tree=True)
    given = _without_choices(both.element)

    def open_step(held: Scalar, new: Scalar) -> Scalar:
        usual = combine(held, new)
        return m.choices.one_of("tree", usual, (given, held.element, new.element), usual)

    return fold(open_step, is_tree=True)


def _terms_first(
    m: Machine,
    extents: Sequence[Term],
    initial: Scalar,
    term: Callable[[Index], Scalar],
    combine: Combine,
    mask: Mask | None,
) -> Scalar:
    """The tree that adds the initial value last. Only a run that unrolls is made to take it."""
    terms: list[Scalar] = []

    def collect(point: Index) -> None:
        kept = TRUE if mask is None else mask(point)
        m.approximate_unless(TRUE if kept.is_literal else kept, "a mask is not known")
        terms.extend([term(point)] * (kept is not FALSE))

    m.for_each(extents, collect)
    return combine(initial, reduce(combine, terms)) if terms else initial
