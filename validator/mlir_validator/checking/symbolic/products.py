"""What the solver seldom finds out about products. Each lemma holds for all integers."""

from collections import defaultdict
from itertools import permutations

from mlir_encodings.terms import ZERO, Term, integer, product
from mlir_encodings.terms.integers import linear_parts
from mlir_encodings.terms.rewriting import subterms

_MOST_MULTIPLES = 6


def monotonicity(formula: Term) -> list[Term]:
    """For two multiples of one size in `formula`: the greater is greater by the size or more.

    That orders the points of a flattened range as their digits. A quotient by a size is the count
    of one more multiple, which lies just below the dividend.
    """
    counts = defaultdict[Term, dict[Term, None]](dict)
    terms = list(subterms([formula], lambda term: term.kind != "result"))
    for term in (term for term in terms if term.kind == "product"):
        for at, size in enumerate(term.args):
            counts[size][product(term.args[:at] + term.args[at + 1 :])] = None
    divisions = dict.fromkeys(
        term.args for term in terms if term.kind in ("div", "mod") and term.args[1].kind != "int"
    )
    defined = []
    for dividend, size in divisions:
        whole, rest = dividend // size, dividend % size
        counts[size] |= {whole: None, ZERO: None}
        defined.append(
            (size > 0).implies(dividend.eq(whole * size + rest) & (rest >= 0) & (rest < size))
        )
    for term in (term for term in terms if term.kind == "sum"):
        for size, weight in linear_parts(term)[1].items():
            if size in counts and abs(weight) > 1:
                counts[size][integer(abs(weight))] = None
    return defined + [
        ((size >= 0) & (few < more)).implies(few * size + size <= more * size)
        & few.eq(more).implies((few * size).eq(more * size))
        for size, multiples in counts.items()
        if len(multiples) <= _MOST_MULTIPLES
        for few, more in permutations(multiples, 2)
    ]
