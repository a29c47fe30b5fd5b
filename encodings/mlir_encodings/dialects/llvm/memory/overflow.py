"""Showing that an address in bounds has not overflowed, where its strides are not known.

Solvers seldom see that of products. It is a linear fact once each product is an unknown of its own:
if `0 <= i < m`, then `0 <= i * n` and `i * n + n <= m * n`.
"""

from mlir_encodings.assumptions import BYTE_LIMIT
from mlir_encodings.dialects.llvm.memory.data_layout import size_of
from mlir_encodings.dialects.llvm.memory.indices import suggested_parts
from mlir_encodings.machine import Machine
from mlir_encodings.terms import (
    FALSE,
    ONE,
    Term,
    all_of,
    conjuncts,
    fits,
    fresh_variable,
    product,
    total,
)
from mlir_encodings.terms.rewriting import replace_terms, subterms, transform
from mlir_encodings.values.pointers import Aim, Pointer
from mlir_encodings.values.windows import row_major_strides

_ARITHMETIC = ("and", "le", "not", "product", "sum", "wrap", "zero")


def _is_arithmetic(term: Term) -> bool:
    return term.kind in _ARITHMETIC


def _products(*terms: Term) -> list[Term]:
    return [term for term in subterms(terms, _is_arithmetic) if term.kind == "product"]


def _not_negative(part: Term) -> list[Term]:
    """Linear facts that imply it."""
    return [factor >= 0 for factor in (part.args if part.kind == "product" else (part,))]


def _enough_for(m: Machine, claim: Term, aim: Aim) -> Term | None:
    """What implies `claim`: that the indices are in bounds, and that the buffer fits in memory."""
    if aim.allocation is None:
        return None
    home, given, needed = aim.allocation.home, list[Term](), [claim]
    if home.strides != row_major_strides(home.shape):
        return None

    def exact(term: Term) -> Term:
        if term.kind != "wrap" or term in home.shape:
            return term
        (needed if _products(term.args[0]) else given).append(fits(term.args[0], *term.data))
        return term.args[0]

    def without_wraps(term: Term) -> Term:
        return transform([term], exact, lambda x: _is_arithmetic(x) and x not in home.shape)[0]

    needed[0], lemmas = without_wraps(claim), list[Term]()
    by_axis = zip(*suggested_parts(m, aim), strict=True)
    for size, stride, own in zip(home.shape, home.strides, by_axis, strict=True):
        index = total(parts := [without_wraps(part) for part in own])
        if aim.allocation.buffer.is_all_there_is and aim.summands and aim.summands[0].is_alone:
            # The last part leads from the first element to the base, and the first to the view.
            parts = [parts[0] + parts[-1], *parts[1:-1]] if len(parts) > 1 else parts
        given += [index < size, *(x for part in parts for x in _not_negative(part))]
        lemmas += [stride >= ONE, (index + 1) * stride <= size * stride]
        lemmas += [part * stride >= 0 for part in parts]
    most = min(BYTE_LIMIT // size_of(home.element_type), 1 << m.index_type.width - 1)
    given.append(product(home.shape) < most)
    rule = all_of([*given, *lemmas]).implies(all_of(needed))
    unknowns = {term: fresh_variable("product", term.low, term.high) for term in _products(rule)}
    return all_of(given) if m.semantics.is_valid(replace_terms([rule], unknowns)[0]) else None


def require_defined(m: Machine, pointer: Pointer) -> None:
    """It is UB to access memory through poison."""
    is_defined, may_guess = ~pointer.poison, m.prefers_guesses and m.path is not FALSE
    hard = [part for part in conjuncts(is_defined) if may_guess and _products(part)]
    enough = (
        _enough_for(m, all_of(hard), *pointer.aims) if hard and len(pointer.aims) == 1 else None
    )
    if enough is not None:
        is_defined = all_of(part for part in conjuncts(is_defined) if part not in hard)
        for is_linear in True, False:
            parts = (x for x in conjuncts(enough) if is_linear == (not _products(x)))
            m.approximate_unless(all_of(parts), "an address may overflow")
    m.require(is_defined, "the address is poison", pointer.cause)
