"""Loading and storing vectors, whole or under a mask."""

from collections.abc import Callable, Sequence

from mlir_encodings.dialects.llvm.memory.cells import (
    after,
    converted,
    load_scalar,
    store_scalar,
    targets,
)
from mlir_encodings.dialects.llvm.memory.data_layout import size_of
from mlir_encodings.dialects.llvm.memory.indices import window_at
from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.shared.layouts import is_packed
from mlir_encodings.dialects.shared.support import signature_attributes
from mlir_encodings.dialects.vector.accesses import read_lanes
from mlir_encodings.ir import INDEX, Op, ScalarType
from mlir_encodings.ir.traits import Accesses
from mlir_encodings.machine import Machine, Range
from mlir_encodings.machine.iteration import Mask
from mlir_encodings.registry import encodes
from mlir_encodings.terms import FALSE, ONE, TRUE, ZERO
from mlir_encodings.values import Data, Scalar, Tensor, choose
from mlir_encodings.values.pointers import Pointer, Pointers
from mlir_encodings.values.typing_rules import result_type
from mlir_encodings.values.windows import Index

Addresses = Callable[[Index], Pointer]


def _is_like(pointer: Pointer, type: ScalarType) -> bool:
    """Whether each lane is one element, wherever `pointer` points."""
    homes = (aim.allocation.home for aim in pointer.aims if aim.allocation)
    return all(size_of(home.element_type) == size_of(type) for home in homes)


def _in_a_row(m: Machine, pointer: Pointer, type: ScalarType) -> Addresses:
    if is_packed(type):
        raise m.op.unsupported(f"of a vector of {type}, whose lanes are packed,")
    return lambda lane: after(pointer, lane[0] * size_of(type))


def _retyped(m: Machine, vector: Tensor, type: ScalarType) -> Tensor:
    if vector.element_type == type:
        return vector
    return m.tabulate(vector.shape, type, lambda at: converted(m, vector.at(at), type))


def _gather(
    m: Machine, shape: Index, at: Addresses, alignment: int, on: Mask | None, rest: Tensor
) -> Tensor:
    def read(lane: Index) -> Scalar:
        with m.under(is_on := on(lane) if on else TRUE):
            found = load_scalar(m, at(lane), rest.element_type, alignment)
        return choose(is_on, found, rest.at(lane))

    return m.tabulate(shape, rest.element_type, read)


def _scatter(m: Machine, at: Addresses, value: Tensor, alignment: int, on: Mask | None) -> None:
    def write(lane: Index, _: Sequence[Data]) -> Sequence[Data]:
        def store() -> Sequence[Data]:
            store_scalar(m, at(lane), value.at(lane), alignment)
            return ()

        return m.branch(on(lane) if on else TRUE, store)

    m.loop([Range(ZERO, value.shape[0])], (), write)


def _require_usable(
    m: Machine, pointer: Pointer, shape: Index, alignment: int, on: Mask | None
) -> None:
    """An access with no lane on touches nothing."""

    def check(lane: Index) -> None:
        with m.under(on(lane) if on else TRUE):
            list(targets(m, pointer, alignment))

    m.for_each(shape if on else (), check)


def load_lanes(
    m: Machine,
    pointer: Pointer,
    shape: Index,
    type: ScalarType,
    alignment: int,
    on: Mask | None = None,
    rest: Tensor | None = None,
) -> Tensor:
    at, result = _in_a_row(m, pointer, type), rest or Tensor.splat(shape, Scalar.poisoned(type))
    _require_usable(m, pointer, shape, alignment, on)
    if not _is_like(pointer, type):
        return _gather(m, shape, at, 1, on, result)
    with m.under(FALSE):
        found = list(targets(m, pointer))
    fallback = result
    for aim, home in found:
        with m.under(aim.guard):
            window = window_at(m, aim, shape, (ONE,), on)
            other = _retyped(m, fallback, home.element_type)
            lanes = _retyped(m, read_lanes(m, home, window, on, other.at), type)
        result = choose(aim.guard, lanes, result)
    return result


def store_lanes(
    m: Machine, pointer: Pointer, value: Tensor, alignment: int, on: Mask | None = None
) -> None:
    at = _in_a_row(m, pointer, value.element_type)
    _require_usable(m, pointer, value.shape, alignment, on)
    if not _is_like(pointer, value.element_type):
        _scatter(m, at, value, 1, on)
        return
    with m.under(FALSE):
        found = list(targets(m, pointer))
    for aim, home in found:
        with m.under(aim.guard):
            window = window_at(m, aim, value.shape, (ONE,), on, how="written")
            lanes = _retyped(m, value, home.element_type)
        m.memory.write(home, lanes, window, on)


def _mask(m: Machine, mask: Tensor) -> Mask:
    m.for_each(mask.shape, lambda lane: m.condition(mask.at(lane), "a lane of a mask"))
    return lambda lane: mask.at(lane).truth


def _passthru(m: Machine, op: Op, given: Tensor | None) -> Tensor:
    return given or Tensor.splat(m.shape_of(op.results[0].type), Scalar.poisoned(result_type(op)))


_READS, _WRITES = Accesses(reads=True), Accesses(writes=True, stored=0)


@encodes("llvm.intr.masked.load", attributes={"alignment", "nontemporal"}, traits={_READS})
def masked_load(
    m: Machine, op: Op, pointer: Pointer, mask: Tensor, rest: Tensor | None = None
) -> Tensor:
    alignment, on = op.attribute("alignment", int) or 1, _mask(m, mask)
    return load_lanes(
        m, pointer, mask.shape, result_type(op), alignment, on, _passthru(m, op, rest)
    )


@encodes("llvm.intr.masked.store", attributes={"alignment"}, traits={_WRITES})
def masked_store(m: Machine, op: Op, value: Tensor, pointer: Pointer, mask: Tensor) -> None:
    store_lanes(m, pointer, value, op.attribute("alignment", int) or 1, _mask(m, mask))


@encodes("llvm.intr.masked.gather", attributes={"alignment"}, traits={_READS})
def gather(
    m: Machine, op: Op, pointers: Pointers, mask: Tensor, rest: Tensor | None = None
) -> Tensor:
    alignment = op.attribute("alignment", int) or size_of(result_type(op))
    return _gather(m, mask.shape, pointers.at, alignment, _mask(m, mask), _passthru(m, op, rest))


@encodes("llvm.intr.masked.scatter", attributes={"alignment"}, traits={_WRITES})
def scatter(m: Machine, op: Op, value: Tensor, pointers: Pointers, mask: Tensor) -> None:
    alignment = op.attribute("alignment", int) or size_of(value.element_type)
    _scatter(m, pointers.at, value, alignment, _mask(m, mask))


def _packed(
    m: Machine, op: Op, pointer: Pointer, type: ScalarType, on: Mask, shape: Index
) -> Addresses:
    """The lanes that are on follow one another."""

    def count_one(_: Index, held: Sequence[Scalar]) -> list[Scalar]:
        return [scalar_op(m, "arith.addi", held[0], Scalar.index(1))]

    def count_before(lane: Index) -> Scalar:
        return m.reduce(lane, [Scalar.index(0)], count_one, ordered=True, mask=on)[0]

    marks = signature_attributes(op, "arg_attrs")
    if {name for _, name in marks} - {"llvm.align"}:
        raise op.unsupported("with these attributes of its operands")
    _require_usable(
        m, pointer, shape, max((x for x in marks.values() if isinstance(x, int)), default=1), on
    )
    counts, at = m.tabulate(shape, INDEX, count_before), _in_a_row(m, pointer, type)
    return lambda lane: at((counts.at(lane).signed,))


@encodes("llvm.intr.masked.expandload", attributes={"arg_attrs"}, traits={_READS})
def expandload(m: Machine, op: Op, pointer: Pointer, mask: Tensor, rest: Tensor) -> Tensor:
    at = _packed(m, op, pointer, rest.element_type, on := _mask(m, mask), mask.shape)
    return _gather(m, mask.shape, at, 1, on, rest)


@encodes("llvm.intr.masked.compressstore", attributes={"arg_attrs"}, traits={_WRITES})
def compressstore(m: Machine, op: Op, value: Tensor, pointer: Pointer, mask: Tensor) -> None:
    at = _packed(m, op, pointer, value.element_type, on := _mask(m, mask), mask.shape)
    _scatter(m, at, value, 1, on)
