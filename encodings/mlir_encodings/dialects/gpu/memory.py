"""The memory of a device, and the kinds of it that a kernel has."""

from mlir_encodings.dialects.memref.allocation import allocated
from mlir_encodings.dialects.memref.byte_views import with_typed_buffers
from mlir_encodings.dialects.shared.buffer_uses import uses_of
from mlir_encodings.dialects.shared.buffers import copy_into, new_buffer, release
from mlir_encodings.ir import DialectAttribute, MemRefType, Op, Type
from mlir_encodings.ir.traits import Allocates, Destinations, Frees, Queued
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import TRUE
from mlir_encodings.values import Data, MemRef, Scalar, Tensor
from mlir_encodings.values.typing_rules import result_type

WORKGROUP, PRIVATE = "workgroup", "private"
_TRANSFER = Destinations(lambda op: op.operands[-2:-1], is_read=False), Queued
_NUMBERED_SPACES: dict[object, str] = {3: WORKGROUP, 5: PRIVATE}


def space_of(type: Type) -> str | None:
    space = type.space if isinstance(type, MemRefType) else None
    if isinstance(space, DialectAttribute):
        return space.body.strip() if space.name == "gpu.address_space" else None
    return _NUMBERED_SPACES.get(space)


def _is_on_device(op: Op) -> bool:
    return op.name == "gpu.alloc" and not op.attributes.get("hostShared")


@encodes("gpu.alloc", attributes={"hostShared"}, traits={Allocates, Queued})
def alloc(m: Machine, op: Op, *operands: Scalar) -> MemRef:
    _, sizes, symbols = op.segments(operands, 3)
    memref = allocated(m, op, sizes, symbols, on_heap=True)
    for place in memref.places:
        place.buffer.allocator = op.name
    if _is_on_device(op):
        m.memory.on_device.update(place.buffer for place in memref.places)
        is_new = not any(map(_is_on_device, (m.semantics.source_module or m.module).walk()))
        if is_new and uses_of(m.module, [(m.calls[-1], op.results[0])]).is_handed_out:
            m.open_if(TRUE, "code on the host is handed memory that only a device may reach")
    return memref


@encodes("gpu.dealloc", traits={Frees, Queued})
def dealloc(m: Machine, op: Op, memref: MemRef) -> None:
    with m.memory.reaching_devices():
        release(m, memref, allocator="gpu.alloc")


@encodes("gpu.memcpy", traits=_TRANSFER)
def memcpy(m: Machine, op: Op, target: MemRef, source: MemRef) -> None:
    with m.memory.reaching_devices():
        copy_into(m, source, target)


@encodes("gpu.memset", traits=_TRANSFER)
def memset(m: Machine, op: Op, target: MemRef, value: Data) -> None:
    if not isinstance(value, Scalar):
        raise op.unsupported("with a value that is not a scalar")
    with m.memory.reaching_devices():
        m.memory.write(target, Tensor.splat(target.shape, value))


@encodes("gpu.wait", traits={Queued})
def wait(m: Machine, op: Op) -> None:
    """An op with a token has no model, so there is nothing to wait for."""


@encodes("gpu.dynamic_shared_memory", traits={Allocates})
def dynamic_shared_memory(m: Machine, op: Op) -> MemRef:
    if m.thread is None:
        raise op.unsupported("outside of a kernel")
    contents = m.unspecified(result_type(op), (m.thread.grid.shared_bytes,))
    return with_typed_buffers(m, op, new_buffer(m, contents, freeable=False))
