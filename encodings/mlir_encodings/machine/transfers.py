"""Copies that run beside the program, from when they are started until they are awaited."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import TRUE, Term
from mlir_encodings.values import MemRef, Place
from mlir_encodings.values.windows import Index

if TYPE_CHECKING:
    from mlir_encodings.machine.interpreter import Machine
    from mlir_encodings.machine.iteration import Mask

_RACE = "{} is accessed while a transfer {} it is in flight"


@dataclass(frozen=True)
class Transfer:
    """Its copy is made when it starts. No access that could tell may come before the wait."""

    in_flight: Term
    source: MemRef
    destination: MemRef
    tag: tuple[MemRef, Index]
    count: Term
    effects_before: Term

    def check_access(
        self, m: Machine, place: Place, mask: Mask | None, writes: bool, is_certain: bool
    ) -> None:
        tag, index = self.tag
        for other in tag.places if writes and is_certain else ():
            if place.buffer is other.buffer:
                hit = TRUE
                if place.window.backward is not None:
                    hit, _ = place.window.backward(other.window.forward(index))
                is_lost = self.in_flight & place.guard & other.guard & hit
                m.open_if(is_lost, "the tag of a transfer in flight is written")
        busy = [(each, "to") for each in self.destination.places]
        for other, way in busy + [(each, "from") for each in self.source.places if writes]:
            with m.under(self.in_flight & place.guard & other.guard):
                if place.buffer is other.buffer and other.window.backward and is_certain:
                    _require_apart(m, place, mask, other, way)
                elif place.buffer is other.buffer or m.memory.interference.may_overlap(
                    place.buffer, other.buffer
                ):
                    m.open_if(TRUE, "an access may race with a transfer", is_usual=True)


def _require_apart(m: Machine, place: Place, mask: Mask | None, busy: Place, way: str) -> None:
    def check(point: Index) -> None:
        assert busy.window.backward is not None
        hit, _ = busy.window.backward(place.window.forward(point))
        m.require(~(hit & mask(point) if mask else hit), _RACE, place.buffer.name, way)

    m.for_each(place.window.shape, check) if place.window.shape else check(())
