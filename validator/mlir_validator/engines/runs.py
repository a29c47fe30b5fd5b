"""Running one side of a problem on a machine, and pairing up what the two sides leave behind."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import combinations, product
from typing import Generic, TypeVar

from mlir_encodings.dialects.func import run_function
from mlir_encodings.errors import Unsupported
from mlir_encodings.ir import Op
from mlir_encodings.machine import CertainUB, Machine
from mlir_encodings.machine.interpreter import Effect, Escape
from mlir_encodings.machine.memory import BufferState
from mlir_encodings.terms import FALSE, TRUE, Term, all_of, fresh_variable
from mlir_encodings.values import Buffer, Data, MemRef, Place, Scalar, Tensor
from mlir_encodings.windows import Index, same_index, within
from mlir_validator.engines.arguments import bind_arguments
from mlir_validator.engines.problem import Problem

M = TypeVar("M", bound=Machine, covariant=True)
Given = TypeVar("Given", bound=Machine)


@dataclass(frozen=True)
class Run(Generic[M]):
    machine: M
    results: list[Tensor] | None
    """Scalars have rank 0, and memrefs give their contents. None if the run ended in UB."""
    poison_memrefs: Mapping[int, Term] = field(default_factory=dict)
    """For each result that is a memref, when it is a poison one."""


def _as_tensor(m: Machine, value: Data) -> Tensor:
    if isinstance(value, Scalar):
        return Tensor.splat((), value)
    if isinstance(value, MemRef):
        return m.as_tensor(value)
    if isinstance(value, Tensor):
        return value
    raise Unsupported("a result of a dialect's own type is not supported", m.op.location)


def run(m: Given, problem: Problem) -> Run[Given]:
    m.op = problem.function(m.is_source).op
    try:
        results = run_function(m, m.op, bind_arguments(m, problem))
        poisons = {at: x.poison for at, x in enumerate(results) if isinstance(x, MemRef)}
        return Run(m, [_as_tensor(m, value) for value in results], poisons)
    except CertainUB:
        return Run(m, None)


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


def _buffers(source: Machine, target: Machine) -> Iterator[tuple[Buffer, Buffer]]:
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
    for ours, theirs in _buffers(first, second):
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
                        _as_tensor(first, ours_),
                        _as_tensor(second, theirs_),
                        happens=same,
                    )
                    for position, (ours_, theirs_) in pairs
                ]
    return found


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
    point = tuple(fresh_variable("at", 0, size.high - 1) for size in first.shape)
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
        for ours, theirs in _buffers(first, second)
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
