"""Pointers, as lowered deallocations use them: only to ask whether two buffers are one."""

from functools import lru_cache

from mlir_encodings.dialects.shared.pointers import POINTER, same_allocation
from mlir_encodings.ir import INDEX, IntegerType, MemRefType, Op, SymbolRef, Value
from mlir_encodings.ir.run_order import RunOrder
from mlir_encodings.ir.symbols import has_body, symbol_table
from mlir_encodings.ir.uses import users
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import FALSE, TRUE, ZERO, Term, any_of, integer, ite
from mlir_encodings.values import Buffer, MemRef, Scalar

_EQUAL, _UNEQUAL = 0, 1
_NO_POINTERS = MemRefType((0,), INDEX)
_TRIPS = IntegerType(32)
_USED_AGAIN = "the address of a freed buffer may have been used again"
_order = lru_cache(maxsize=16)(RunOrder)


def _callee(module: Op, function: Op, call: Op) -> Op | None:
    callee = symbol_table(module).resolve(call.attribute("callee", SymbolRef), function)
    return callee if callee is not None and has_body(callee) else None


def _flows(module: Op, function: Op, op: Op) -> list[tuple[Value, Op, Value]]:
    """Where `op` takes a pointer or a table of them: from which value, to which of a function."""
    if op.name == "memref.store":
        return [(op.operands[0], function, op.operands[1])]
    if op.name in ("memref.cast", "memref.load"):
        return [(op.operands[0], function, op.results[0])]
    if op.name == "func.call" and (callee := _callee(module, function, op)):
        pairs = zip(op.operands, callee.regions[0][0].arguments, strict=True)
        return [(given, callee, parameter) for given, parameter in pairs]
    return []


def _is_harmless(op: Op, value: Value, pointers: set[Value]) -> bool:
    """Whether this use of one of `pointers` tells no more than which of them are equal."""
    if op.name == "arith.cmpi":
        is_equality = op.attribute("predicate", int) in (_EQUAL, _UNEQUAL)
        return is_equality and pointers.issuperset(op.operands)
    if op.name == "memref.store":
        return value not in op.operands[2:]
    if op.name in ("memref.cast", "memref.dealloc", "memref.dim", "memref.load"):
        return isinstance(value.type, MemRefType)
    return op.name == "func.call"


@lru_cache(maxsize=16)
def _are_only_compared(module: Op, function: Op) -> bool:
    """Whether the pointers that `function` takes, and the tables it keeps them in, stay hidden."""
    tables = {each.results[0] for each in function.walk() if each.name == "memref.alloc"}
    pending = [(function, each.results[0]) for each in function.walk() if each.name == POINTER]
    pending += [(function, table) for table in tables if table.type == _NO_POINTERS]
    pointers, uses = {value for _, value in pending}, []
    while pending:
        owner, value = pending.pop()
        for op in users(owner, value):
            reached = [(to, new) for old, to, new in _flows(module, owner, op) if old is value]
            if op.name == "func.call" and not reached:
                return False
            if op.name == "memref.store" and reached and op.operands[1] not in tables:
                return False
            uses.append((owner, op, value))
            pending += [(to, new) for to, new in reached if new not in pointers]
            pointers.update(new for _, new in reached)
    owners = {owner for owner, _, _ in uses}
    flows = [flow for each in owners for op in each.walk() for flow in _flows(module, each, op)]
    unmixed = all(old in pointers for old, _, new in flows if new in pointers)
    return unmixed and all(_is_harmless(op, value, pointers) for _, op, value in uses)


def _stale(m: Machine, op: Op, buffer: Buffer) -> Term:
    """When `buffer` may have the address of a freed one whose pointer is still to be compared."""
    function = m.calls[-1]
    others = {} if buffer.observed else m.memory.pointers
    freed = [(~m.memory.state(x).live, takers) for x, takers in others.items()]
    return any_of(
        is_freed
        for is_freed, takers in freed
        if is_freed is not FALSE
        for taker in dict.fromkeys(takers)
        if not _order(function).after([op], taker).isdisjoint(_readers(function, taker.results[0]))
    )


def _readers(function: Op, pointer: Value) -> list[Op]:
    """The ops that use `pointer`, or a table that it is stored in."""
    direct = users(function, pointer)
    tables = [op.operands[1] for op in direct if op.name == "memref.store"]
    return [*direct, *(op for t in tables for op in users(function, t) if op.results)]


def _number(m: Machine, buffer: Buffer) -> Term:
    """It stands for the address. Those of two iterations are not known to be equal, nor not."""
    taken = list(m.memory.pointers)
    position = taken.index(buffer) + 1
    if not buffer.iteration:
        number = integer(position << _TRIPS.width)
        for earlier in reversed(taken[: position - 1]):
            if m.memory.storage.may_overlap(earlier, buffer):
                m.doubt_if(TRUE, "buffers that overlap may have any base pointers")
            if (same := same_allocation(m, earlier, buffer)) is not FALSE:
                number = ite(same, _number(m, earlier), number)
        return number
    name = f"address {position} of the {'source' if m.is_source else 'target'}"
    return (position << _TRIPS.width) + m.inputs.element(name, _TRIPS, buffer.iteration).unsigned


@encodes(POINTER)
def extract_aligned_pointer_as_index(m: Machine, op: Op, memref: MemRef) -> Scalar:
    if not _are_only_compared(m.module, m.calls[-1]):
        raise op.unsupported("for anything but comparing two pointers for equality")
    address = ZERO
    for place in memref.places:
        if memref.base_at(place).places[0].is_part:
            raise op.unsupported("of a 'memref.view'")
        if place.buffer.is_poison:
            m.require(~place.guard, "the address of a poison memref is compared")
            continue
        freed = place.guard & ~m.memory.state(place.buffer).live
        m.open_if(freed | _stale(m, op, place.buffer), _USED_AGAIN)
        m.memory.pointers.setdefault(place.buffer, []).append(op)
        address = ite(place.guard, _number(m, place.buffer), address)
    return Scalar.index(address)
