"""Moving a counterexample to a vscale that machines have: the least power of two that shows it."""

from contextlib import suppress
from dataclasses import replace

from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import VSCALE, Inputs
from mlir_validator.checking.replay.whole import Replayed, replay
from mlir_validator.checking.solving.budget import Budget, Deadline, TimedOut
from mlir_validator.checking.solving.shrinking import SHRINKING_SHARE

_WORK = 60_000


def at_usual_vscale(found: Replayed, deadline: Deadline) -> Replayed:
    inputs, budget = found.witness.inputs, Budget(deadline.share(SHRINKING_SHARE), _WORK)
    if not found.problem.is_scalable or found.source is None:
        return found
    old = inputs.vscale.low
    with suppress(OutOfReach, TimedOut):
        for vscale in (1 << n for n in range((old - 1).bit_length() + 1) if 1 << n != old):
            moved = Inputs(inputs.sizes | {VSCALE: vscale}, inputs.contents, True, inputs.aliases)
            again = replay(found.problem, replace(found.witness, inputs=moved), budget)
            if again is not None and again.failure.kind == found.failure.kind:
                return again
    return found
