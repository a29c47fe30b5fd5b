"""The term language in which every op's meaning is written once."""

from mlir_encodings.terms import choices, elements, floats, folds, ties
from mlir_encodings.terms.bitwise import bit_and, bit_or, bit_xor, power_of_two
from mlir_encodings.terms.booleans import all_of, any_of, conjuncts, ite, negate
from mlir_encodings.terms.comparisons import at_most, equal, multiple_of
from mlir_encodings.terms.core import (
    BOOL,
    FALSE,
    INT,
    ONE,
    OPERATORS,
    TRUE,
    ZERO,
    Term,
    boolean,
    fresh_variable,
    in_order,
    integer,
    lift,
    variable,
)
from mlir_encodings.terms.division import ceil_div, floor_div, floor_mod, trunc_div, trunc_rem
from mlir_encodings.terms.integers import (
    add,
    fits,
    maximum,
    minimum,
    multiply,
    product,
    total,
    wrap,
)
from mlir_encodings.terms.printing import show

OPERATORS.add, OPERATORS.multiply = add, multiply
OPERATORS.floor_div, OPERATORS.floor_mod = floor_div, floor_mod
OPERATORS.at_most, OPERATORS.equal = at_most, equal
OPERATORS.all_of, OPERATORS.any_of, OPERATORS.negate = all_of, any_of, negate
OPERATORS.show = show

__all__ = [
    "BOOL", "FALSE", "INT", "ONE", "TRUE", "ZERO", "Term", "all_of", "any_of", "bit_and", "bit_or",
    "bit_xor", "boolean", "ceil_div", "choices", "conjuncts", "elements", "fits", "floats", "folds",
    "fresh_variable", "in_order", "integer", "ite", "lift", "maximum", "minimum", "multiple_of",
    "power_of_two", "product", "ties", "total", "trunc_div", "trunc_rem", "variable", "wrap",
]  # fmt: skip
