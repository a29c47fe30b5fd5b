"""What the lowering tells the validator, in attributes of the top-level module."""

from typing import NamedTuple

SCRATCH = "ktdp.scratch"
IAB_UNIT = "ktdp.iab_unit"
ADDRESS_LIMIT = 2**31
ENTRY_BYTES = 4
"""Scratch is counted in the i32 entries of an address buffer."""


class Span(NamedTuple):
    """The half-open range `[start, end)`."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return max(self.start, other.start) < min(self.end, other.end)
