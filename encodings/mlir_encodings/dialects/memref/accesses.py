"""Reading and writing."""

from collections.abc import Callable, Sequence

from mlir_encodings.dialects.shared.alignment import refuse_wide_alignment
from mlir_encodings.dialects.shared.atomic_kinds import combine, kind_named
from mlir_encodings.dialects.shared.buffers import copy_into
from mlir_encodings.ir import Op, VectorType
from mlir_encodings.ir.traits import Accesses, Destinations, Terminator, second_operand
from mlir_encodings.machine import Machine, OutOfReach
from mlir_encodings.registry import declare, encodes
from mlir_encodings.terms import ONE, ZERO
from mlir_encodings.values import MemRef, Scalar, Tensor
from mlir_encodings.values.windows import Index, Window, sliced

declare("memref.atomic_yield", traits={Terminator})


def _lanes_at(m: Machine, memref: MemRef, index: Index) -> Window:
    """One element of a memref of vectors."""
    count, lanes = len(index), memref.shape[len(index) :]
    m.require_in_bounds(index, memref.shape[:count])
    offsets, sizes = (*index, *[ZERO] * len(lanes)), (*[ONE] * count, *lanes)
    return sliced(offsets, sizes, [ONE] * memref.rank, dropped=range(count))


@encodes("memref.load", attributes={"nontemporal", "alignment"}, traits={Accesses(reads=True)})
def load(m: Machine, op: Op, memref: MemRef, *index: Scalar) -> Scalar | Tensor:
    refuse_wide_alignment(op, memref)
    if isinstance(op.results[0].type, VectorType):
        return m.memory.read(memref, _lanes_at(m, memref, m.indices(index)))
    return m.load(memref, m.indices(index))


@encodes(
    "memref.store",
    attributes={"nontemporal", "alignment"},
    traits={Accesses(writes=True, stored=0)},
)
def store(m: Machine, op: Op, value: Scalar | Tensor, memref: MemRef, *index: Scalar) -> None:
    refuse_wide_alignment(op, memref)
    if isinstance(value, Tensor):
        m.memory.write(memref, value, _lanes_at(m, memref, m.indices(index)))
    else:
        m.store(memref, m.indices(index), value)


@encodes(
    "memref.prefetch", attributes={"isWrite", "localityHint", "isDataCache"}, traits={Accesses()}
)
def prefetch(m: Machine, op: Op, memref: MemRef, *index: Scalar) -> None:
    """Any address may be prefetched, and nothing comes of it."""


@encodes("memref.copy", traits={Destinations(second_operand, is_read=False)})
def copy(m: Machine, op: Op, source: MemRef, target: MemRef) -> None:
    copy_into(m, source, target)


def _update(
    m: Machine, memref: MemRef, index: Sequence[Scalar], change: Callable[[Scalar], Scalar]
) -> Scalar:
    """Change one element atomically, and give what it held before."""
    if m.memory.accesses is not None:
        # Atomic updates do not race, and their outcome depends on the schedule.
        raise OutOfReach("an atomic update runs in a parallel loop", m.op.location)
    position = m.indices(index)
    old = m.load(memref, position)
    m.store(memref, position, change(old))
    return old


@encodes("memref.atomic_rmw", attributes={"kind"}, traits={Accesses(reads=True, writes=True)})
def atomic_rmw(m: Machine, op: Op, value: Scalar, memref: MemRef, *index: Scalar) -> Scalar:
    kind = kind_named(op, op.attribute("kind", int), value.type)
    return _update(m, memref, index, lambda held: combine(m, kind, held, value))


@encodes("memref.generic_atomic_rmw", traits={Accesses(reads=True, writes=True)})
def generic_atomic_rmw(m: Machine, op: Op, memref: MemRef, *index: Scalar) -> Scalar:
    def change(held: Scalar) -> Scalar:
        [new] = m.run_block(op.body(), [held])
        if not isinstance(new, Scalar) or new.type != held.type:
            raise op.invalid("must yield the element type of its memref")
        return new

    return _update(m, memref, index, change)
