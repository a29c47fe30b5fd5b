"""`getelementptr`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from mlir_encodings.dialects.llvm.memory.addresses import (
    address_of,
    may_use_null,
    note_whole_elements,
)
from mlir_encodings.dialects.llvm.memory.data_layout import I64, offsets_of, size_of
from mlir_encodings.dialects.llvm.memory.flow import summands_of
from mlir_encodings.ir import ArrayType, Op, StructType, Type, Value, VectorType
from mlir_encodings.ir.traits import Pure, View
from mlir_encodings.machine import Machine
from mlir_encodings.registry import Encoding, encodes
from mlir_encodings.terms import FALSE, TRUE, ZERO, Term, all_of, any_of, fits, integer, wrap
from mlir_encodings.values import Data, Scalar, Tensor
from mlir_encodings.values.pointers import Aim, Pointer, Pointers, Summand, as_pointer
from mlir_encodings.values.windows import Index

_DYNAMIC = -(1 << 31)
_INBOUNDS, _NUSW, _NUW = 1, 2, 4


@lru_cache(maxsize=4096)
def strides_in(op: Op) -> list[tuple[Value | int, int]]:
    """Each index, with the number of bytes that it counts."""
    element, operands = op.attributes["elem_type"], iter(op.operands[1:])
    if not isinstance(element, Type):
        raise op.invalid("needs an element type")
    type: Type = ArrayType(0, element)
    steps: list[tuple[Value | int, int]] = []
    for raw in op.integers("rawConstantIndices"):
        if isinstance(type, StructType) and 0 <= raw < len(type.fields):
            steps.append((1, offsets_of(type)[raw]))
            type = type.fields[raw]
        elif isinstance(type, ArrayType | VectorType):
            if (index := next(operands, None) if raw == _DYNAMIC else raw) is None:
                raise op.invalid("lacks an index")
            steps.append((index, size_of(type := type.element)))
        else:
            raise op.invalid(f"cannot index into {type}")
    return steps


def _flags(op: Op) -> int:
    flags = op.attribute("noWrapFlags", int, 0) | _INBOUNDS * ("inbounds" in op.attributes)
    return flags | _NUSW * (flags & _INBOUNDS)


def _summands(m: Machine, index: Value | int, value: Term, scale: int) -> Iterator[Summand]:
    sums = summands_of(m.calls[-1], index) if isinstance(index, Value) else []
    parts = [[m.values.get(factor) for factor in factors] for factors in sums]
    known = [tuple(x.value for x in factors if isinstance(x, Scalar)) for factors in parts]
    if sum(map(len, known)) == sum(map(len, sums)) > 1:
        yield from (Summand(factors, scale) for factors in known)
        return
    yield Summand((value,), scale, is_alone=True)


def _leaves(m: Machine, aim: Aim, flags: int, sums: Sequence[Term]) -> Term:
    """When a step from `aim` to one of `sums` leaves the allocation, or the address space."""
    if flags & _INBOUNDS and aim.allocation is None:
        is_null = FALSE if may_use_null(m.op) else aim.offset.eq(0)
        m.approximate_unless(~aim.guard | is_null, "an address may be in any allocation")
        return TRUE
    if flags & _INBOUNDS and aim.allocation is not None:
        with m.under(aim.guard):
            note_whole_elements(m, aim.allocation, *(aim.offset + x for x in (ZERO, *sums)))
        (low, high), offsets = aim.allocation.extent, (aim.offset + x for x in (ZERO, *sums))
        return ~all_of((offset >= low) & (offset <= high) for offset in offsets)
    address = wrap(address_of(m, Pointer.to(aim.allocation, aim.offset)), 64, signed=False)
    steps = [*sums] * bool(flags & _NUSW) + [wrap(sums[-1], 64, False)] * bool(flags & _NUW)
    return ~all_of(fits(address + step, 64, signed=False) for step in steps)


def _unless_poison(m: Machine, index: Scalar) -> Term:
    """A narrow index without its wrap, if flags make it poison wherever that does anything."""
    number = index.signed
    if m.prefers_guesses and index.width < 64 and number.kind == "wrap":
        is_exact = index.poison | fits(number.args[0], *number.data)
        return number.args[0] if m.semantics.is_valid(is_exact) else number
    return number


def _moved(m: Machine, op: Op, base: Pointer, given: Sequence[Scalar]) -> Pointer:
    flags, numbers, poison = _flags(op), iter(given), base.poison
    sums, summands, wraps, moves, unsigned = [ZERO], list[Summand](), FALSE, FALSE, ZERO
    for index, scale in strides_in(op):
        exact = integer(index) if isinstance(index, int) else None
        if exact is None:
            exact, poison = _unless_poison(m, number := next(numbers)), poison | number.poison
        count = wrap(exact, 64)
        sums.append(sums[-1] + count * scale)
        summands += _summands(m, index, count, scale)
        moves |= count.ne(0) if scale or isinstance(index, Value) else FALSE
        if flags & _NUSW:
            wraps |= ~all_of(fits(x, 64) for x in (exact, count * scale, sums[-1]))
        if flags & _NUW:
            unsigned += wrap(count, 64, signed=False) * scale
            wraps |= (exact < 0) if flags & _NUSW and scale else ~fits(unsigned, 64, signed=False)
    leaves = FALSE
    if flags and moves is not FALSE:
        with m.under(moves & ~poison):
            leaves = moves & any_of(x.guard & _leaves(m, x, flags, sums[1:]) for x in base.aims)

    def explained(m: Machine, op: Op, *_: Scalar) -> Scalar:
        m.poisons(wraps, "the offset {} wraps, which its flags rule out", sums[-1])
        m.poisons(leaves & ~wraps, "a step of {} bytes leaves the allocation", sums[-1])
        return Scalar.poisoned(I64)

    poison, cause = poison | wraps | leaves, base.cause
    if poison is TRUE and base.poison is not TRUE:
        [cause] = m.apply_to_scalars(op, Encoding(explained, True, None), given)
    aims = [
        Aim(x.allocation, wrap(x.offset + sums[-1], 64), x.guard, (*x.summands, *summands))
        for x in base.aims
    ]
    return Pointer(tuple(aims), poison, cause)


@encodes(
    "llvm.getelementptr",
    attributes={"elem_type", "inbounds", "noWrapFlags", "rawConstantIndices"},
    traits={Pure, View},
)
def getelementptr(m: Machine, op: Op, base: Data, *indices: Data) -> Pointer | Pointers:
    def moved(lane: Index) -> Pointer:
        start = base.at(lane) if isinstance(base, Pointers) else as_pointer(base)
        given = [x.at(lane) if isinstance(x, Tensor) else x for x in indices]
        return _moved(m, op, start, [x for x in given if isinstance(x, Scalar)])

    shapes = [x.shape for x in (base, *indices) if isinstance(x, Tensor | Pointers)]
    return Pointers(shapes[0], moved) if shapes else moved(())
