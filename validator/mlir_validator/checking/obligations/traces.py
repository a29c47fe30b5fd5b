"""Running one side of a problem on a machine, and all that the run leaves to be compared."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import field, replace
from typing import Generic, TypeVar

from mlir_encodings.dialects.func import run_entry
from mlir_encodings.dialects.shared.global_buffers import use_globals
from mlir_encodings.dialects.shared.vscale import assume_few_lanes
from mlir_encodings.errors import Unsupported
from mlir_encodings.ir import MemRefType
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import CertainUB, Halted, Machine, Violation
from mlir_encodings.machine.escapes import hand_out, reachable, visible
from mlir_encodings.machine.outside import Effect, Handed, Visible
from mlir_encodings.terms import Term, any_of
from mlir_encodings.values import Buffer, Data, MemRef, Origin, Scalar, Tensor
from mlir_validator.checking.obligations.arguments import bind_arguments
from mlir_validator.checking.obligations.problem import Problem

M = TypeVar("M", bound=Machine, covariant=True)
Given = TypeVar("Given", bound=Machine)


@dataclass(frozen=True)
class Trace(Generic[M]):
    """What one run of one function leaves to be compared."""

    machine: M
    """It made the trace, and knows how. What the trace says is all in the other fields."""
    violations: tuple[Violation, ...]
    effects: tuple[Effect, ...]
    effect_count: Term
    halted: Term
    """When a call does not return. Nothing below then counts."""
    results: list[Tensor] | None
    """Scalars have rank 0, and memrefs give their contents. None if the run ended in UB."""
    handed: Mapping[int, Handed] = field(default_factory=dict)
    """The results that are memrefs."""
    memory: tuple[Visible, ...] = ()
    observations: tuple[tuple[str, Tensor], ...] = ()
    writes: Mapping[str, Term] = field(default_factory=dict)
    """When each argument, and each buffer that a call returned, is written."""


def _may_be_constant(buffer: Buffer) -> bool:
    is_foreign = buffer.origin is Origin.RETURNED and not buffer.is_distinct
    return is_foreign or buffer.origin is Origin.ARGUMENT


def _related(handed: dict[int, Handed]) -> dict[int, Handed]:
    """Results that share a buffer show how they lie in it, the first of them too."""
    counts = Counter(place.buffer for each in handed.values() for place in each.memref.places)

    def is_shared(each: Handed) -> Term:
        return any_of(place.guard for place in each.memref.places if counts[place.buffer] > 1)

    return {at: replace(x, is_known=x.is_known | is_shared(x)) for at, x in handed.items()}


def as_tensor(m: Machine, value: Data) -> Tensor:
    if isinstance(value, Scalar):
        return Tensor.splat((), value)
    if isinstance(value, MemRef):
        return m.memory.as_tensor(value)
    if isinstance(value, Tensor):
        return value
    raise Unsupported("a result of a dialect's own type is not supported", m.op.location)


def run(m: Given, problem: Problem, around: Callable[[str], None] = lambda _: None) -> Trace[Given]:
    """`around` stands for the caller. It runs "before" the function, and "after" it."""
    m.op, m.memory.storage = problem.function(m.is_source).op, problem.storage(m)
    results: list[Tensor] | None = None
    handed, memory = dict[int, Handed](), list[Visible]()
    try:
        arguments = bind_arguments(m, problem)
        assume_few_lanes(m, problem.counted_lanes)
        use_globals(m)
        around("before")
        values = run_entry(m, m.op, arguments)
        for transfer in m.memory.transfers:
            m.open_if(transfer.in_flight, "a transfer is never awaited")
        tensors = [as_tensor(m, value) for value in values]
        types = problem.source.type.results
        around("after")
        memory = [visible(m, buffer) for buffer in reachable(m, at_return=True)]
        handed = {
            at: hand_out(m, value, at, is_result=True)
            for at, value in enumerate(values)
            if isinstance(value, MemRef) and isinstance(types[at], MemRefType)
        }
        kept = {place.buffer for each in handed.values() for place in each.memref.places}
        for value in (x for at, x in enumerate(values) if at not in handed):
            for place in value.places if isinstance(value, MemRef) else ():
                if place.is_only_address:
                    m.approximate_unless(
                        ~place.guard, "a reinterpreted argument is a tensor result"
                    )
                if place.buffer in kept or (place.buffer.observed and place.buffer.writable):
                    m.open_if(place.guard, "other code may change a tensor's buffer", True)
        results = tensors
    except Halted:
        results = []
    except CertainUB:
        pass
    so_far = tuple(m.violations), tuple(m.outside.effects), m.outside.effect_count, m.halted
    writes = {each.name: when for each, when in m.memory.writes.items() if _may_be_constant(each)}
    writes |= {problem.parameters[at].name: when for at, when in m.memory.overwritten.items()}
    return Trace(
        m, *so_far, results, _related(handed), tuple(memory), tuple(m.outside.observations), writes
    )
