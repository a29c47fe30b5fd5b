"""Atomic updates that a target has lost. No other thread runs here, so no run shows that."""

from mlir_encodings.ir.traits import Accesses, Destinations
from mlir_validator.checking.obligations.problem import Function, Problem


def _writers(function: Function) -> tuple[int, int]:
    """How many of its ops write atomically, and how many otherwise."""
    accesses = [x for op in function.ops if (x := op.trait(Accesses)) and x.writes]
    atomic = sum(each.is_atomic for each in accesses)
    return atomic, len(accesses) - atomic + sum(op.has(Destinations) for op in function.ops)


def lost_atomicity(problem: Problem) -> str | None:
    """Why a proof does not stand, if a plain write may have taken the place of an atomic one."""
    (atomic, plain), (kept, other) = _writers(problem.source), _writers(problem.target)
    if kept < atomic and other > plain:
        return "an atomic update may have become a plain write, which another thread could tell"
    return None
