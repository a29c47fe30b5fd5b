"""Running one side of a problem on a machine."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from mlir_encodings.dialects.func import run_function
from mlir_encodings.errors import Unsupported
from mlir_encodings.machine import CertainUB, Machine
from mlir_encodings.terms import Term
from mlir_encodings.values import Data, MemRef, Scalar, Tensor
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


def as_tensor(m: Machine, value: Data) -> Tensor:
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
        return Run(m, [as_tensor(m, value) for value in results], poisons)
    except CertainUB:
        return Run(m, None)
