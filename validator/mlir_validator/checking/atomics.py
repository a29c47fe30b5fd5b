"""Atomic updates that a target has lost. No other thread runs here, so no run shows that."""

from mlir_encodings.ir.traits import Accesses, Destinations
from mlir_validator.checking.obligations.problem import Function, Problem

Touched = set[tuple[str, Accesses]]


def _writers(function: Function) -> tuple[int, int]:
    """How many of its ops write atomically, and how many otherwise."""
    accesses = [x for op in function.ops if (x := op.trait(Accesses)) and x.writes]
    atomic = sum(each.is_atomic for each in accesses)
    return atomic, len(accesses) - atomic + sum(op.has(Destinations) for op in function.ops)


def lost_atomicity(problem: Problem, ours: Touched, theirs: Touched) -> str | None:
    """Why a proof does not stand, if plain accesses may have taken the place of an atomic one."""
    (atomic, plain), (kept, other) = _writers(problem.source), _writers(problem.target)
    updated = {name for name, access in ours if access.is_atomic}
    new = [access for name, access in theirs - ours if name in updated and not access.is_atomic]
    # A loop around a compare-and-swap starts from a plain load.
    retries = any(x.may_refuse for op in problem.target.ops if (x := op.trait(Accesses)))
    if (kept < atomic and other > plain) or any(x.writes or not retries for x in new):
        return "an atomic update may have become a plain access, which another thread could tell"
    return None
