"""Loops that have no summary, such as scans, proved by stepping both programs' loops together.

If both run the same iterations, start from refining states, and take refining states to refining
states, then they end in refining states. So the target's states can be read as the source's.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Order
from mlir_encodings.terms import Term, all_of, elements
from mlir_encodings.terms.core import fresh_name
from mlir_encodings.terms.rewriting import Substitution, fresh_copy
from mlir_encodings.values.windows import Index, fresh_index, same_index, within
from mlir_validator.checking.prover.comparison import Comparison
from mlir_validator.checking.prover.goals import Mismatch
from mlir_validator.checking.symbolic.bounds import in_interval
from mlir_validator.checking.symbolic.definitions import Unfolding, instantiate
from mlir_validator.checking.symbolic.facts import Facts
from mlir_validator.checking.symbolic.loops import CannotSummarise, Loop, Slot


@dataclass(frozen=True)
class Track:
    """One changing value of such a loop. `during` and `after` are unknown arrays."""

    name: str
    during: Term
    after: Term
    shape: Index
    index: Index
    initial: Term
    new: Term

    @staticmethod
    def of(slot: Slot) -> Track:
        assert slot.new is not None
        shape, index = slot.initial.shape, fresh_index(slot.initial.shape, "j")
        after = elements.array(fresh_name(slot.name), *slot.array.data[1:])
        ends = (side.at(index).element for side in (slot.initial, slot.new))
        return Track(slot.name, slot.array, after, shape, index, *ends)


@dataclass(frozen=True)
class Recurrence:
    """A loop without a summary, and why it has none."""

    loop: Loop
    path: Term
    tracks: tuple[Track, ...]
    obstacle: CannotSummarise

    def map(self, change: Callable[[Term], Term]) -> Recurrence:
        tracks = tuple(
            replace(
                t, shape=tuple(map(change, t.shape)), initial=change(t.initial), new=change(t.new)
            )
            for t in self.tracks
        )
        loop = replace(self.loop, guard=change(self.loop.guard))
        return replace(self, loop=loop, path=change(self.path), tracks=tracks)


def _kinds(recurrence: Recurrence) -> object:
    return len(recurrence.loop.variables), [track.during.data[1:] for track in recurrence.tracks]


def in_step(sources: Sequence[Recurrence], targets: Sequence[Recurrence]) -> Substitution:
    """Reads the target's iterations and states as the source's. `require_steps` justifies it."""
    if list(map(_kinds, sources)) != list(map(_kinds, targets)):
        raise [*targets, *sources][0].obstacle
    variables, arrays = dict[Term, Term](), {}
    for ours, theirs in zip(sources, targets, strict=True):
        if theirs.loop.order is Order.ANY and ours.loop.order is not Order.ANY:
            raise theirs.obstacle
        variables |= dict(zip(theirs.loop.variables, ours.loop.variables, strict=True))
        for first, second in zip(ours.tracks, theirs.tracks, strict=True):
            arrays[second.during] = partial(elements.read, first.during)
            arrays[second.after] = partial(elements.read, first.after)
    return Substitution(variables, dict(arrays))


def require_steps(
    ours: Recurrence, theirs: Recurrence, unfold: Unfolding, comparison: Comparison, facts: Facts
) -> None:
    """`unfold` must rename with `in_step`."""
    # The target's range gets variables of its own, so that no iteration of it can go unseen.
    own = {variable: fresh_copy(variable) for variable in theirs.loop.variables}
    anywhere = unfold(Substitution(own)(theirs.path & theirs.loop.guard))
    ours, theirs = ours.map(unfold), theirs.map(unfold)
    line = theirs.loop.op.location.line
    pairs = list(zip(ours.loop.variables, theirs.loop.variables, strict=True))
    runs, also = ours.path & ours.loop.guard, theirs.path & theirs.loop.guard
    also &= all_of(in_interval(first, second) for first, second in pairs)
    seen = anywhere.implies(all_of(in_interval(own[second], first) for first, second in pairs))
    same = ours.path.eq(theirs.path) & runs.eq(also) & seen
    for first, second in zip(ours.tracks, theirs.tracks, strict=True):
        same &= ours.path.implies(same_index(first.shape, second.shape))
    if not facts.proves(same, "two loops run the same iterations"):
        raise Mismatch(f"the loop at line {line} may run other iterations", facts, ~same)
    for first, second in zip(ours.tracks, theirs.tracks, strict=True):
        inside = within(first.index, first.shape)
        for when, source, target in (
            (ours.path, first.initial, second.initial),
            (runs, first.new, second.new),
        ):
            target = instantiate(target, second.index, first.index)
            comparison.require((source,), (target,), facts.given(when & inside))
    comparison.proof.note(
        lambda: (
            f"the loop at line {line} keeps step with the source's at line "
            f"{ours.loop.op.location.line}: same iterations, and each refines the source's"
        )
    )
