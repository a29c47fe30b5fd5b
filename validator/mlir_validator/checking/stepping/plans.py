"""How one attempt lines up the loops of two programs. Any plan is sound."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mlir_encodings.ir import Op

Size = tuple[tuple[Op, bool], int, int]
"""A loop and whether it is rotated, the position of a carried tensor, and an axis."""


@dataclass(frozen=True)
class Plan:
    """Which loops are cut, and where."""

    cuts_all: bool
    """If not, a loop that has a summary keeps it."""
    rotated: frozenset[Op] = frozenset()
    """The loops that are cut after their first test, and not before it."""
    guesses_bounds: bool = False
    """Whether invariants may say more than which values are equal."""
    sizes: frozenset[Size] = frozenset()
    """The sizes of carried tensors that are states too."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """The source's unspecified contents that the target's are taken to be."""
