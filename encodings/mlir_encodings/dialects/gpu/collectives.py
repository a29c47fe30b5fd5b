"""Ops that pass values between threads. They order no access of memory."""

from collections.abc import Callable, Sequence
from functools import partial

from mlir_encodings.dialects.gpu.subgroups import Lane, subgroup_size
from mlir_encodings.dialects.gpu.team import PerThread, Team
from mlir_encodings.dialects.shared.atomic_kinds import combine
from mlir_encodings.dialects.shared.composing import neutral_elements
from mlir_encodings.dialects.shared.trees import Combine, tree_reduction
from mlir_encodings.errors import Malformed
from mlir_encodings.ir import I1, FloatType, Op, ScalarType
from mlir_encodings.ir.traits import Terminator, UsesSubgroups
from mlir_encodings.machine import Machine
from mlir_encodings.registry import declare, encodes
from mlir_encodings.terms import FALSE, ZERO, Term, bit_xor, ceil_div, integer, product
from mlir_encodings.values import Data, Scalar, choose
from mlir_encodings.values.typing_rules import result_type
from mlir_encodings.values.windows import Index


def _across(lane: Term, offset: Term) -> Term:
    """An offset that is above all bits of the lane is added, which keeps its bounds known."""
    is_above = offset.is_literal and offset.low % (1 << max(lane.high, 0).bit_length()) == 0
    return lane + offset if is_above and lane.low >= 0 else bit_xor(lane, offset)


_PARTNERS: dict[str, Callable[[Term, Term], Term]] = {
    "xor": _across,
    "up": lambda lane, offset: lane - offset,
    "down": lambda lane, offset: lane + offset,
    "idx": lambda lane, offset: offset,
}

declare("gpu.yield", traits={Terminator})


@encodes("gpu.barrier")
@encodes("gpu.all_reduce", attributes={"op", "uniform"})
@encodes("gpu.shuffle", attributes={"mode"}, traits={UsesSubgroups})
@encodes(
    "gpu.subgroup_reduce",
    attributes={"op", "uniform", "cluster_size", "cluster_stride"},
    traits={UsesSubgroups},
)
def by_one_thread(m: Machine, op: Op, *operands: Data) -> None:
    """In a kernel, its `Workgroup` runs them for all threads at once."""
    raise op.unsupported("outside of a kernel")


def _spelled_kind(op: Op) -> str:
    """The kind of reduction that its region is, or nothing."""
    (step, *rest), names = op.body().ops, op.body().arguments
    is_plain = not (step.flags("overflowFlags") or step.flags("fastmath"))
    if {*step.operands} != {*names} or not is_plain or [x.operands for x in rest] != [step.results]:
        return ""
    kind = step.name.removeprefix("arith.")
    return kind if kind in neutral_elements(result_type(op)) else ""


def _kind(m: Machine, op: Op, type: ScalarType) -> tuple[Scalar, Combine]:
    kind = op.keyword("op").split()[-1] if "op" in op.attributes else _spelled_kind(op)
    if kind in ("add", "mul", "and", "or", "xor"):
        kind += "f" if isinstance(type, FloatType) else "i"
    if kind not in neutral_elements(type):
        raise op.invalid(f"cannot combine values of type {type} by {kind}")
    return Scalar.constant(type, neutral_elements(type)[kind]), partial(combine, m, kind)


def all_reduce(team: Team, op: Op, value: PerThread) -> list[PerThread]:
    m, terms = team.m, team.table(value, op.results[0].type)
    team.require_all_or_none(is_promised=bool(op.attributes.get("uniform")))

    def by_its_region(held: Scalar, term: Scalar) -> Scalar:
        [result] = m.run_block(op.body(), (held, term))
        if not isinstance(result, Scalar):
            raise Malformed("a reduction gives the wrong type")
        return result

    if len(op.regions[0]) > 1:
        raise op.unsupported("with branches in its region")
    with m.under(team.is_active(team.first)):
        if "op" in op.attributes or _spelled_kind(op):
            start, step = _kind(m, op, terms.element_type)
            result = tree_reduction(m, team.shape, start, terms.at, step)
        else:
            start = terms.at(team.first)
            result = tree_reduction(
                m, team.shape, start, terms.at, by_its_region, lambda at: sum(at, ZERO) > 0
            )
    return [PerThread.of(result)]


def _takes_part(team: Team, lane: Lane, number: Term) -> Term:
    exists = lane.exists(number)
    return exists if exists is FALSE else exists & team.is_active(lane.thread(number))


def subgroup_reduce(team: Team, op: Op, value: PerThread) -> list[PerThread]:
    """Over the lanes that take part. All of a cluster get one result."""
    m, size, terms = team.m, subgroup_size(team.m), team.table(value, op.results[0].type)
    count, stride = op.attribute("cluster_size", int, size), op.attribute("cluster_stride", int, 1)
    span, (start, step) = count * stride, _kind(m, op, result_type(op))

    def check(thread: Index) -> None:
        lane, is_active = Lane.of(m, thread, team.shape), team.is_active(thread)
        m.require(~is_active | (integer(span) <= size), "a subgroup has only {} lanes", size)
        if op.attributes.get("uniform"):
            alike = is_active.eq(team.is_active(lane.thread()))
            m.require(alike, "thread {} parts from others of its subgroup", thread)

    def reduced(point: Index) -> Scalar:
        subgroup, run, first, *element = point
        lane = Lane(subgroup, run * span + first, size, team.shape)

        def term(at: Index) -> Scalar:
            return terms.at((*lane.thread(lane.number + at[0] * stride), *element))

        def takes_part(at: Index) -> Term:
            return _takes_part(team, lane, lane.number + at[0] * stride)

        return tree_reduction(m, (integer(count),), start, term, step, takes_part)

    m.for_each(team.shape, check)
    clusters = (
        ceil_div(product(team.shape), integer(size)),
        *map(integer, (size // span or 1, stride)),
    )
    results = m.tabulate((*clusters, *terms.shape[3:]), terms.element_type, reduced)

    def result(point: Index) -> Scalar:
        lane = Lane.of(m, point[:3], team.shape)
        return results.at((lane.subgroup, lane.number // span, lane.number % stride, *point[3:]))

    return [team.tabulated(terms.shape, terms.element_type, result)]


def shuffle(team: Team, op: Op, *operands: PerThread) -> list[PerThread]:
    m, types = team.m, (value.type for value in op.operands)
    values, offsets, widths = map(team.table, operands, types)
    partner = _PARTNERS[op.keyword("mode").split()[-1]]
    unspecified = m.unspecified(values.element_type, values.shape)

    def check(thread: Index) -> None:
        lane, is_active = Lane.of(m, thread, team.shape), team.is_active(thread)
        first, width = lane.thread(), widths.at(thread).signed
        is_wanted = team.is_active(first) & (lane.number < widths.at(first).signed)
        m.require(is_active | ~is_wanted, "thread {} takes no part in the shuffle", thread)
        with m.under(is_active):
            m.indices((offsets.at(thread), widths.at(thread)), "a lane")
            m.require(team.is_active(first), "thread {} takes no part in the shuffle", first)
            m.require(width.eq(widths.at(first).signed), "the width differs between lanes")
            m.require(lane.exists(width - 1), "its subgroup has no {} lanes", width)

    def route(thread: Index) -> tuple[Term, Term, Index]:
        lane, width = Lane.of(m, thread, team.shape), widths.at(thread).signed
        other = partner(lane.number, offsets.at(thread).signed)
        return lane.number < width, (other >= 0) & (other < width), lane.thread(other)

    def moved(point: Index) -> Scalar:
        is_inside, has_partner, other = route(point[:3])
        given = choose(
            has_partner, values.at((*other, *point[3:])), Scalar.poisoned(values.element_type)
        )
        return choose(is_inside, given, unspecified.at(point))

    def is_valid(thread: Index) -> Scalar:
        is_inside, has_partner, _ = route(thread)
        return Scalar.boolean(is_inside & has_partner)

    m.for_each(team.shape, check)
    return [
        team.tabulated(values.shape, values.element_type, moved),
        team.tabulated(team.shape, I1, is_valid),
    ]


COLLECTIVES: dict[str, Callable[..., Sequence[PerThread]]] = {
    "gpu.all_reduce": all_reduce,
    "gpu.shuffle": shuffle,
    "gpu.subgroup_reduce": subgroup_reduce,
}
