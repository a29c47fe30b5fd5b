"""Unspecified contents that the source computes with, which the target must be taken to share."""

from collections.abc import Iterable

from mlir_encodings.machine import OutOfReach
from mlir_encodings.terms import Term
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.elements import is_unspecified


class Unpaired(OutOfReach):
    """The allocations of the two programs do not correspond."""

    def __init__(self, message: str = "", location: None = None) -> None:
        super().__init__(
            "the source computes with the contents of a fresh allocation, "
            "and the target has no allocation that corresponds to it"
        )


def allocations_in(terms: Iterable[Term]) -> list[Term]:
    """The arrays of unspecified contents that `terms` depend on, in the order of the text."""
    found = {symbol for term in terms for symbol in term.free if is_unspecified(symbol)}
    return sorted(found, key=lambda array: (int(name_of(array).split()[-1]), array.serial))


def pair_allocations(sources: list[Term], targets: list[Term]) -> dict[str, str]:
    """The source's allocation for each of the target's: the same in type, rank and order."""
    pairs: dict[str, str] = {}
    for kind in dict.fromkeys(array.data[1:] for array in sources):
        ours, theirs = ([a for a in side if a.data[1:] == kind] for side in (sources, targets))
        if len(ours) != len(theirs):
            raise Unpaired
        pairs.update(zip(map(name_of, theirs), map(name_of, ours), strict=True))
    return pairs
