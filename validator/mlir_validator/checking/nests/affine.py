"""Which terms are affine in the loop variables, and so describe sets of integer points."""

from mlir_encodings.terms import BOOL, INT, TRUE, Term, all_of, boolean, conjuncts
from mlir_encodings.terms.choices import is_site
from mlir_encodings.terms.core import name_of, remembered

_PLAIN = ("int", "bool", "variable", "sum", "min", "max", "ite", "wrap", "le", "zero", "not", "and")
_BY_A_LITERAL = ("div", "mod", "quot", "rem", "multiple")


def is_invariant(term: Term) -> bool:
    """Whether it depends on the inputs alone: on no iteration, no store and no choice."""
    return not any("!" in name_of(symbol) or is_site(symbol) for symbol in term.free)


def is_operator(term: Term) -> bool:
    """Whether the node is affine if its arguments are."""
    if term.kind in _BY_A_LITERAL:
        return term.args[1].kind == "int" and term.args[1].low > 0
    return term.kind in _PLAIN


def _affine(term: Term) -> Term:
    if term.sort is not INT and term.sort is not BOOL:
        return boolean(False)
    return boolean((is_operator(term) and all(map(is_affine, term.args))) or is_invariant(term))


def is_affine(term: Term) -> bool:
    """Anything invariant counts, as a parameter of which only the interval is known."""
    return remembered(_affine, term) is TRUE


def split(condition: Term) -> tuple[Term, Term]:
    """The part of a conjunction that is affine, and the rest."""
    parts = conjuncts(condition)
    return all_of(filter(is_affine, parts)), all_of(part for part in parts if not is_affine(part))
