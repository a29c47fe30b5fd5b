"""Making, copying and freeing buffers, for every dialect that does."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

from mlir_encodings.ir import Type
from mlir_encodings.layouts import laid_out
from mlir_encodings.machine import Machine
from mlir_encodings.terms import FALSE, Term
from mlir_encodings.typing_rules import scalar_type, shape_of, with_lanes_as_axes
from mlir_encodings.values import Data, MemRef, Place, Tensor
from mlir_encodings.windows import Index, same_index

RETURNED = "result"
"""Starts the role of a memref that an effect handed to the program."""


def require_sizes(m: Machine, shape: Sequence[Term]) -> None:
    for size in shape:
        m.require(size >= 0, "the size {} is negative", size)


def uninitialised(m: Machine, type: Type, dynamic_sizes: Sequence[Data]) -> Tensor:
    shape = shape_of(type, m.indices(dynamic_sizes, "a size"))
    require_sizes(m, shape)
    return m.unspecified(scalar_type(type), shape)


def new_buffer(
    m: Machine, contents: Tensor, writable: bool = True, freeable: bool = True
) -> MemRef:
    """The result of the running op: a buffer of its type and alignment that holds `contents`."""
    memref = m.allocate(contents, writable, freeable)
    memref.places[0].buffer.alignment = m.op.attribute("alignment", int, 1)
    return laid_out(m, memref, with_lanes_as_axes(m.op.results[0].type))


def require_same_shape(m: Machine, source: Tensor | MemRef, target: Tensor | MemRef) -> None:
    same = same_index(source.shape, target.shape)
    m.require(same, "the shapes {} and {} differ", source.shape, target.shape)


def _require_apart(m: Machine, source: Place, target: Place) -> None:
    rank, locate = len(source.window.shape), target.window.backward

    def check(points: Index) -> None:
        read, index = points[:rank], source.window.forward(points[:rank])
        if locate:
            hit, written = locate(index)
        else:
            written = points[rank:]
            hit = same_index(index, target.window.forward(written))
        m.require(hit.implies(same_index(read, written)), "a copy overlaps its own source")

    with m.under(source.guard & target.guard):
        m.for_each(source.window.shape + (() if locate else target.window.shape), check)


def copy_into(m: Machine, source: Tensor | MemRef, target: MemRef) -> None:
    """As with `memcpy`, the two may be the same elements, but must not overlap otherwise."""
    require_same_shape(m, source, target)
    if isinstance(source, MemRef):
        for first, second in product(source.places, target.places):
            if first.buffer is second.buffer:
                _require_apart(m, first, second)
        source = m.read(source)
    m.write(target, source)


def require_own_allocation(m: Machine, memref: MemRef) -> None:
    """For an op that depends on which allocation `memref` is part of."""
    if any(place.buffer.is_pool for place in memref.places):
        raise m.op.unsupported("on an argument, under --may-alias,")


def release(m: Machine, memref: MemRef) -> None:
    require_own_allocation(m, memref)
    returned = [each.memref for each in m.escapes if each.role.startswith(RETURNED)]
    for place in memref.places:
        if place.is_part:
            m.require(~place.guard, "{} is freed through a subview", place.buffer.name)
        if not m.is_source and any(place.buffer is each.places[0].buffer for each in returned):
            m.unreliable_if(
                place.guard, "a buffer that a call returned may be the caller's to free"
            )
    m.free(memref)


def in_stack_scope(m: Machine, run: Callable[[], list[Data]]) -> list[Data]:
    """The results of `run`, after which the stack allocations that it made are gone."""
    mark = len(m.stack)
    results = run()
    ended = set(m.stack[mark:])
    del m.stack[mark:]
    for place in (place for each in results if isinstance(each, MemRef) for place in each.places):
        if place.buffer in ended:
            m.heap[place.buffer] = replace(m.state(place.buffer), live=FALSE)
    return results
