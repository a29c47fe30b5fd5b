"""Loads, stores and atomic updates."""

import math

from mlir_encodings.dialects.llvm.memory.cells import (
    after,
    load_scalar,
    pointer_for,
    store_scalar,
    word_for,
)
from mlir_encodings.dialects.llvm.memory.data_layout import (
    WORD,
    alignment_of,
    offsets_of,
    padding_of,
    size_of,
)
from mlir_encodings.dialects.llvm.memory.lanes import load_lanes, store_lanes
from mlir_encodings.dialects.llvm.undefined import any_value
from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.ir import (
    AggregateType,
    ComplexType,
    IntegerType,
    Op,
    PointerType,
    ScalarType,
    StructType,
    Type,
    VectorType,
)
from mlir_encodings.ir.traits import Accesses
from mlir_encodings.machine import Machine, OutOfReach
from mlir_encodings.registry import encodes
from mlir_encodings.values import Data, Scalar, Tensor, choose
from mlir_encodings.values.aggregates import Aggregate, fields_of
from mlir_encodings.values.pointers import Pointer
from mlir_encodings.values.typing_rules import scalar_type

_OF_AN_ACCESS = {"alignment", "nontemporal", "ordering"}
_MONOTONIC, _ACQUIRE_RELEASE = 2, 6
_UPDATES = {
    1: "addi", 2: "subi", 3: "andi", 5: "ori", 6: "xori", 7: "maxsi", 8: "minsi", 9: "maxui",
    10: "minui", 11: "addf", 12: "subf", 13: "maxnumf", 14: "minnumf", 19: "maximumf",
    20: "minimumf",
}  # fmt: skip


def _as_complex(pointer: Pointer, type: Type) -> ComplexType | None:
    """The type of the elements that `pointer` is at, if they are complex and `type` is one's."""
    cells = {aim.allocation.home.element_type for aim in pointer.aims if aim.allocation}
    cell = cells.pop() if len(cells) == 1 else None
    is_whole = isinstance(cell, ComplexType) and type == StructType((cell.part, cell.part))
    return cell if is_whole and isinstance(cell, ComplexType) else None


def load_value(m: Machine, pointer: Pointer, type: Type, alignment: int = 1) -> Data:
    if complex := _as_complex(pointer, type):
        return Aggregate(tuple(load_scalar(m, pointer, complex, alignment).parts))
    if isinstance(type, AggregateType):
        fields = zip(type.fields, offsets_of(type), strict=False)
        return Aggregate(
            tuple(load_value(m, after(pointer, at), x, 1 if at else alignment) for x, at in fields)
        )
    if isinstance(type, PointerType):
        return pointer_for(m, load_scalar(m, pointer, WORD, alignment))
    if isinstance(type, VectorType) and isinstance(type.element, ScalarType):
        return load_lanes(m, pointer, m.shape_of(type), scalar_type(type), alignment)
    return load_scalar(m, pointer, scalar_type(type), alignment)


def _pad(m: Machine, pointer: Pointer, start: int, end: int) -> None:
    """Padding gets any value. What was poison may stay so, as when the store is split."""
    size = math.gcd(start, end, size_of(WORD))
    type = IntegerType(8 * size)
    for place in (after(pointer, at) for at in range(start, end, size)):
        new, old = any_value(m, "padding", type), load_scalar(m, place, type)
        store_scalar(m, place, Scalar(type, new.value, old.poison))


def store_value(m: Machine, pointer: Pointer, value: Data, type: Type, alignment: int = 1) -> None:
    if _as_complex(pointer, type):
        real, imaginary = fields_of(value)
        assert isinstance(real, Scalar) and isinstance(imaginary, Scalar)
        if m.is_source:
            m.doubt_if(real.poison.ne(imaginary.poison), "a complex number is poison as a whole")
        store_scalar(m, pointer, Scalar.complex(real, imaginary), alignment)
    elif isinstance(type, AggregateType):
        for part, field, at in zip(fields_of(value), type.fields, offsets_of(type), strict=False):
            store_value(m, after(pointer, at), part, field, 1 if at else alignment)
        for start, end in padding_of(type):
            _pad(m, pointer, start, end)
    elif isinstance(value, Tensor):
        store_lanes(m, pointer, value, alignment)
    elif isinstance(value, Pointer | Scalar):
        word = word_for(m, value) if isinstance(value, Pointer) else value
        store_scalar(m, pointer, word, alignment)
    else:
        raise m.op.unsupported(f"of the type {type}")


def _alignment(op: Op, type: Type, ordering: int = 0) -> int:
    if op.attribute("ordering", int, ordering) != ordering:
        raise op.unsupported("with this atomic ordering")
    return op.attribute("alignment", int, 0) or alignment_of(type)


@encodes("llvm.load", attributes=_OF_AN_ACCESS, traits={Accesses(reads=True)})
def load(m: Machine, op: Op, pointer: Pointer) -> Data:
    type = op.results[0].type
    return load_value(m, pointer, type, _alignment(op, type))


@encodes("llvm.store", attributes=_OF_AN_ACCESS, traits={Accesses(writes=True, stored=0)})
def store(m: Machine, op: Op, value: Data, pointer: Pointer) -> None:
    type = op.operands[0].type
    store_value(m, pointer, value, type, _alignment(op, type))


@encodes("llvm.intr.prefetch", attributes={"cache", "hint", "rw"}, traits={Accesses()})
def prefetch(m: Machine, op: Op, pointer: Pointer) -> None:
    """Any address may be prefetched, and nothing comes of it."""


def _held(m: Machine, op: Op, pointer: Pointer, like: Data) -> Scalar:
    """What an atomic op finds. Only the orderings that memrefs are lowered to have a model."""
    if not isinstance(like, Scalar):
        raise op.unsupported("of anything but a number")
    if m.memory.accesses is not None:
        raise OutOfReach("an atomic update runs in a parallel loop", op.location)
    return load_scalar(m, pointer, like.type, _alignment(op, like.type, _ACQUIRE_RELEASE))


@encodes(
    "llvm.atomicrmw",
    attributes={"alignment", "bin_op", "ordering"},
    traits={Accesses(reads=True, writes=True, stored=1, is_atomic=True)},
)
def atomicrmw(m: Machine, op: Op, pointer: Pointer, value: Data) -> Scalar:
    old, kind = _held(m, op, pointer, value), op.attribute("bin_op", int)
    assert isinstance(value, Scalar)
    if kind and kind not in _UPDATES:
        raise op.unsupported(f"of kind {kind}")
    store_scalar(m, pointer, scalar_op(m, f"arith.{_UPDATES[kind]}", old, value) if kind else value)
    return old


@encodes(
    "llvm.cmpxchg",
    attributes={"alignment", "failure_ordering", "success_ordering"},
    traits={Accesses(reads=True, writes=True, stored=2, is_atomic=True, may_refuse=True)},
)
def cmpxchg(m: Machine, op: Op, pointer: Pointer, expected: Data, new: Data) -> Aggregate:
    orderings = [op.attribute(f"{when}_ordering", int) for when in ("success", "failure")]
    if orderings != [_ACQUIRE_RELEASE, _MONOTONIC]:
        raise op.unsupported("with these atomic orderings")
    old = _held(m, op, pointer, expected)
    assert isinstance(expected, Scalar) and isinstance(new, Scalar)
    if old.element is not expected.element:
        m.approximate_unless(~old.poison & ~expected.poison, "a comparison with poison is open")
    is_same = old.signed.eq(expected.signed)
    store_scalar(m, pointer, choose(is_same, new, old))
    return Aggregate((old, Scalar.boolean(is_same)))
