"""Two results that go together, of which one is a tile of a larger buffer and the other is not.

That is how bufferization leaves an argmax. Reading the larger as just that tile gives both one
index. Sound because it is shown that the loop changes nothing outside the tile.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import Term, elements
from mlir_encodings.terms.core import fresh_name
from mlir_encodings.terms.rewriting import Substitution, subterms
from mlir_encodings.values import Scalar, Tensor, choose
from mlir_encodings.values.windows import Index, fresh_index, within
from mlir_validator.checking.prover.pruning import Pruner
from mlir_validator.checking.symbolic.facts import Facts
from mlir_validator.checking.symbolic.loops import BodyRun, Slot, unknown_tensor

_MOST_READS = 3


@dataclass(frozen=True)
class Frame:
    """The part of `whole` that starts at `offset`."""

    whole: Slot
    offset: Index
    shape: Index

    def covers(self, index: Index) -> Term:
        return within(self._inward(index), self.shape)

    def _inward(self, index: Index) -> Index:
        return tuple(map(Term.__sub__, index, self.offset))

    def part_of(self, tensor: Tensor) -> Tensor:
        return Tensor(
            self.shape,
            tensor.element_type,
            lambda at: tensor.at([*map(Term.__add__, at, self.offset)]),
        )

    def around(self, part: Tensor) -> Tensor:
        old = self.whole.initial
        return Tensor(
            old.shape,
            old.element_type,
            lambda at: choose(self.covers(at), part.at(self._inward(at)), old.at(at)),
        )

    def narrow(self, slots: list[Slot]) -> Slot:
        """Put a slot for the part in the place of the whole, and have all of `slots` read that."""
        whole = self.whole
        assert whole.new is not None
        array = elements.array(fresh_name(whole.name), *whole.array.data[1:])
        part = Slot(whole.name, array, self.part_of(whole.initial), self.part_of(whole.new))
        seen = self.around(unknown_tensor(array, part.initial))
        change = Substitution({}, {whole.array: lambda at: seen.at(at).element})
        slots[slots.index(whole)] = part
        for slot in slots:
            slot.new = slot.new and _changed(slot.new, change)
        return part


def _changed(old: Tensor, change: Substitution) -> Tensor:
    return Tensor(old.shape, old.element_type, lambda at: Scalar.of(change(old.at(at).element)))


def _guesses(run: BodyRun, outer: frozenset[Term]) -> Iterator[Frame]:
    """Where one slot reads another of its rank, at a distance that only `outer` loops change."""
    changed = [slot for slot in run.slots if slot.new is not None and slot.initial.rank]
    for reader, read in permutations(changed, 2):
        shape, other = reader.initial.shape, read.initial.shape
        if reader.new is None or len(shape) != len(other) or shape == other:
            continue
        index = fresh_index(shape, "j")
        reads = [x.args for x in subterms([reader.new.at(index).element]) if x.kind == "read"]
        own, others = ([at for of, *at in reads if of is slot.array] for slot in (reader, read))
        for here, there in product(own[:_MOST_READS], others[:_MOST_READS]):
            offset = tuple(map(Term.__sub__, there, here))
            if all(part.free <= outer for part in offset):
                yield Frame(read, offset, shape)
                yield Frame(reader, tuple(-part for part in offset), other)


def frame_in(run: BodyRun, outer: frozenset[Term], facts: Facts) -> Frame | None:
    for frame in dict.fromkeys(_guesses(run, outer)):
        whole, index = frame.whole, fresh_index(frame.whole.initial.shape, "j")
        if whole.new and all(
            a.high <= b.high for a, b in zip(frame.shape, whole.initial.shape, strict=True)
        ):
            outside = run.loop.guard & within(index, whole.initial.shape) & ~frame.covers(index)
            left = Pruner(facts.given(outside))(whole.new.at(index).element)
            if left is elements.read(whole.array, index):
                return frame
    return None
