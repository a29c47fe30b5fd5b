"""Which failures among stand-ins are the target's fault, whatever the ops behind them mean."""

from collections import Counter
from dataclasses import replace

from mlir_encodings.dialects.shared.effects import AFTER_A_CALL, HAS_UB, NEVER_RETURNS
from mlir_encodings.ir import I1
from mlir_encodings.ir.traits import Uninterpreted
from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import Contents
from mlir_encodings.machine.outside import Effect
from mlir_encodings.values import Origin, Scalar
from mlir_encodings.values.typing_rules import scalar_type
from mlir_validator.checking.changes.sealing import label_of, stand_ins
from mlir_validator.checking.obligations.traces import Trace
from mlir_validator.checking.replay.machine import ReplayMachine
from mlir_validator.checking.replay.whole import Replayed, Witness, replay
from mlir_validator.checking.solving.budget import Budget

_ANSWERS = (1, 2, 3)


def _shows_in_a_value(found: Replayed, source: Trace[ReplayMachine]) -> bool:
    """Memory counts only as the caller finds it. What it holds at an op may not matter to that."""
    buffers = tuple(f"operand {at} of {x.name}" for x in source.effects for at in x.handed)
    callers = {
        buffer.name
        for buffer in (each.buffer for each in source.memory)
        if buffer.origin in (Origin.ARGUMENT, Origin.GLOBAL) and not buffer.is_private
    }
    return found.failure.kind in ("ub", "shape") or any(
        output.name in callers if output.is_memory else not output.name.startswith(buffers)
        for output in (each.output for each in found.failure.elements)
    )


def _only_reorders(found: Replayed) -> bool:
    """Whether each op gets what it does in some trip of the source, in some order.

    A pure op would not mind the first, nor one that commutes the second.
    """
    if found.source is None or found.target is None or found.failure.kind in ("ub", "shape"):
        return False

    def given(effect: Effect) -> tuple[object, ...]:
        return effect.name, *(x.element if isinstance(x, Scalar) else x for x in effect.operands)

    def in_any_order(operands: tuple[object, ...]) -> object:
        return frozenset(Counter(operands).items())

    trips = {(each.op, in_any_order(given(each))) for each in found.source.effects}
    pairs = zip(found.source.effects, found.target.effects, strict=False)
    moved = [(ours.op, given(theirs)) for ours, theirs in pairs if given(ours) != given(theirs)]
    is_seen = any(not each.output.name.startswith("operand ") for each in found.failure.elements)
    return (
        not is_seen
        and bool(moved)
        and all(op.has(Uninterpreted) and (op, in_any_order(x)) in trips for op, x in moved)
    )


def with_mild_answers(found: Replayed, budget: Budget) -> Replayed | None:
    """The witness, if it also fails where stand-ins return, write nothing, and give small numbers.

    An op's own results keep to some range or rule that a compiler may know. So no one answer of
    theirs may be what the failure needs.
    """
    if found.source is None or found.witness.calls:
        return None
    # It may assume that a condition holds, or ignore an operand by it.
    given = (
        x for each in found.source.effects if each.op.has(Uninterpreted) for x in each.op.operands
    )
    if any(scalar_type(value.type) == I1 for value in given):
        return None
    inputs = found.witness.inputs
    sizes = {name: size for name, size in inputs.sizes.items() if name != NEVER_RETURNS}
    kept = {name: x for name, x in inputs.contents.items() if " after " not in name}
    labels = tuple(label_of(op) for op in stand_ins(found.problem.target))
    kept = {x: kept[x] for x in kept if not (x.startswith(labels) and x.endswith(HAS_UB))}
    names = [name for name in kept if name.startswith("value ")]
    for effect in found.source.effects:
        names += [f"result {at} of {effect.name}" for at in range(len(effect.op.results))]
    replays = []
    handed = [
        f"{place.buffer.name} {AFTER_A_CALL}"
        for effect in found.source.effects
        if effect.op.has(Uninterpreted)
        for each in effect.handed.values()
        for place in each.memref.places
    ]
    answers = [dict.fromkeys(names, Contents(answer)) for answer in _ANSWERS]
    answers += [answers[0] | dict.fromkeys(handed, Contents(1))] if handed else []
    for answer in answers:
        mild = replace(inputs, sizes=sizes, contents=kept | answer)
        try:
            again = replay(found.problem, Witness(mild, found.witness.orders), budget)
        except OutOfReach:
            return None
        if again is None or again.witness.calls or not _shows_in_a_value(again, found.source):
            return None
        if _only_reorders(again):
            return None
        replays.append(again)
    return replays[0]
