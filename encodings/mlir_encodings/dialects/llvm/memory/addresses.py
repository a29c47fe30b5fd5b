"""Addresses as numbers. Each allocation's is an input, so a target must be right for any."""

import zlib
from functools import lru_cache

from mlir_encodings.dialects.llvm.memory.data_layout import size_of
from mlir_encodings.dialects.shared.alignment import base_multiple
from mlir_encodings.dialects.shared.descriptor_types import POINTER
from mlir_encodings.dialects.shared.pointers import same_allocation
from mlir_encodings.ir import I1, IntegerType, Op, PointerType, Value
from mlir_encodings.ir.traits import Pure, ShowsAddress
from mlir_encodings.ir.uses import users
from mlir_encodings.machine import Machine
from mlir_encodings.machine.escapes import is_own
from mlir_encodings.registry import encodes
from mlir_encodings.terms import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    all_of,
    integer,
    ite,
    maximum,
    multiple_of,
    wrap,
)
from mlir_encodings.terms.integers import linear_parts, weighted_sum
from mlir_encodings.values import Buffer, Data, Origin, Scalar
from mlir_encodings.values.pointers import Aim, Allocation, Pointer
from mlir_encodings.values.typing_rules import result_type

_HALF = IntegerType(32)
_PAGE, _PAGES = 1 << 32, 1 << 31
_SLOTS = 1 << 13
"""Unless an input says otherwise, allocations take turns in so many places, far apart."""
_MOST_ALIGNED = 1 << 12
_MOVED = "the allocation at an unusual address"
_OF_A_SPACE = "an address may differ from one address space to another"
_PLACEMENT = "it rests on where an allocation lies"


def _slot(m: Machine, buffer: Buffer) -> int:
    number = zlib.crc32(buffer.name.encode())
    if is_own(m, buffer):
        number = list({**m.memory.allocations, buffer: None}).index(buffer)
    return (_SLOTS * (1 + is_own(m, buffer)) // 2 + number % (_SLOTS // 2)) * (
        _PAGES // _SLOTS // 2
    )


def new_address(m: Machine, buffer: Buffer, alignment: int) -> tuple[Term, Term]:
    """A multiple of `alignment` below 2^63, and its upper half."""
    if is_own(m, buffer):
        name = f"the addresses of the {'source' if m.is_source else 'target'}"
        key = (integer(len(m.memory.allocations)), *buffer.iteration)
        low, high = (m.inputs.element(name, _HALF, (integer(n), *key)).unsigned for n in (0, 1))
        if m.is_source:
            m.doubt_if(low.ne(0), _PLACEMENT)
        # By default it is no better aligned than it must be.
        low += 1
    else:
        low = base_multiple(m, buffer).unsigned
        high = m.inputs.element(f"the page of {buffer.name}", _HALF, ()).unsigned
    page = maximum((high + _slot(m, buffer)) % _PAGES, 1)
    return page * _PAGE + low % max(_PAGE // alignment, 1) * alignment, page


def is_multiple(address: Term, alignment: int) -> Term:
    """Looks through the wraps and the remainders that cannot matter."""

    def bare(atom: Term) -> Term:
        if atom.kind == "wrap" and (1 << atom.data[0]) % alignment == 0:
            return loosened(atom.args[0])
        is_spared = atom.kind == "mod" and (atom.args[1].constant or 1) % alignment == 0
        return loosened(atom.args[0]) if is_spared else atom

    def loosened(term: Term) -> Term:
        constant, coefficients = linear_parts(term)
        return weighted_sum(constant, ((bare(atom), n) for atom, n in coefficients.items()))

    return multiple_of(loosened(address), integer(alignment))


def note_whole_elements(m: Machine, allocation: Allocation, *offsets: Term) -> None:
    """A raw allocation is taken to end with a whole element, so a source must not count finer."""
    if allocation.is_raw and m.is_source:
        unit = size_of(allocation.home.element_type)
        is_whole = all_of(is_multiple(offset, unit) for offset in offsets)
        m.approximate_unless(is_whole, "an allocation may end within an element")


def may_use_null(op: Op) -> bool:
    """Outside the default address space, an allocation may lie at 0."""
    return any(isinstance(x.type, PointerType) and x.type != POINTER for x in op.operands)


def assume_aligned(m: Machine, pointer: Pointer, alignment: Term) -> None:
    if (size := alignment.constant or 0).bit_count() != 1 or not 0 < size <= _PAGE:
        m.approximate_unless(FALSE, "an alignment may be no power of two")
        return
    m.require(~pointer.poison, "the address is poison", pointer.cause)
    for aim in pointer.aims:
        address = aim.offset + (aim.allocation.address if aim.allocation else ZERO)
        reason = "the address is not aligned to {} bytes"
        m.require(aim.guard.implies(is_multiple(address, size)), reason, size)


def start_of(m: Machine, allocation: Allocation, offered: Term = ZERO) -> Term:
    """The offset of its buffer's base pointer. Untyped bytes take the first that is `offered`."""
    if not allocation.is_untyped:
        return ZERO
    if allocation not in m.memory.starts:
        buffer = allocation.buffer
        is_here = buffer.depth == m.memory.loop_depth and buffer.iteration == m.variables
        is_padding = is_here and offered.low >= 0 and offered.high < _MOST_ALIGNED
        start = m.memory.starts[allocation] = offered if is_padding else ZERO
        buffer.alignment = _MOST_ALIGNED
        while is_multiple(allocation.address + start, buffer.alignment) is not TRUE:
            buffer.alignment //= 2
    return m.memory.starts[allocation]


def _are_apart(first: Allocation, at: Term, second: Allocation, other: Term) -> Term:
    """Even an empty one has an address of its own."""
    ends = [maximum(each.extent[1], 1) for each in (first, second)]
    return (at + ends[0] <= other + second.extent[0]) | (other + ends[1] <= at + first.extent[0])


def _place(m: Machine, new: Allocation) -> Term:
    """Its address, unless another allocation is there. Then one above 2^63, where none is.

    An input may also send any one allocation there, or below 2^32.
    """
    buffer, free, slot = new.buffer, [], _slot(m, new.buffer)
    low, moved = new.address - new.page * _PAGE, m.inputs.element(_MOVED, _HALF, ()).signed
    elsewhere = low + (_PAGES + slot) * _PAGE
    goes_low = moved.eq(-slot) & (low + new.extent[0] > 0)
    address = ite(moved.eq(slot), elsewhere, ite(goes_low, low, new.address))
    twins: list[tuple[Term, Term]] = []
    if new.is_untyped and not buffer.freeable:
        m.open_if(new.extent[1].eq(0), "an empty stack slot may have the address of another")
    for old, at in m.memory.addresses.items():
        apart, same = _are_apart(new, address, old, at), same_allocation(m, old.buffer, buffer)
        m.doubt_if(~apart & ~same, _PLACEMENT)
        if m.memory.storage.may_overlap(old.buffer, buffer):
            m.doubt_if(TRUE, _PLACEMENT)
        if Origin.FRESH in (old.buffer.origin, buffer.origin) and same is FALSE:
            free.append(apart | ~m.memory.state(old.buffer).live | ~m.memory.state(buffer).live)
        else:
            free.append(address.ne(at))
            twins.append((same, at))
    address = ite(all_of(free), address, elsewhere)
    for same, at in twins:
        address = ite(same, at, address)
    if new.is_raw:
        address = ite(new.extent[1].eq(0) & base_multiple(m, buffer).unsigned.eq(0), 0, address)
    return address


def _placed(m: Machine, allocation: Allocation) -> Term:
    # Both programs place the buffers from outside alike, whichever they look at first.
    given = [x for x in m.memory.allocations.values() if not is_own(m, x.buffer)]
    for each in () if allocation in m.memory.addresses else (*given, allocation):
        if each not in m.memory.addresses:
            m.memory.addresses[each] = _place(m, each)
    return m.memory.addresses[allocation]


def address_of(m: Machine, pointer: Pointer, is_shown: bool = True) -> Term:
    """As a signed number. If it `is_shown`, more may be done with it than to ask for equality."""
    address = ZERO
    for aim in pointer.aims:
        base = ZERO if aim.allocation is None else _placed(m, aim.allocation)
        if aim.allocation and is_shown and m.is_source and is_own(m, aim.allocation.buffer):
            m.doubt_if(aim.guard, _PLACEMENT)
        if aim.allocation and is_shown and aim.allocation.buffer.is_distinct:
            m.approximate_unless(~aim.guard, "a pointer may get out as a number")
        address = ite(aim.guard, wrap(base + aim.offset, 64), address)
    return address


def _require_no_test_of_failure(m: Machine, pointer: Pointer, when: Term) -> None:
    """No allocation fails here. A source that could tell has more to it than the model."""
    for aim in pointer.aims if m.is_source else ():
        if aim.allocation and aim.allocation.is_untyped and aim.allocation.buffer.freeable:
            m.approximate_unless(~(aim.guard & when), "an allocation may fail, and give null")


def compared(m: Machine, first: Pointer, second: Pointer, is_equality: bool) -> list[Scalar]:
    """Two integers that compare as the pointers do."""
    for ours, theirs in (first, second), (second, first):
        for aim in (aim for aim in theirs.aims if aim.allocation is None):
            _require_no_test_of_failure(m, ours, aim.guard)
            if may_use_null(m.op):
                m.approximate_unless(~aim.guard, "an allocation may lie at 0")
    aims = (*first.aims, *second.aims)
    if is_equality and len(aims) == 2 and aims[0].allocation is aims[1].allocation:
        numbers = [aim.offset for aim in aims]
    else:
        numbers = [address_of(m, each, not is_equality) for each in (first, second)]
    pairs = zip(numbers, (first, second), strict=True)
    return [Scalar(IntegerType(64), number, each.poison) for number, each in pairs]


def _last_uses(function: Op, value: Value, through: frozenset[str]) -> set[Op]:
    found, pending = set[Op](), [value]
    for each in pending:  # It grows.
        for op in users(function, each):
            if op.name not in through:
                found.add(op)
            elif op.results[0] not in pending:
                pending.append(op.results[0])
    return found


_CASTS = frozenset({"builtin.unrealized_conversion_cast"})
_ARITHMETIC = frozenset(f"llvm.{name}" for name in ("add", "and", "or", "sub", "urem"))


@lru_cache(maxsize=1024)
def _purpose(function: Op, op: Op) -> str:
    """What becomes of the number that a `ptrtoint` gives."""
    uses = _last_uses(function, op.results[0], _ARITHMETIC)
    if all(x.name == "llvm.inttoptr" and x.results[0].type == op.operands[0].type for x in uses):
        return "realigned"
    alike = (x for x in function.walk() if x.name == op.name)
    numbers = [x.results[0] for x in alike if x.operands[0].type == op.operands[0].type]
    for test in _last_uses(function, op.results[0], _CASTS):
        is_equality = test.results[:1] and test.results[0].type == I1
        is_equality = is_equality and test.attributes.get("predicate") in (0, 1)
        if not is_equality or sum(test in _last_uses(function, x, _CASTS) for x in numbers) < 2:
            return "shown"
    return "compared"


def _note_spaces(m: Machine, op: Op, pointer: Pointer, is_numbered: bool) -> None:
    """An allocation has one address here, though it may have another in each address space."""
    types = {x.type for x in (*op.operands, *op.results) if isinstance(x.type, PointerType)}
    for aim in pointer.aims:
        if aim.allocation is not None:
            (spaces := m.memory.spaces.setdefault(aim.allocation, set())).update(types)
            if is_numbered and len(spaces) > 1:
                m.approximate_unless(~aim.guard, _OF_A_SPACE)


@encodes("llvm.ptrtoint", traits={ShowsAddress})
def ptrtoint(m: Machine, op: Op, pointer: Data) -> Scalar:
    if not isinstance(pointer, Pointer):
        raise op.unsupported("of a vector")
    type, purpose = result_type(op), _purpose(m.calls[-1], op)
    _note_spaces(m, op, pointer, is_numbered=purpose == "shown")
    if purpose == "realigned":
        # It only comes back as a pointer, so other allocations need not keep clear of it.
        address = ZERO
        for aim in pointer.aims:
            base = aim.allocation.address if aim.allocation else ZERO
            address = ite(aim.guard, base + aim.offset, address)
    else:
        is_shown = purpose == "shown" or type.width < 64
        _require_no_test_of_failure(m, pointer, TRUE if is_shown else FALSE)
        address = address_of(m, pointer, is_shown)
    exact = address if type.width <= 64 else wrap(address, 64, signed=False)
    return Scalar.wrapping(type, exact, pointer.poison)


def _origin(m: Machine, address: Term) -> Aim:
    """The one allocation whose address `address` was computed from, if that is plain."""
    found = []
    for allocation in m.memory.allocations.values():
        for base in {allocation.address, m.memory.addresses.get(allocation, allocation.address)}:
            symbols = allocation.page.free
            if symbols and not symbols <= address.free:
                continue
            offset, (low, high) = wrap(address - base, 64), allocation.extent
            is_near = offset.high > low.low - _PAGE and offset.low < high.high + _PAGE
            if offset.high - offset.low < 1 << 62 and is_near:
                found.append(Aim(allocation, offset))
    # The end of one allocation may be the start of another.
    return found[0] if len(found) == 1 else Aim(None, address)


@encodes("llvm.inttoptr", traits={Pure})
def inttoptr(m: Machine, op: Op, number: Data) -> Pointer:
    if not isinstance(number, Scalar):
        raise op.unsupported("of a vector")
    aim = _origin(m, wrap(number.unsigned, 64))
    if aim.allocation is not None:
        if aim.allocation in m.memory.addresses:  # More was done than to realign it.
            _note_spaces(m, op, Pointer((aim,)), is_numbered=True)
        start_of(m, aim.allocation, aim.offset)
        low, high = aim.allocation.extent
        is_inside = (aim.offset >= low) & (aim.offset <= high)
        m.approximate_unless(number.poison | is_inside, "an address may be in another allocation")
    return Pointer((aim,), number.poison)


@encodes("llvm.addrspacecast", traits={Pure})
def addrspacecast(m: Machine, op: Op, pointer: Data) -> Pointer:
    if not isinstance(pointer, Pointer):
        raise op.unsupported("of a vector")
    _note_spaces(m, op, pointer, is_numbered=False)
    for aim in pointer.aims:
        if aim.allocation is None:
            m.open_if(aim.guard, _OF_A_SPACE)
    return pointer
