"""Where buffers come from, and where they end."""

from collections.abc import Sequence

from mlir_encodings.dialects.memref.byte_views import with_typed_buffers
from mlir_encodings.dialects.shared.affine_maps import apply_map
from mlir_encodings.dialects.shared.buffers import (
    in_stack_scope,
    new_buffer,
    release,
    uninitialised,
)
from mlir_encodings.dialects.shared.global_buffers import GLOBAL_ATTRIBUTES, global_memref
from mlir_encodings.ir import AffineMap, MemRefType, Op, SymbolRef
from mlir_encodings.ir.strides import strides_of
from mlir_encodings.ir.symbols import symbol_table
from mlir_encodings.ir.traits import (
    Allocates,
    EndsStack,
    Forwards,
    Frees,
    GetsGlobal,
    Global,
    RunsOnce,
    Terminator,
)
from mlir_encodings.ir.uses import users
from mlir_encodings.machine import Machine
from mlir_encodings.registry import declare, encodes
from mlir_encodings.terms import all_of
from mlir_encodings.values import Data, MemRef, Scalar, Tensor, choose
from mlir_encodings.values.windows import Index, same_index

declare("memref.alloca_scope.return", traits={Terminator})
declare("memref.global", traits={Global}, attributes=GLOBAL_ATTRIBUTES)

BY_INDEX = (
    "affine.load", "affine.store", "linalg.", "memref.copy", "memref.dealloc", "memref.dim",
    "memref.load", "memref.store", "affine.prefetch", "memref.prefetch",
)  # fmt: skip


def _mapped_layout(op: Op) -> AffineMap | None:
    type = op.results[0].type
    layout = type.layout if isinstance(type, MemRefType) and strides_of(type) is None else None
    if isinstance(layout, AffineMap):
        return None if layout == AffineMap.projection(layout.dims, range(layout.dims)) else layout
    return None


def _require_only_indexed(
    m: Machine, op: Op, layout: AffineMap, shape: Index, symbols: Index
) -> None:
    """A layout cannot show if it keeps the elements apart, and nothing asks for addresses."""
    if not all(user.name.startswith(BY_INDEX) for user in users(m.calls[-1], op.results[0])):
        raise op.unsupported("with an affine map as its layout, for more than loads and stores,")

    def apart(points: Index) -> None:
        first, second = points[: len(shape)], points[len(shape) :]
        place, other = (apply_map(m, layout, point + symbols) for point in (first, second))
        alone = same_index(place, other).implies(same_index(first, second))
        reason = "the layout of a new buffer may make its elements overlap, or precede its start"
        m.approximate_unless(alone & all_of(part >= 0 for part in place), reason)

    m.for_each(shape * 2, apart)


@encodes("memref.alloc", "memref.alloca", attributes={"alignment"}, traits={Allocates})
def alloc(m: Machine, op: Op, *operands: Scalar) -> MemRef:
    sizes, symbols = op.segments(operands, 2)
    return allocated(m, op, sizes, symbols, on_heap=op.name == "memref.alloc")


def allocated(
    m: Machine, op: Op, sizes: Sequence[Scalar], symbols: Sequence[Scalar], on_heap: bool
) -> MemRef:
    given = m.indices(symbols, "a part of a layout")
    contents = uninitialised(m, op.results[0].type, sizes)
    if layout := _mapped_layout(op):
        _require_only_indexed(m, op, layout, contents.shape, given)
        memref = m.memory.allocate(contents, freeable=on_heap)
    else:
        memref = new_buffer(m, contents, freeable=on_heap, symbols=given)
    if not on_heap:
        m.memory.stack.append(memref.places[0].buffer)
    return with_typed_buffers(m, op, memref)


@encodes("memref.alloca_scope", traits={RunsOnce, Forwards, EndsStack})
def alloca_scope(m: Machine, op: Op) -> list[Data]:
    return in_stack_scope(m, lambda: m.run_block(op.body()))


@encodes("memref.dealloc", traits={Frees})
def dealloc(m: Machine, op: Op, memref: MemRef) -> None:
    release(m, memref)


@encodes("memref.realloc", attributes={"alignment"}, traits={Allocates})
def realloc(m: Machine, op: Op, source: MemRef, *size: Scalar) -> MemRef:
    old, new = m.memory.read(source), uninitialised(m, op.results[0].type, size)
    release(m, source)
    contents = Tensor(
        new.shape, new.element_type, lambda at: choose(at[0] < old.shape[0], old.at(at), new.at(at))
    )
    return new_buffer(m, contents)


@encodes("memref.get_global", attributes={"name"}, traits={GetsGlobal})
def get_global(m: Machine, op: Op) -> MemRef:
    reference = op.attribute("name", SymbolRef)
    declaration = symbol_table(m.module).resolve(reference, m.calls[-1])
    if declaration is None or declaration.name != "memref.global":
        raise op.invalid(f"names {reference}, which is not a global")
    if m.thread and declaration in m.thread.globals:
        return m.thread.globals[declaration]
    return global_memref(m, declaration)
