"""What a module's text may do to a buffer. In doubt, it does everything."""

from collections.abc import Iterable

from mlir_encodings.dialects.shared.callees import callee_of
from mlir_encodings.ir import MemRefType, Op, Type, Value
from mlir_encodings.ir.symbols import has_body, is_private, symbol_table
from mlir_encodings.ir.traits import (
    Accesses,
    Call,
    CallsOut,
    Converts,
    Destinations,
    Pure,
    Returns,
    Selects,
    ShowsAddress,
    View,
)
from mlir_encodings.ir.uses import users
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.values.pointers import holds_pointers


@dataclass
class Uses:
    reads: bool = False
    writes: bool = False
    escapes: bool = False
    """Whether it goes where this analysis cannot follow. It is then read and written too."""
    is_handed_out: bool = False
    """Whether it plainly goes to code outside."""


def uses_of(module: Op, roots: Iterable[tuple[Op, Value]]) -> Uses:
    """`roots` are memrefs, each with the function that it is a value of."""
    found, pending = Uses(), list(roots)
    seen = set(pending)
    while pending:
        function, value = pending.pop()
        for op in users(function, value):
            heirs = _heirs(module, function, op, value)
            if heirs is not None:
                pending += [heir for heir in heirs if heir not in seen]
                seen.update(heirs)
            elif (access := _access(op, value)) is None:
                is_out = found.is_handed_out or _hands_out(module, function, op, value)
                found = Uses(True, True, True, is_out)
            else:
                found.reads, found.writes = found.reads or access[0], found.writes or access[1]
    return found


def _hands_out(module: Op, function: Op, op: Op, value: Value) -> bool:
    table = symbol_table(module)
    public = (each for each in table.symbol_users() if not is_private(each))
    if not any(function in table.reachable(each) for each in public):
        return False
    is_result = op.has(Returns) and not is_private(function)
    if op.has(Call):
        callee = table.callee(op, function)
        unkept = callee_of(callee).unkept if callee else frozenset()
        return any(x is value and at not in unkept for at, x in enumerate(op.operands))
    return is_result or op.has(CallsOut)


def _has_address(type: Type) -> bool:
    return isinstance(type, MemRefType) or holds_pointers(type)


def _heirs(module: Op, function: Op, op: Op, value: Value) -> list[tuple[Op, Value]] | None:
    """The values that `op` makes views of the same buffer. None if it does something else."""
    if (op.has(View) and not op.has(Destinations)) or op.has(Selects):
        return [(function, each) for each in op.results if _has_address(each.type)]
    if op.has(Pure) and (op.has(Converts) or holds_pointers(value.type)):
        heirs = [(function, each) for each in op.results if _has_address(each.type)]
        return None if op.has(ShowsAddress) or (op.has(Converts) and not heirs) else heirs
    if op.has(Call):
        callee = symbol_table(module).callee(op, function)
        if callee is not None and has_body(callee):
            pairs = zip(op.operands, callee.regions[0][0].arguments, strict=False)
            return [(callee, parameter) for given, parameter in pairs if given is value]
    return None


def _access(op: Op, value: Value) -> tuple[bool, bool] | None:
    """Whether `op` reads `value`, and whether it writes it."""
    if access := op.trait(Accesses):
        is_stored = access.stored is not None and op.operands[access.stored] is value
        return None if is_stored else (access.reads, access.writes)
    if destinations := op.trait(Destinations):
        written = list(destinations.of(op)).count(value)
        return destinations.is_read or op.operands.count(value) > written, written > 0
    return None
