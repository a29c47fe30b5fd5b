"""Moving a counterexample to a vscale that machines have: the least power of two that shows it."""

from contextlib import suppress
from dataclasses import replace

from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import VSCALE, Inputs
from mlir_validator.checking.replay.whole import Replayed, replay
from mlir_validator.checking.search.on_arrays import replay_on_arrays
from mlir_validator.checking.solving.budget import Budget, TimedOut
from mlir_validator.checking.solving.shrinking import SHRINKING_SHARE
from mlir_validator.checking.solving.solver import Solver

_WORK = 60_000


def at_usual_vscale(found: Replayed, solver: Solver) -> Replayed:
    inputs, budget = found.witness.inputs, Budget(solver.deadline.share(SHRINKING_SHARE), _WORK)
    if not found.problem.is_scalable or (found.source is None and not found.witness.on_arrays):
        return found
    old = inputs.vscale.low
    with suppress(OutOfReach, TimedOut):
        for vscale in (1 << n for n in range((old - 1).bit_length() + 1) if 1 << n != old):
            moved = Inputs(inputs.sizes | {VSCALE: vscale}, inputs.contents, True, inputs.aliases)
            witness = replace(found.witness, inputs=moved)
            if witness.on_arrays:
                again = replay_on_arrays(found.problem, witness, solver)
            else:
                again = replay(found.problem, witness, budget)
            if again is not None and again.failure.kind == found.failure.kind:
                return again
    return found
