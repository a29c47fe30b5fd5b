"""Reading and writing."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from mlir_encodings.dialects.shared.alignment import require_aligned_access
from mlir_encodings.dialects.shared.atomic_kinds import ASSIGN, combine, kind_named
from mlir_encodings.dialects.shared.buffers import copy_into
from mlir_encodings.dialects.shared.cells import load_cell, store_cell
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Accesses, Destinations, Terminator, second_operand
from mlir_encodings.ir.uses import users
from mlir_encodings.machine import Machine, OutOfReach
from mlir_encodings.machine.memory import ATOMICALLY
from mlir_encodings.registry import declare, encodes
from mlir_encodings.values import Data, MemRef, Scalar
from mlir_encodings.values.typing_rules import result_type

_ATOMIC = Accesses(reads=True, writes=True, is_atomic=True)

declare("memref.atomic_yield", traits={Terminator})


@encodes("memref.load", attributes={"nontemporal", "alignment"}, traits={Accesses(reads=True)})
def load(m: Machine, op: Op, memref: MemRef, *index: Scalar) -> Data:
    require_aligned_access(m, memref, position := m.indices(index))
    return load_cell(m, memref, position)


@encodes(
    "memref.store",
    attributes={"nontemporal", "alignment"},
    traits={Accesses(writes=True, stored=0)},
)
def store(m: Machine, op: Op, value: Data, memref: MemRef, *index: Scalar) -> None:
    require_aligned_access(m, memref, position := m.indices(index))
    store_cell(m, memref, position, value)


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
    if m.memory.accesses is not None and not _commutes_with_all_others(m, m.op):
        # Atomic updates do not race, and their outcome depends on the schedule.
        raise OutOfReach("an atomic update runs in a parallel loop", m.op.location)
    position = m.indices(index)
    with m.memory.accessing(is_certain=True, through=ATOMICALLY):
        old = m.load(memref, position)
        m.store(memref, position, change(old))
    return old


@lru_cache(maxsize=4)
def _kinds_in(module: Op) -> set[object]:
    atomics = (op for op in module.walk() if op.name == "memref.atomic_rmw")
    return {(op.attributes.get("kind"), op.results[0].type) for op in atomics}


def _commutes_with_all_others(m: Machine, op: Op) -> bool:
    """Whether every order of the module's atomic updates leaves the same, and none can tell."""
    if op.name != "memref.atomic_rmw" or m.memory.storage.hides_races:
        return False
    kind = kind_named(op, op.attribute("kind", int), result_type(op))
    is_exact = kind != ASSIGN and not kind.endswith("f")
    return is_exact and len(_kinds_in(m.module)) == 1 and not users(m.calls[-1], op.results[0])


@encodes("memref.atomic_rmw", attributes={"kind"}, traits={_ATOMIC})
def atomic_rmw(m: Machine, op: Op, value: Scalar, memref: MemRef, *index: Scalar) -> Scalar:
    kind = kind_named(op, op.attribute("kind", int), value.type)
    return _update(m, memref, index, lambda held: combine(m, kind, held, value))


@encodes("memref.generic_atomic_rmw", traits={_ATOMIC})
def generic_atomic_rmw(m: Machine, op: Op, memref: MemRef, *index: Scalar) -> Scalar:
    def change(held: Scalar) -> Scalar:
        [new] = m.run_block(op.body(), [held])
        if not isinstance(new, Scalar) or new.type != held.type:
            raise op.invalid("must yield the element type of its memref")
        return new

    return _update(m, memref, index, change)
