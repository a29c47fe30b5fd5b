"""Conversions and copies. Each is modelled as a copy, though MLIR may make it an alias."""

from dataclasses import replace

from mlir_encodings.dialects.bufferization.sharing import sharing_in
from mlir_encodings.dialects.shared.buffer_uses import uses_of
from mlir_encodings.dialects.shared.buffers import (
    copy_into,
    new_buffer,
    require_same_shape,
    uninitialised,
)
from mlir_encodings.dialects.shared.layouts import with_open_layout
from mlir_encodings.ir import Op, Value
from mlir_encodings.ir.symbols import is_definition, name_of, symbol_table
from mlir_encodings.ir.traits import Allocates, Destinations, View, second_operand
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import FALSE, TRUE
from mlir_encodings.values import Data, MemRef, Origin, Scalar, Tensor


def _may_show(m: Machine, op: Op) -> bool:
    return sharing_in(m).copy_differs_from_alias(op)


def _check_restrict(m: Machine, op: Op) -> None:
    """A target may not have more `restrict` ops with a rival than its source function has."""
    if m.is_source or not sharing_in(m).has_rival(op):
        return

    def count(function: Op) -> int:
        return sum(map(sharing_in(m, function).has_rival, function.walk()))

    functions = symbol_table(m.semantics.source_module or m.module).paths
    alike = [x for x in functions if is_definition(x) and name_of(x) == name_of(m.calls[-1])]
    if count(m.calls[-1]) > max(map(count, alike), default=0):
        m.open_if(TRUE, "a 'restrict' tensor is not the only one of its buffer", is_usual=True)


def _aliasing(op: Op) -> str:
    return f"'{op.name}' may alias its operand, and one is changed while the other is in use"


@encodes(
    "bufferization.to_tensor",
    attributes={"restrict", "writable"},
    traits={View, Destinations(lambda op: op.operands if op.attributes.get("writable") else ())},
)
def to_tensor(m: Machine, op: Op, memref: MemRef) -> Tensor:
    contents = m.memory.as_tensor(memref)
    _check_restrict(m, op)
    if _may_show(m, op):
        m.perhaps_aliased(contents, memref, _aliasing(op))
    if m.is_source and op.attributes.get("writable"):
        m.memory.writes.update({place.buffer: TRUE for place in memref.places})
    # A target that lends a buffer of the caller's puts it at risk just as a source does.
    lent = [p for p in memref.places if p.buffer.writable and not p.buffer.is_poison]
    places = lent if m.is_source else [place for place in memref.places if place.buffer.observed]
    if places and sharing_in(m).is_written_in_place(op):
        writable = replace(memref, places=tuple(places))
        with m.memory.accessing(is_certain=False):
            m.memory.write(
                writable, Tensor.splat(memref.shape, Scalar.poisoned(memref.element_type))
            )
    return contents


@encodes(
    "bufferization.to_buffer", "bufferization.to_memref", attributes={"read_only"}, traits={View}
)
def to_buffer(m: Machine, op: Op, tensor: Tensor) -> MemRef:
    """The result has the layout and the owner of whatever buffer holds the tensor."""
    lenders, function = sharing_in(m).lenders(op.operands[0]), m.calls[-1]
    given = function.regions[0][0].arguments
    is_borrowed = bool(lenders) and sharing_in(m).is_only_a_view(op.operands[0])
    memref = m.memory.allocate(tensor, not op.attributes.get("read_only"), freeable=not is_borrowed)
    buffer = memref.places[0].buffer
    buffer.origin, buffer.is_lent = Origin.BORROWED if is_borrowed else Origin.COPY_OR_ALIAS, True
    if len(m.calls) == 1 and op.operands[0] in given:
        name = f"the buffer of argument {given.index(op.operands[0])}"
    else:
        site = f"{'source' if m.is_source else 'target'}'s buffer {m.choices.ordinal()}"
        name = f"the {site} (run {m.choices.instance(site)[0]})"
    memref = with_open_layout(m, memref, name, op.results[0].type)
    uses = uses_of(m.module, [(function, op.results[0])])
    is_written = sharing_in(m).is_written(op.results[0]) or (uses.writes and not uses.escapes)
    if buffer.writable and is_written:
        _note_overwriting(m, op, lenders)
    if buffer.writable and _may_show(m, op):
        return m.perhaps_aliased(tensor, memref, _aliasing(op))
    return memref


def _note_overwriting(m: Machine, op: Op, lenders: list[Value]) -> None:
    given = m.calls[-1].regions[0][0].arguments
    for lender in lenders:
        if lender in given and len(m.calls) == 1:
            m.memory.overwritten[given.index(lender)] = (
                m.memory.overwritten.get(given.index(lender), FALSE) | m.path
            )
        elif lender not in given:
            m.open_if(TRUE, f"'{op.name}' may give the buffer of a constant to write to", True)


@encodes("bufferization.clone")
def clone(m: Machine, op: Op, memref: MemRef) -> MemRef:
    if _may_show(m, op):
        # It is lowered to a copy, so that is what a counterexample may take a target's to be.
        m.open_if(TRUE, _aliasing(op), is_usual=True)
    copy = new_buffer(m, m.memory.read(memref))
    if m.is_source:
        copy.places[0].buffer.origin = Origin.COPY_OR_ALIAS
    return copy


@encodes("bufferization.alloc_tensor", attributes={"memory_space"}, traits={Allocates})
def alloc_tensor(m: Machine, op: Op, *operands: Data) -> Data:
    sizes, copied, hint = op.segments(operands, 3)
    if hint:
        raise op.unsupported("with a size hint")
    return copied[0] if copied else uninitialised(m, op.results[0].type, sizes)


@encodes(
    "bufferization.materialize_in_destination",
    attributes={"restrict", "writable"},
    traits={Destinations(second_operand, is_read=False)},
)
def materialize_in_destination(
    m: Machine, op: Op, source: Tensor, destination: Tensor | MemRef
) -> Tensor | None:
    if isinstance(destination, MemRef):
        _check_restrict(m, op)
        copy_into(m, source, destination)
        return None
    require_same_shape(m, source, destination)
    return source


@encodes("bufferization.dealloc_tensor")
def dealloc_tensor(m: Machine, op: Op, tensor: Tensor) -> None:
    """Tensors are values, so this means nothing as long as it is plainly the last use."""
    if sharing_in(m).is_used_after(op, op.operands[0]):
        raise op.unsupported("on a tensor that may be used afterwards")
