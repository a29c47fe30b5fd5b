"""Pairing up the elements that two runs leave for the caller to see."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

from mlir_encodings.machine import Machine
from mlir_encodings.machine.interpreter import Escape
from mlir_encodings.machine.memory import BufferState
from mlir_encodings.terms import FALSE, TRUE, Term, all_of
from mlir_encodings.values import Buffer, Place, Tensor
from mlir_encodings.windows import Index
from mlir_validator.engines.runs import Run, as_tensor


@dataclass(frozen=True)
class Output:
    """One thing that the caller sees of both programs."""

    name: str
    source: Tensor
    target: Tensor
    compared: Callable[[Index], Term] = lambda _: TRUE
    """Where the target's elements must refine the source's."""
    happens: Term = TRUE
    """When the two are compared at all, shapes included."""
    before: tuple[Tensor, Tensor] | None = None
    """For a buffer, what each side held on entry."""


def shared_buffers(source: Machine, target: Machine) -> Iterator[tuple[Buffer, Buffer]]:
    for name in source.externals | target.externals:
        first = source.externals.get(name) or target.externals[name]
        second = target.externals.get(name) or first
        if first.observed or second.observed:
            yield first, second


def _left_with_the_outside(source: Machine, target: Machine) -> Iterator[Output]:
    """Heap buffers that an effect was handed, and that changed afterwards and were not freed."""

    def kept(m: Machine) -> Iterator[tuple[Escape, Place, BufferState]]:
        for escape in m.escapes:
            for place in escape.memref.places:
                if place.buffer.freeable and not place.buffer.observed:
                    yield escape, place, m.state(place.buffer)

    for (ours, here, old), (theirs, there, new) in product(kept(source), kept(target)):
        unchanged = old.contents in ours.known and new.contents in theirs.known
        guards = [ours.guard, theirs.guard, here.guard, there.guard, old.live, new.live]
        when = all_of([*guards, ours.number.eq(theirs.number)])
        if ours.role == theirs.role and not unchanged and when is not FALSE:
            sides = old.contents.through(here.window), new.contents.through(there.window)
            yield Output(
                f"what is left in {ours.role} of effect {ours.number}", *sides, happens=when
            )


def outputs(source: Run[Machine], target: Run[Machine]) -> list[Output]:
    first, second = source.machine, target.machine
    if source.results is None or target.results is None:
        return []
    results = enumerate(zip(source.results, target.results, strict=True))
    found = [Output(f"result {position}", *pair) for position, pair in results]
    for ours, theirs in shared_buffers(first, second):
        old, new = first.state(ours), second.state(theirs)
        if old.contents is not ours.initial or new.contents is not theirs.initial:
            seen, before = ours.observed or theirs.observed, (ours.initial, theirs.initial)
            assert seen is not None
            found.append(Output(ours.name, old.contents, new.contents, seen, old.live, before))
    found += _left_with_the_outside(first, second)
    for effect in first.effects:
        for other in second.effects:
            same = effect.guard & other.guard & effect.number.eq(other.number)
            if same is not FALSE and effect.name == other.name:
                pairs = enumerate(zip(effect.operands, other.operands, strict=True))
                found += [
                    Output(
                        f"operand {position} of {effect.name} (effect {effect.number})",
                        as_tensor(first, ours_),
                        as_tensor(second, theirs_),
                        happens=same,
                    )
                    for position, (ours_, theirs_) in pairs
                ]
    return found
