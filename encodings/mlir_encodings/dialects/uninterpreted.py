"""Stand-ins for code whose meaning is not known, or need not be. Both programs run it alike."""

from collections.abc import Sequence
from dataclasses import replace

from mlir_encodings.dialects.shared.callees import STATELESS
from mlir_encodings.dialects.shared.effects import perform
from mlir_encodings.ir import I1, INDEX, MemRefType, Op, Type, Value
from mlir_encodings.ir.traits import Accesses, Destinations, Pure, Returns, Uninterpreted
from mlir_encodings.machine import Machine, OutOfReach
from mlir_encodings.machine.control_flow import Branches, Edge
from mlir_encodings.registry import declare, encodes
from mlir_encodings.terms import FALSE, TRUE, Term
from mlir_encodings.values import Data, MemRef, Scalar

_EFFECTFUL, _PURE = "uninterpreted.op", "uninterpreted.pure"
MAY_FREE, HAS_RANGE = "may_free", "has_range"
_BRANCH, _RETURN = "uninterpreted.branch", "uninterpreted.return"


def stand_in(like: Op, label: str, is_pure: bool = False) -> Op:
    """An op with the operands, results and place of `like`. Two with one `label` are the same."""
    name = _PURE if is_pure else _EFFECTFUL
    return Op(name, like.operands, like.results, {"label": label}, location=like.location)


def ending(like: Op, label: str, results: Sequence[Type]) -> list[Op]:
    """As `stand_in`, for the last op of a function's block, with a terminator to follow it.

    It picks a successor and gives the arguments of each. With none, it gives the `results`.
    """
    given = [value.type for block in like.successors for value in block.arguments]
    types = [INDEX, *given] if like.successors else results
    values = tuple(Value(f"%next{at}", type) for at, type in enumerate(types))
    effect = replace(stand_in(like, label), results=(*like.results, *values))
    effect.attributes["ends"] = True
    name = _BRANCH if like.successors else _RETURN
    return [effect, Op(name, values, successors=like.successors, location=like.location)]


def _edges(m: Machine, op: Op, operands: Sequence[Data]) -> list[Edge]:
    which, *given = operands
    assert isinstance(which, Scalar)
    supply, last = iter(given), len(op.successors) - 1
    return [
        Edge(TRUE if at == last else which.signed.eq(at), x, [next(supply) for _ in x.arguments])
        for at, x in enumerate(op.successors)
    ]


declare(_BRANCH, traits={Branches(_edges)})
declare(_RETURN, traits={Returns})


@encodes(
    _EFFECTFUL, attributes={"label", "symbols", "ends", MAY_FREE, HAS_RANGE}, traits={Uninterpreted}
)
def effectful(m: Machine, op: Op, *operands: Data) -> list[Data]:
    if "ends" in op.attributes:
        m.doubt_if(TRUE, "a compiler may know what a terminator passes on, and where to")
    if HAS_RANGE in op.attributes:
        m.doubt_if(TRUE, "an op states the range of its results")
    for place in (x for data in operands if isinstance(data, MemRef) for x in data.places):
        # To a call that would be UB, which would excuse any target. The code may not touch it.
        if not place.buffer.is_poison:
            is_live = place.guard.implies(m.memory.state(place.buffer).live)
            m.approximate_unless(is_live, "it is given a buffer that may have been freed")
    label, number = op.attribute("label", str), m.outside.effect_count
    results = perform(m, op, label, operands)
    if MAY_FREE in op.attributes and not m.inputs.concrete:
        _may_free(m, operands, m.inputs.element(f"{label} frees", I1, (number,)).truth)
    return results


def _loads(op: Op) -> bool:
    reads = op.has(Destinations) or ((access := op.trait(Accesses)) is not None and access.reads)
    return reads and any(isinstance(value.type, MemRefType) for value in op.operands)


def _may_free(m: Machine, operands: Sequence[Data], frees: Term) -> None:
    """From here on, a target may touch such a buffer only where the source does."""
    for place in (x for data in operands if isinstance(data, MemRef) for x in data.places):
        if place.buffer.freeable and m.outside.timeline is not None:
            # A history has the stores in it, but not the loads.
            if not m.is_source and any(map(_loads, m.module.walk())):
                raise OutOfReach("an op without a model may free what is read", m.op.location)
        elif place.buffer.freeable:
            before = m.memory.perhaps_freed.get(place.buffer, FALSE)
            m.memory.perhaps_freed[place.buffer] = before | (m.path & place.guard & frees)


@encodes(_PURE, attributes={"label"}, traits={Uninterpreted, Pure})
def pure(m: Machine, op: Op, *operands: Data) -> list[Data]:
    return perform(m, op, op.attribute("label", str), operands, STATELESS)
