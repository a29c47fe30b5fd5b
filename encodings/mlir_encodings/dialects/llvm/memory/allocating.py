"""`alloca`, the heap, and the ends of lifetimes."""

from collections.abc import Mapping
from dataclasses import field

from mlir_encodings.assumptions import BYTE_LIMIT, FITS_IN_MEMORY
from mlir_encodings.dialects.llvm.memory.addresses import new_address
from mlir_encodings.dialects.llvm.memory.data_layout import I64, WORD, alignment_of, size_of
from mlir_encodings.dialects.llvm.memory.shaping import shaped
from mlir_encodings.dialects.shared.buffers import end_on_stack, release
from mlir_encodings.dialects.shared.layouts import assume_countable
from mlir_encodings.ir import Op, Type, VectorType
from mlir_encodings.ir.traits import Allocates
from mlir_encodings.ir.types import least_shape
from mlir_encodings.ir.uses import users
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import TRUE, ZERO, Term, all_of, boolean, fits, wrap
from mlir_encodings.values import Buffer, MemRef, Place, Scalar, Tensor
from mlir_encodings.values.pointers import Allocation, Pointer

MALLOC_ALIGNMENT = 16


def allocate(m: Machine, size: Term, alignment: int, on_heap: bool) -> Pointer:
    """`size` is in bytes."""
    m.require_effects_allowed()
    has_room = (size >= 0) & (size < BYTE_LIMIT * (1 if m.is_source else 2))
    m.assume(has_room, FITS_IN_MEMORY)
    assume_countable(m, size)
    m.approximate_unless(has_room | boolean(m.is_source), "no machine may have room for a buffer")
    cell, shape = shaped(m, size)
    contents = fresh = m.unspecified(I64 if cell == WORD else cell, shape)
    if cell == WORD:
        contents = Tensor(shape, WORD, lambda at: Scalar(WORD, fresh.at(at).unsigned))
    home = m.memory.allocate(contents, freeable=on_heap)
    buffer = home.places[0].buffer
    allocation = Allocation(home, (ZERO, size), *new_address(m, buffer, alignment), is_untyped=True)
    m.memory.allocations[buffer] = allocation
    m.memory.stack += [] if on_heap else [buffer]
    return Pointer.to(allocation)


def size_in(m: Machine, size: Scalar) -> Term:
    """As an unsigned number. A proof goes by the one that it was computed as, if that fits."""
    m.index(size, "a size")
    if not m.prefers_guesses or (number := size.unsigned).kind != "wrap":
        return size.unsigned
    m.approximate_unless(fits(number.args[0], *number.data), "a size may wrap")
    return number.args[0]


@encodes("llvm.alloca", attributes={"alignment", "elem_type"}, traits={Allocates})
def alloca(m: Machine, op: Op, count: Scalar) -> Pointer:
    if not isinstance(element := op.attributes.get("elem_type"), Type):
        raise op.invalid("needs an element type")
    number = size_in(m, count)
    alignment = op.attribute("alignment", int, 0) or alignment_of(element)
    if isinstance(element, VectorType) and element.is_scalable and len(element.shape) == 1:
        [lanes] = least_shape(element)
        number, element = number * m.vscale, VectorType((lanes or 1,), element.element)
    return allocate(m, number * size_of(element), alignment, on_heap=False)


def free(m: Machine, pointer: Pointer) -> None:
    m.require(~pointer.poison, "poison is freed")
    for aim in pointer.aims:
        if (allocation := aim.allocation) is None:
            m.approximate_unless(
                ~aim.guard | aim.offset.eq(0), "an address may be in any allocation"
            )
            continue
        buffer, guard = allocation.buffer, aim.guard
        if allocation.is_raw:
            m.approximate_unless(~guard | (allocation.extent[1] > 0), "null may be freed")
        is_first = wrap(aim.offset - allocation.freed_at, 64).eq(0)
        m.require(
            guard.implies(is_first), "{} is freed by another pointer than its own", buffer.name
        )
        home = allocation.home
        places = (Place(buffer, buffer.whole, guard),)
        release(m, MemRef(home.shape, home.element_type, places, home.offset, home.strides))


@dataclass(frozen=True, eq=False)
class _Mark(Pointer):
    """What `stacksave` gives."""

    below: Mapping[Buffer, Term] = field(default_factory=dict)
    """The stack, and when each of its buffers was live."""


@encodes("llvm.intr.stacksave")
def stacksave(m: Machine, op: Op) -> Pointer:
    uses = (user.name for user in users(m.calls[-1], op.results[0]))
    if any(name != "llvm.intr.stackrestore" for name in uses):
        raise op.unsupported("for anything but restoring the stack")
    return _Mark((), below={x: m.memory.state(x).live for x in m.memory.stack})


@encodes("llvm.intr.stackrestore")
def stackrestore(m: Machine, op: Op, mark: Pointer) -> None:
    if not isinstance(mark, _Mark):
        raise op.unsupported("of anything but what 'llvm.intr.stacksave' gave")
    is_current = all_of(was.implies(m.memory.state(x).live) for x, was in mark.below.items())
    m.approximate_unless(is_current, "the stack may have been restored to before this mark")
    for buffer in (each for each in m.memory.stack if each not in mark.below):
        end_on_stack(m, buffer)
    if m.path is TRUE:
        m.memory.stack = [each for each in m.memory.stack if each in mark.below]
