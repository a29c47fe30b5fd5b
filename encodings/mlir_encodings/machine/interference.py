"""Which buffers a run takes to be apart, in a way that would show if they overlapped.

Overlap cannot show until a buffer is touched after another was written. So a run in which that
never happens, from one call to the next, is the same with overlap as without.
"""

from collections.abc import Iterable
from dataclasses import field
from itertools import product

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.values import Buffer, Origin

Pair = frozenset[str]
"""Two buffers, by what they are known as."""


@dataclass
class Interference:
    may_alias: bool
    pairs: dict[Pair, tuple[Buffer, Buffer]] = field(default_factory=dict)
    """The pairs that may overlap, and whose overlap may show."""
    promised: bool = False
    """Whether there would be more of those, but for the user's promise."""
    apart: set[Pair] = field(default_factory=set)
    """The pairs that cannot overlap unless the run has UB."""
    apart_or_same: set[Pair] = field(default_factory=set)
    """Those that can, but then only as the same elements in the same places."""
    log: list[tuple[Buffer, bool]] = field(default_factory=list)
    """Each access of a buffer that may overlap another, and whether it writes."""
    _written: dict[Buffer, None] = field(default_factory=dict)

    def may_overlap(self, first: Buffer, second: Buffer) -> bool:
        returned = any(b.origin is Origin.RETURNED and not b.is_distinct for b in (first, second))
        return returned or (self.may_alias and _are_given(first, second))

    def touch(self, buffer: Buffer, writes: bool) -> None:
        if buffer.known_as is not None:
            self.log.append((buffer, writes))
            self.note(self._written, [buffer])
            if writes:
                self._written[buffer] = None

    def note(self, written: Iterable[Buffer], touched: Iterable[Buffer]) -> None:
        for first, second in product(written, touched):
            if first is second or first.known_as is None or second.known_as is None:
                continue
            if self.may_overlap(first, second):
                self.pairs.setdefault(frozenset((first.known_as, second.known_as)), (first, second))
            else:
                self.promised |= _are_given(first, second)

    def in_any_order_since(self, mark: int) -> None:
        """The accesses from that place of the log on may repeat, or come in another order."""
        accesses = dict.fromkeys(self.log[mark:])
        self.log[mark:] = accesses
        self.note([b for b, writes in accesses if writes], [b for b, _ in accesses])

    def start_again(self) -> None:
        """After a call that saw all such buffers, and may have left anything in them."""
        self._written = {}


def _are_given(first: Buffer, second: Buffer) -> bool:
    origins = {first.origin, second.origin}
    both = Origin.ARGUMENT in origins and origins <= {Origin.ARGUMENT, Origin.GLOBAL}
    return both and not (first.is_distinct or second.is_distinct)
