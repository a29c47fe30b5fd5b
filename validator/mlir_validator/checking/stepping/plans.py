"""How one attempt lines up the loops of two programs. Any plan is sound."""

from collections.abc import Mapping
from dataclasses import field

from mlir_encodings.ir import Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import OutOfReach

Place = tuple[Op, bool]
"""A loop, and whether it is rotated."""


@dataclass(frozen=True)
class Plan:
    """Which loops are cut, where, and what their states are."""

    cuts_all: bool
    """If not, a loop that has a summary keeps it."""
    rotated: frozenset[Op] = frozenset()
    """The loops that are cut after their first test, and not before it."""
    guesses_bounds: bool = False
    """Whether invariants may say more than which values are equal."""
    sizes: frozenset[tuple[Place, int, int]] = frozenset()
    """The carried tensors whose size changes, by position and axis."""
    memrefs: frozenset[tuple[Place, int]] = frozenset()
    """The carried memrefs that change, by position."""
    owning: frozenset[Place] = frozenset()
    """The loops in which those do more than change places."""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """The source's unspecified contents that the target's are taken to be."""


class Replan(OutOfReach):
    """The attempt has found out what its plan lacks."""

    def __init__(self, plan: Plan) -> None:
        super().__init__("a loop has more state than was planned")
        self.plan = plan
