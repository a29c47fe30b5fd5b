"""The ops that stand between tensors and buffers. Each conversion is a copy of the contents."""

from dataclasses import replace

from mlir_encodings.buffers import (
    copy_into,
    new_buffer,
    release,
    require_same_shape,
    uninitialised,
)
from mlir_encodings.ir import Op, TensorType, Value
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import FALSE, Term, any_of
from mlir_encodings.uses import block_of, users
from mlir_encodings.values import Data, MemRef, Scalar, Tensor

LENT = "a buffer that the source lends to a writable tensor may hold anything afterwards"
_ALIASING = (
    "tensor.cast", "tensor.collapse_shape", "tensor.expand_shape", "tensor.extract_slice",
    "tensor.reshape",
)  # fmt: skip


def _may_be_written(function: Op, tensor: Value) -> bool:
    """Whether bufferization may place the result of some op in the buffer of `tensor`."""
    for user in users(function, tensor):
        if user.name in _ALIASING:
            written = _may_be_written(function, user.results[0])
        elif user.name.startswith("linalg.") or user.name == "tensor.insert_slice":
            first = 1 if user.name == "tensor.insert_slice" else -len(user.results)
            written = bool(user.results) and tensor in user.operands[first:]
        elif user.name == "bufferization.materialize_in_destination":
            written = user.operands[1] is tensor
        else:
            written = any(isinstance(result.type, TensorType) for result in user.results)
        if written:
            return True
    return False


@encodes("bufferization.to_tensor", attributes={"restrict", "writable"})
def to_tensor(m: Machine, op: Op, memref: MemRef) -> Tensor:
    contents = m.read(memref)
    # A target that lends a buffer of the caller's puts it at risk just as a source does.
    places = [p for p in memref.places if p.buffer.writable and (m.is_source or p.buffer.observed)]
    if places and op.attributes.get("writable") and _may_be_written(m.calls[-1], op.results[0]):
        m.assumptions.add(LENT)
        writable = replace(memref, places=tuple(places))
        m.write(writable, Tensor.splat(memref.shape, Scalar.poisoned(memref.element_type)))
    return contents


@encodes("bufferization.to_buffer", "bufferization.to_memref", attributes={"read_only"})
def to_buffer(m: Machine, op: Op, tensor: Tensor) -> MemRef:
    return new_buffer(m, tensor, writable=not op.attributes.get("read_only"))


@encodes("bufferization.clone")
def clone(m: Machine, op: Op, memref: MemRef) -> MemRef:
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
    block, [freed] = block_of(m.calls[-1], op), op.operands
    local = freed in block.arguments or any(freed in each.results for each in block.ops)
    later = [inner for each in block.ops[block.ops.index(op) + 1 :] for inner in each.walk()]
    if not local or block.ops[-1].successors or any(freed in each.operands for each in later):
        raise op.unsupported("on a tensor that may be used afterwards")


def _share_buffer(first: MemRef, second: MemRef) -> Term:
    pairs = ((a, b) for a in first.places for b in second.places if a.buffer is b.buffer)
    return any_of(a.guard & b.guard for a, b in pairs)


@encodes("bufferization.dealloc")
def dealloc(m: Machine, op: Op, *operands: Data) -> list[Data]:
    owned, flags, others = op.segments(operands, 3)
    memrefs, retained = ([x for x in xs if isinstance(x, MemRef)] for xs in (owned, others))
    claims = list(zip(memrefs, map(m.condition, flags), strict=True))
    for position, (memref, frees) in enumerate(claims):
        frees &= ~any_of(_share_buffer(memref, other) for other in retained)
        frees &= ~any_of(flag & _share_buffer(memref, other) for other, flag in claims[:position])
        places = [replace(place, guard=place.guard & frees) for place in memref.places]
        release(m, replace(memref, places=tuple(p for p in places if p.guard is not FALSE)))
    return [
        Scalar.boolean(any_of(flag & _share_buffer(memref, kept) for memref, flag in claims))
        for kept in retained
    ]
