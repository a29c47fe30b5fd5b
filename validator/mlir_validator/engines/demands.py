"""What two runs must agree on besides their elements: frees, effects, and open results."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations

from mlir_encodings.ir import Op
from mlir_encodings.machine import Machine
from mlir_encodings.machine.interpreter import Effect
from mlir_encodings.terms import FALSE, TRUE, Term, all_of
from mlir_encodings.values import MemRef
from mlir_encodings.windows import fresh_index, same_index, within
from mlir_validator.engines.outputs import shared_buffers
from mlir_validator.engines.runs import Run


class Breach(Enum):
    """What follows on an input where a demand is not met."""

    REFUTES = auto()
    UNSURE = auto()
    """No proof, and no counterexample either, since the runs may have parted ways for no reason."""
    UNPROVABLE = auto()
    """No proof. The run is still one that the target may take, so its other faults count."""


@dataclass(frozen=True)
class Demand:
    """A condition on both runs that is not about elements."""

    condition: Term
    broken: str
    breach: Breach = Breach.REFUTES


def _differ_in_markers(first: Op, second: Op) -> bool:
    """Passes add and drop attributes of their own, and an opaque op does not say which."""
    fewer, more = sorted((first.attributes, second.attributes), key=len)
    return first.name == second.name and len(fewer) < len(more) and fewer.items() <= more.items()


def _overlap_alike(ours: Effect, theirs: Effect) -> Term:
    """Memrefs that share a buffer on one side share one on the other, at the same places."""
    alike = TRUE
    for roles in combinations([role for role in ours.memrefs if role in theirs.memrefs], 2):
        sides = [[effect.memrefs[role] for role in roles] for effect in (ours, theirs)]
        shared = [{p.buffer for p in a.places} & {p.buffer for p in b.places} for a, b in sides]
        if any(shared):
            alike &= all_of(map(_same_view, *sides)) if all(shared) else FALSE
    return alike


def _same_view(first: MemRef, second: MemRef) -> Term:
    if len(first.places) != 1 or len(second.places) != 1:
        return FALSE
    point = fresh_index(first.shape, "at")
    ours, theirs = (memref.places[0].window.forward(point) for memref in (first, second))
    same = same_index(ours, theirs) if len(ours) == len(theirs) else FALSE
    return within(point, first.shape).implies(same)


def demands(source: Run[Machine], target: Run[Machine]) -> list[Demand]:
    first, second = source.machine, target.machine
    found = [
        Demand(
            first.state(ours).live.implies(second.state(theirs).live),
            f"the target frees {ours.name}, and the source does not",
        )
        for ours, theirs in shared_buffers(first, second)
    ]
    found += [
        Demand(
            ~(effect.guard & other.guard & effect.number.eq(other.number)),
            f"the source performs {effect.name} (line {effect.op.location.line}) where the "
            f"target performs {other.name} (line {other.op.location.line})",
            Breach.UNSURE if _differ_in_markers(effect.op, other.op) else Breach.REFUTES,
        )
        for effect in first.effects
        for other in second.effects
        if effect.name != other.name
    ]
    found += [
        Demand(poison.implies(source.poison_memrefs[at]), f"result {at} is a poison memref")
        for at, poison in target.poison_memrefs.items()
        if at in source.poison_memrefs
    ]
    for ours, theirs, breach in (
        (first.open_results, second.open_results, Breach.UNSURE),
        (first.unprovable, second.unprovable, Breach.UNPROVABLE),
    ):
        found += [
            Demand(~condition, f"in the target, {reason}", breach)
            for reason, condition in theirs.items()
            if ours.get(reason, FALSE) is FALSE
        ]
    found += [
        Demand(
            (effect.guard & other.guard & effect.number.eq(other.number)).implies(
                _overlap_alike(effect, other)
            ),
            f"the memrefs handed to {effect.name} may overlap in another way",
            Breach.UNPROVABLE,
        )
        for effect in first.effects
        for other in second.effects
        if effect.name == other.name and len(effect.memrefs) > 1
    ]
    counts = f"the source has {first.effect_count}, and the target {second.effect_count}"
    found.append(
        Demand(first.effect_count.eq(second.effect_count), f"of calls and opaque ops, {counts}")
    )
    return [demand for demand in found if demand.condition is not TRUE]
