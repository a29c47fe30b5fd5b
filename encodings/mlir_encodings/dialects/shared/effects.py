"""Ops whose meaning lies outside the program. Both programs get the same answers from there."""

from collections.abc import Sequence
from dataclasses import replace

from mlir_encodings.assumptions import SIZE_LIMIT, SMALL_SIZES
from mlir_encodings.dialects.shared.callees import Callee
from mlir_encodings.dialects.shared.layouts import spacing, strided_layout, with_open_layout
from mlir_encodings.dialects.shared.support import signature_attributes
from mlir_encodings.ir import (
    I1,
    AggregateType,
    FloatType,
    IntegerType,
    MemRefType,
    Op,
    ScalarType,
    ShapedType,
    Type,
    Value,
)
from mlir_encodings.machine import Halted, Machine, OutOfReach
from mlir_encodings.machine.escapes import hand_out, is_own, reachable, visible
from mlir_encodings.machine.memory import Access, view_of
from mlir_encodings.machine.outside import Timeline
from mlir_encodings.machine.violations import RepeatedEffect
from mlir_encodings.terms import (
    TRUE,
    ZERO,
    Term,
    any_of,
    boolean,
    floats,
    ite,
    lift,
    maximum,
)
from mlir_encodings.values import Buffer, Data, MemRef, Origin, Scalar, Tensor
from mlir_encodings.values.aggregates import flattened, leaf_types, regrouped
from mlir_encodings.values.pointers import holds_pointers
from mlir_encodings.values.typing_rules import scalar_type, with_lanes_as_axes
from mlir_encodings.values.windows import Index

NEVER_RETURNS = "the effect that never returns"
"""Names the input that counts up to it from 1. With 0, all of them return."""
AFTER_A_CALL, HAS_UB = "after a call", "has UB"
_ANYTHING = Callee()
_SMALL = IntegerType(SIZE_LIMIT.bit_length())


def _outline(type: Type) -> str:
    """What casts and bufferization leave of a type."""
    rank = len(type.shape) if isinstance(type, ShapedType) else None
    element = type.element if isinstance(type, ShapedType) else type
    return f"{element if isinstance(element, ShapedType) else scalar_type(type)}" + (
        "" if rank is None else f"[{', '.join('?' * rank)}]"
    )


def perform(
    m: Machine, op: Op, what: str, operands: Sequence[Data], callee: Callee = _ANYTHING
) -> list[Data]:
    """Run `op` as the effect `what`, and give its results.

    The outside sees its operands and every buffer that has escaped, may overwrite those, and may
    never return.
    """
    if any(holds_pointers(value.type) for value in (*op.operands, *op.results)):
        raise op.unsupported("with such a pointer to or from code outside")
    if callee is _ANYTHING and any(_is_aggregate(x) for x in (*op.operands, *op.results)):
        apart = replace(op, operands=_by_leaves(op.operands), results=_by_leaves(op.results))
        return regrouped(op.results, perform(m, apart, what, flattened(operands)))
    inputs, outputs = (", ".join(_outline(x.type) for x in xs) for xs in (op.operands, op.results))
    name = f"{what}({inputs})" + (f" -> ({outputs})" if outputs else "")
    scalars = [data for data in operands if isinstance(data, Scalar)]
    is_scalar = len(scalars) == len(operands)
    is_scalar &= all(isinstance(result.type, ScalarType) for result in op.results)
    timeline = m.outside.timeline
    if callee.is_stateless and is_scalar:
        if not callee.will_return and timeline is not None:
            timeline.effect(name, scalars, may_halt=True)
        elif not callee.will_return:
            if any(each.name == name for each in m.outside.effects):
                is_stuck = m.inputs.size(NEVER_RETURNS).eq(m.outside.effect_count + 1)
                m.doubt_if(is_stuck, "a call that has no state may return as it did before")
            _may_halt(m, m.effect(name, scalars))
        return _apply(m, op, name, scalars, callee)
    if timeline is not None:
        if _is_bufferized(op, callee):
            raise OutOfReach("a call takes or gives a memref in place of a tensor", op.location)
        number = timeline.effect(name, operands, may_halt=not callee.will_return)
    elif m.variables or m.memory.loop_depth:
        raise RepeatedEffect("a loop has calls or opaque ops in it", op.location)
    else:
        with m.memory.accessing(is_certain=False):
            number = _call(m, name, operands, callee)
        if not callee.will_return:
            _may_halt(m, number)
    return [
        _answer(m, name, at, result.type, number, callee) for at, result in enumerate(op.results)
    ]


def _is_aggregate(value: Value) -> bool:
    return isinstance(value.type, AggregateType)


def _by_leaves(values: Sequence[Value]) -> tuple[Value, ...]:
    return tuple(Value(x.name, type) for x in values for _, type in leaf_types(x.type))


def _is_bufferized(op: Op, callee: Callee) -> bool:
    sides = (op.operands, callee.tensor_operands), (op.results, callee.tensor_results)
    return any(isinstance(values[at].type, MemRefType) for values, were in sides for at in were)


def _apply(m: Machine, op: Op, name: str, operands: Sequence[Scalar], callee: Callee) -> list[Data]:
    """The results of a function of the operands alone, which need not be defined for all."""
    key: list[Term] = []
    for operand in operands:
        is_float = isinstance(operand.type, FloatType)
        bits = floats.float_bits(operand.value) if is_float else operand.value
        key += [ite(operand.poison, 0, bits), ite(operand.poison, 1, 0)]
    if m.is_source:
        m.doubt_if(any_of(x.poison for x in operands), "a target may pass any value for poison")
    if callee.will_return:
        undefined = m.inputs.element(f"{name} {HAS_UB}", I1, key).truth
        m.require(~undefined, "{} may have UB on operands that the source does not pass", name)
    types = enumerate(scalar_type(result.type) for result in op.results)
    return [m.inputs.element(f"value {at} of {name}", type, key) for at, type in types]


def _may_halt(m: Machine, number: Term) -> None:
    m.halted |= m.path & m.inputs.size(NEVER_RETURNS).eq(number + 1)
    if m.halted is TRUE:
        raise Halted


def _call(m: Machine, name: str, operands: Sequence[Data], callee: Callee) -> Term:
    passed = {at: data for at, data in enumerate(operands) if isinstance(data, MemRef)}
    known, escapes = set(reachable(m)), dict(m.outside.escapes)
    handed = {
        at: hand_out(m, x, at) for at, x in passed.items() if at not in callee.tensor_operands
    }
    through = {at: {place.buffer for place in each.memref.places} for at, each in handed.items()}

    def accessed(how: str, operands: Sequence[int]) -> list[Buffer]:
        given = {
            buffer for at in operands for buffer in through[at] if how in callee.argument_memory
        }
        if how in callee.other_memory:
            given |= known.union(*(through[at] for at in operands))
        return [each for each in reachable(m) if each in given]

    read = accessed("read", list(handed))
    written = accessed("write", [at for at in handed if at not in callee.unwritten])
    written = [buffer for buffer in written if buffer.observed or buffer.writable]
    # The reads of memrefs that it is handed are among the call's own accesses.
    log, m.memory.accesses = (
        m.memory.accesses,
        None if len(handed) == len(passed) else m.memory.accesses,
    )
    values = [m.memory.as_tensor(data) if isinstance(data, MemRef) else data for data in operands]
    m.memory.accesses = log
    seen = [data for data in values if isinstance(data, Scalar | Tensor)]
    # A call need not overwrite what it may, and a replay shows what comes of that.
    compared = dict.fromkeys(read if m.inputs.concrete else [*read, *written])
    number = m.effect(name, seen, handed, [visible(m, buffer) for buffer in compared])
    _note_accesses(m, read, written, sees_all=callee.other_memory == "readwrite")
    lent = {place.buffer for at in passed.keys() - handed.keys() for place in passed[at].places}
    if lent and callee.tensor_results:
        m.open_if(TRUE, "a bufferized call may return the buffer of an operand", is_usual=True)
    if not lent.isdisjoint(written):
        m.open_if(TRUE, "a call may reach the buffer of a tensor in another way", is_usual=True)
    for buffer in written:
        _clobber(m, buffer, number)
    for at, memref in passed.items():
        if "write" in callee.argument_memory and at not in callee.unwritten:
            if at in callee.tensor_operands:
                _require_own_copy(m, name, at, passed)
            done = [] if at in callee.tensor_operands else written
            _write_operand(m, memref, f"operand {at} after {name}", number, done)
    kept = set[Buffer]().union(*(through[at] for at in handed if at not in callee.unkept))
    m.outside.escapes = escapes | {
        buffer: n for buffer, n in m.outside.escapes.items() if buffer in kept
    }
    for buffer in set[Buffer]().union(*through.values()) - kept - known:
        buffer.known_as = None if buffer.origin is Origin.ARGUMENT else buffer.known_as
    _doubt_what_it_cannot_do(m, name, callee, passed)
    if m.path is TRUE and callee.other_memory == "readwrite":
        m.memory.interference.start_again()
    if m.outside.call_back is not None and "write" in callee.other_memory:
        m.outside.call_back()
    m.outside.has_called = True
    return number


def _require_own_copy(m: Machine, name: str, at: int, passed: dict[int, MemRef]) -> None:
    """A bufferized callee may overwrite an operand that was a tensor."""
    others = [place.buffer for x in passed if x != at for place in passed[x].places]
    for place in passed[at].places:
        may_write = ~place.guard | boolean(place.buffer.writable)
        m.require(may_write, "{} is read-only, and {} may write it", place.buffer.name, name)
        if any(m.memory.storage.may_overlap(place.buffer, other) for other in others):
            m.open_if(TRUE, "a call may write one operand while it reads another", is_usual=True)


def _doubt_what_it_cannot_do(
    m: Machine, name: str, callee: Callee, passed: dict[int, MemRef]
) -> None:
    """The model lets some callees do more than their attributes allow."""
    if not callee.unread.isdisjoint(passed) or (passed and "read" not in callee.argument_memory):
        m.doubt_if(TRUE, "a call does not read all that it is given")
    may_be_spared = callee.own_memory != "readwrite" and (
        callee.will_return or any(each.name == name for each in m.outside.effects[:-1])
    )
    if callee.never_returns or may_be_spared:
        m.doubt_if(TRUE, "a call may not give just any answer")


def _note_accesses(m: Machine, read: list[Buffer], written: list[Buffer], sees_all: bool) -> None:
    for buffer in dict.fromkeys([*read, *written]):
        writes = buffer in written
        if not (sees_all and m.path is TRUE):
            m.memory.interference.touch(buffer, writes and not sees_all)
        if m.memory.accesses is not None:
            for kept, _ in m.memory.storage.cells(buffer, (ZERO,) * buffer.initial.rank):
                m.memory.accesses.append(Access(kept, None, m.path, writes, m.variables, False))


def _is_written(m: Machine, name: str) -> bool:
    """In a replay the outside leaves alone what the witness says nothing of."""
    return not m.inputs.concrete or name in m.inputs.contents


def _clobber(m: Machine, buffer: Buffer, number: Term) -> None:
    type, shape = buffer.initial.element_type, buffer.initial.shape
    name, when = f"{buffer.name} {AFTER_A_CALL}", TRUE
    prefix: Index = (number,)
    if is_own(m, buffer):
        name = f"an escaped buffer ({type}, rank {len(shape)}) {AFTER_A_CALL}"
        prefix, when = (number, m.outside.escapes[buffer]), m.outside.escapes[buffer].ne(0)
    is_real = not (m.inputs.concrete and buffer.origin is Origin.HIDDEN_GLOBAL)
    if is_real and _is_written(m, name):
        marks = [x for op in (*m.calls, m.op) for _, x in signature_attributes(op, "arg_attrs")]
        m.doubt_if(boolean("llvm.readonly" in marks), "a call may write no read-only buffer")
        contents = m.inputs.tensor(name, type, shape, prefix)
        m.memory.storage.clobber(buffer, contents, when)
        if m.path is TRUE and when is TRUE:
            m.outside.left[buffer] = contents


def _write_operand(
    m: Machine, memref: MemRef, name: str, number: Term, written: list[Buffer]
) -> None:
    """For an operand that was a tensor, which has not escaped."""
    places = [at for at in memref.places if at.buffer.writable and not at.buffer.is_poison]
    if not m.inputs.concrete:
        places = [place for place in places if place.buffer not in written]
    if places and _is_written(m, name):
        contents = m.inputs.tensor(name, memref.element_type, memref.shape, (number,))
        m.memory.write(replace(memref, places=tuple(places)), contents)


def _answer(m: Machine, call: str, at: int, type: Type, number: Term, callee: Callee) -> Data:
    type = with_lanes_as_axes(type)
    name, element = f"result {at} of {call}", scalar_type(type)
    if not isinstance(type, ShapedType):
        return m.inputs.element(name, element, (number,))
    if m.outside.timeline is not None:
        return _answer_in_time(m, m.outside.timeline, name, type, number)

    def numbered() -> str:
        if number.constant is None:
            raise OutOfReach("it is not known how many effects come before", m.op.location)
        return f"{name} (effect {number.constant})"

    shape = [
        m.inputs.size(f"{numbered()}.dim{axis}") if size is None else size
        for axis, size in enumerate(m.extents(type))
    ]
    contents = m.inputs.tensor(name, element, shape, (number,))
    if not isinstance(type, MemRefType):
        return contents
    buffer = Buffer(numbered(), contents, freeable=True, origin=Origin.COPY_OR_ALIAS)
    if at not in callee.tensor_results:
        buffer.observed, buffer.known_as = lambda _: TRUE, buffer.name
        buffer.origin, buffer.is_distinct = Origin.RETURNED, at in callee.fresh_results
    buffer.is_lent = at in callee.tensor_results
    buffer.alignment = dict(callee.alignments).get(at, 1)
    if m.memory.external(buffer.name, lambda: buffer) is not buffer:
        raise OutOfReach("a call returns a buffer on more than one path", m.op.location)
    memref = with_open_layout(m, view_of(buffer), buffer.name, type)
    if (layout := strided_layout(type)) and (buffer.known_as or None not in layout.strides):
        buffer.is_spaced = spacing(memref.shape, memref.strides)
    if buffer.known_as is not None:
        m.memory.admit(memref)
    return memref


def _answer_in_time(
    m: Machine, timeline: Timeline, name: str, type: ShapedType, number: Term
) -> Tensor | MemRef:
    """A result whose sizes and layout, too, are unknown functions of the effect's `number`."""

    def part(static: Term | int | None, what: str, is_size: bool = False) -> Term:
        if static is not None:
            return lift(static)
        m.assumptions.add(SMALL_SIZES)
        unknown = m.inputs.element(f"{name}.{what}", _SMALL, (number,)).value
        return maximum(unknown, 0) if is_size else unknown

    shape = [part(size, f"dim{axis}", is_size=True) for axis, size in enumerate(m.extents(type))]
    contents = m.inputs.tensor(name, scalar_type(type), shape, (number,))
    if not isinstance(type, MemRefType):
        return contents
    buffer = Buffer(name, contents, freeable=True, origin=Origin.RETURNED)
    buffer.depth, memref = m.memory.loop_depth, view_of(buffer)
    if layout := strided_layout(type, m.op.location):
        strides = tuple(part(step, f"stride{axis}") for axis, step in enumerate(layout.strides))
        memref = replace(memref, offset=part(layout.offset, "offset"), strides=strides)
        buffer.is_spaced = spacing(memref.shape, strides)
    timeline.receive(memref, number)
    return memref
