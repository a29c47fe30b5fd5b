"""A kind of term that remembers which op made an element, from which operands."""

from collections.abc import Callable, Sequence

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import Term
from mlir_encodings.terms.core import KINDS, Kind, make, remembered
from mlir_encodings.terms.rewriting import rebuild
from mlir_validator.checking.nests.digits import divided


@dataclass(frozen=True, eq=False)
class Meaning:
    """What one op makes of any operands and choices."""

    arity: int
    apply: Callable[[Sequence[Term], Sequence[Term]], Term]


def step(meaning: Meaning, result: Term, operands: Sequence[Term], choices: Sequence[Term]) -> Term:
    """It has the value of `result`, and no simplifier looks inside."""
    return make("step", result.sort, (result, *operands, *choices), meaning)


def operands_of(term: Term) -> tuple[Term, ...]:
    return term.args[1 : 1 + term.data.arity]


def choices_of(term: Term) -> tuple[Term, ...]:
    return term.args[1 + term.data.arity :]


def _opened(term: Term) -> Term:
    if term.kind == "step":
        return opened(term.args[0])
    return divided(rebuild(term, [opened(argument) for argument in term.args]))


def opened(term: Term) -> Term:
    """The same value, with no steps in it."""
    return remembered(_opened, term) if term.args else term


KINDS["step"] = Kind(
    lambda term, args: make("step", term.sort, tuple(args), term.data), lambda _, values: values[0]
)
