"""Following one value of a replay back to where it came from."""

from collections import deque
from collections.abc import Iterator, Sequence

from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Selects, Twin
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine.inputs import InputElement
from mlir_encodings.origins import Moved
from mlir_encodings.registry import ANY_ORDER
from mlir_encodings.terms import TRUE
from mlir_encodings.values import Scalar
from mlir_validator.checking.replay.machine import Computed

_MOST_ANCESTORS = 20_000


def unmoved(scalar: Scalar) -> Scalar:
    """The value before any op carried it from one place to another."""
    while isinstance(scalar.origin, Moved):
        scalar = scalar.origin.value
    return scalar


def _parents(scalar: Scalar) -> Sequence[Scalar]:
    origin = scalar.origin
    if isinstance(origin, Moved):
        return (origin.value,)
    if not isinstance(origin, Computed):
        return ()
    if not origin.op.has(Selects):
        return origin.operands
    condition, then, otherwise = origin.operands
    return condition, then if condition.truth is TRUE else otherwise


def ancestors(scalar: Scalar) -> Iterator[Scalar]:
    """`scalar`, and what it was made from, the nearest first."""
    pending, seen = deque([scalar]), {scalar}
    while pending and len(seen) < _MOST_ANCESTORS:
        yield (current := pending.popleft())
        new = [parent for parent in dict.fromkeys(_parents(current)) if parent not in seen]
        pending += new
        seen.update(new)


def inputs_behind(scalar: Scalar) -> list[InputElement]:
    origins = (each.origin for each in ancestors(scalar))
    found = dict.fromkeys(origin for origin in origins if isinstance(origin, InputElement))
    return sorted(found, key=lambda origin: (origin.name, [part.low for part in origin.index]))


def poison_trail(scalar: Scalar) -> list[Scalar]:
    """From the first value that was poison to `scalar`."""
    trail = [scalar]
    while parent := next((each for each in _parents(trail[-1]) if each.poison is TRUE), None):
        trail.append(parent)
    return trail[::-1]


@dataclass(frozen=True)
class Chain:
    """The runs of one binary op that each took the result of the run before."""

    op: Op
    start: Scalar
    terms: list[Scalar]


def chain_behind(last: Computed) -> Chain | None:
    """None unless `last` continues an accumulation."""

    def earlier(step: Computed, side: int) -> Computed | None:
        origin = unmoved(step.operands[side]).origin
        return origin if isinstance(origin, Computed) and origin.op is last.op else None

    rule = ANY_ORDER.get((last.op.trait(Twin) or last.op).name)
    sides = () if rule is None else (0, 1) if rule.commutes else (0,)
    side = next((side for side in sides if earlier(last, side)), None)
    if side is None:
        return None
    steps = [last]
    while step := earlier(steps[-1], side):
        steps.append(step)
    terms = [step.operands[1 - side] for step in reversed(steps)]
    return Chain(last.op, steps[-1].operands[side], terms)
