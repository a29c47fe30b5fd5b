"""Conversions and copies. Each is modelled as a copy, though MLIR may make it an alias."""

from dataclasses import replace

from mlir_encodings.buffers import copy_into, new_buffer, require_same_shape, uninitialised
from mlir_encodings.dialects.bufferization.sharing import sharing_in
from mlir_encodings.ir import Op
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import TRUE
from mlir_encodings.values import Data, MemRef, Scalar, Tensor

LENT = "a buffer that the source lends to a writable tensor may hold anything afterwards"


def _may_show(m: Machine, op: Op) -> bool:
    return sharing_in(m).copy_differs_from_alias(op)


def _aliasing(op: Op, memref: MemRef) -> str:
    """It names the caller's buffers, since a source's freedom with one is none with another."""
    names = sorted({place.buffer.name for place in memref.places if place.buffer.observed})
    operand = " or ".join(names) or "its operand"
    return f"'{op.name}' may alias {operand}, and one is changed while the other is in use"


@encodes("bufferization.to_tensor", attributes={"restrict", "writable"})
def to_tensor(m: Machine, op: Op, memref: MemRef) -> Tensor:
    contents = m.as_tensor(memref)
    if _may_show(m, op):
        m.perhaps_aliased(contents, memref, _aliasing(op, memref))
    # A target that lends a buffer of the caller's puts it at risk just as a source does.
    lent = [p for p in memref.places if p.buffer.writable and not p.buffer.is_poison]
    places = [place for place in lent if m.is_source or place.buffer.observed]
    if places and sharing_in(m).is_written_in_place(op):
        m.assumptions.add(LENT)
        writable = replace(memref, places=tuple(places))
        with m.perhaps_accessing():
            m.write(writable, Tensor.splat(memref.shape, Scalar.poisoned(memref.element_type)))
    return contents


@encodes("bufferization.to_buffer", "bufferization.to_memref", attributes={"read_only"})
def to_buffer(m: Machine, op: Op, tensor: Tensor) -> MemRef:
    if op.attributes.get("read_only"):
        return new_buffer(m, tensor, writable=False)
    copy = new_buffer(m, tensor)
    return m.perhaps_aliased(tensor, copy, _aliasing(op, copy)) if _may_show(m, op) else copy


@encodes("bufferization.clone")
def clone(m: Machine, op: Op, memref: MemRef) -> MemRef:
    if _may_show(m, op):
        # It is lowered to a copy, so that is what a counterexample may take a target's to be.
        m.unprovable_if(TRUE, _aliasing(op, memref))
        if m.is_source:
            m.unreplayable_if(TRUE, _aliasing(op, memref))
    return new_buffer(m, m.read(memref))


@encodes("bufferization.alloc_tensor", attributes={"memory_space"})
def alloc_tensor(m: Machine, op: Op, *operands: Data) -> Data:
    sizes, copied, hint = op.segments(operands, 3)
    if hint:
        raise op.unsupported("with a size hint")
    return copied[0] if copied else uninitialised(m, op.results[0].type, sizes)


@encodes("bufferization.materialize_in_destination", attributes={"restrict", "writable"})
def materialize_in_destination(
    m: Machine, op: Op, source: Tensor, destination: Tensor | MemRef
) -> Tensor | None:
    if isinstance(destination, MemRef):
        copy_into(m, source, destination)
        return None
    require_same_shape(m, source, destination)
    return source


@encodes("bufferization.dealloc_tensor")
def dealloc_tensor(m: Machine, op: Op, tensor: Tensor) -> None:
    """Tensors are values, so this means nothing as long as it is plainly the last use."""
    if sharing_in(m).is_used_after(op, op.operands[0]):
        raise op.unsupported("on a tensor that may be used afterwards")
