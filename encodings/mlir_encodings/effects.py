"""Ops whose meaning lies outside the program. Both programs get the same answers from there."""

from collections.abc import Sequence
from dataclasses import replace

from mlir_encodings.assumptions import FRESH_RESULTS
from mlir_encodings.buffers import RETURNED
from mlir_encodings.global_buffers import global_memref, global_name, shared_globals
from mlir_encodings.ir import MemRefType, Op, ShapedType, Type
from mlir_encodings.layouts import strided_layout
from mlir_encodings.machine import Machine, OutOfReach
from mlir_encodings.machine.interpreter import Escape
from mlir_encodings.machine.memory import view_of
from mlir_encodings.terms import FALSE, TRUE, Term, any_of, integer
from mlir_encodings.typing_rules import scalar_type
from mlir_encodings.values import Buffer, Data, MemRef, Scalar, Tensor


def _outline(type: Type) -> str:
    """What casts and bufferization leave of a type."""
    rank = len(type.shape) if isinstance(type, ShapedType) else None
    return f"{scalar_type(type)}" + ("" if rank is None else f"[{', '.join('?' * rank)}]")


def _held(m: Machine, memref: MemRef) -> tuple[Tensor, ...]:
    return tuple(m.state(place.buffer).contents for place in memref.places)


def _still_there(m: Machine, escape: Escape) -> Term:
    places = escape.memref.places
    return escape.guard & any_of(place.guard & m.state(place.buffer).live for place in places)


def _same_view(first: MemRef, second: MemRef) -> bool:
    def key(memref: MemRef) -> object:
        places = [(place.buffer, place.guard) for place in memref.places]
        return places, memref.shape, memref.offset, memref.strides

    return key(first) == key(second)


def _scribble(m: Machine, memref: MemRef, name: str, prefix: Sequence[Term], when: Term) -> None:
    """Let the outside write what it likes wherever `memref` is writable."""
    places = [replace(p, guard=p.guard & when) for p in memref.places if p.buffer.writable]
    contents = m.inputs.tensor(name, memref.element_type, memref.shape, prefix)
    m.write(replace(memref, places=tuple(places)), contents)


def perform(m: Machine, op: Op, what: str, operands: Sequence[Data]) -> list[Data]:
    """Run `op` as the effect `what`, and give its results.

    The outside reads and then overwrites the memrefs among the operands, the public globals,
    and the memrefs that it knows from earlier effects.
    """
    with m.perhaps_accessing():
        return _perform(m, op, what, operands)


def _perform(m: Machine, op: Op, what: str, operands: Sequence[Data]) -> list[Data]:
    inputs, outputs = (", ".join(_outline(x.type) for x in xs) for xs in (op.operands, op.results))
    name = f"{what}({inputs})" + (f" -> ({outputs})" if outputs else "")
    passed = {f"operand {at}": data for at, data in enumerate(operands) if isinstance(data, MemRef)}
    returns_memref = any(isinstance(result.type, MemRefType) for result in op.results)
    if (m.variables or m.loop_depth) and (passed or m.escapes or returns_memref):
        raise OutOfReach("a buffer is shared with the outside in a loop", op.location)
    shared = {global_name(m, each): global_memref(m, each) for each in shared_globals(m.module)}
    earlier = [
        (escape, when)
        for escape in m.escapes
        if not any(_same_view(escape.memref, memref) for memref in passed.values())
        if (m.path & (when := _still_there(m, escape))) is not FALSE
    ]
    seen = [m.read(data) if isinstance(data, MemRef) else data for data in operands]
    seen += [m.read(memref) for memref in shared.values()]
    changed = [each for each in earlier if _held(m, each[0].memref) != each[0].known]
    for escape, when in changed:
        with m.under(when):
            seen += [Scalar.boolean(when), Scalar.index(escape.number), m.read(escape.memref)]
    visible = [*shared, *(f"an earlier {escape.role}" for escape, _ in changed)]
    number = m.effect(
        f"{name} with {', '.join(visible)}" if visible else name,
        [data for data in seen if isinstance(data, Scalar | Tensor)],
        shared | passed,
    )
    for escape, when in earlier:
        prefix = (number, escape.number)
        _scribble(m, escape.memref, f"an earlier {escape.role} after {name}", prefix, when)
    for role, memref in (shared | passed).items():
        _scribble(m, memref, f"{role} after {name}", (number,), TRUE)
    roles = [f"{RETURNED} {position}" for position in range(len(op.results))]
    results = [
        _answer(m, f"{role} of {name}", result.type, number)
        for role, result in zip(roles, op.results, strict=True)
    ]
    _remember(m, number, passed | dict(zip(roles, results, strict=True)))
    return results


def _remember(m: Machine, number: Term, handed: dict[str, Data]) -> None:
    """Note that the outside now knows these memrefs, and what every memref that it knows holds."""
    if m.path is TRUE:
        m.escapes = [replace(escape, known=_held(m, escape.memref)) for escape in m.escapes]
    for role, data in handed.items():
        if isinstance(data, MemRef):
            if any(each.guard is TRUE and _same_view(each.memref, data) for each in m.escapes):
                continue
            role = f"{role} ({data.element_type}, rank {data.rank})"
            m.escapes.append(Escape(data, m.path, number, role, _held(m, data)))


def _answer(m: Machine, name: str, type: Type, number: Term) -> Data:
    element = scalar_type(type)
    if not isinstance(type, ShapedType):
        return m.inputs.element(name, element, (number,))

    def numbered() -> str:
        if number.constant is None:
            raise OutOfReach("it is not known how many effects come before", m.op.location)
        return f"{name} (effect {number.constant})"

    def part(static: int | None, what: str) -> Term:
        return m.inputs.size(f"{numbered()}.{what}") if static is None else integer(static)

    shape = [part(size, f"dim{axis}") for axis, size in enumerate(type.shape)]
    contents = m.inputs.tensor(name, element, shape, (number,))
    if not isinstance(type, MemRefType):
        return contents
    m.assumptions.add(FRESH_RESULTS)
    # Only the source's counts as seen, since the target may write to what was a tensor there.
    seen = TRUE if m.is_source else FALSE
    buffer = Buffer(numbered(), contents, lambda _: seen, freeable=True)
    memref = view_of(m.external(buffer.name, lambda: buffer))
    if memref.places[0].buffer is not buffer:
        raise OutOfReach("a call returns a buffer on more than one path", m.op.location)
    if layout := strided_layout(type):
        strides = tuple(part(step, f"stride{axis}") for axis, step in enumerate(layout.strides))
        return replace(memref, offset=part(layout.offset, "offset"), strides=strides)
    return memref
