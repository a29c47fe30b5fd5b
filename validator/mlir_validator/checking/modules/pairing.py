"""Which function of the target is checked against which of the source."""

import re
from collections import Counter
from collections.abc import Iterator

from mlir_encodings.errors import InvalidInput, Location
from mlir_encodings.ir import FunctionType, Op, SymbolRef
from mlir_encodings.ir.symbols import (
    definitions,
    is_declaration,
    is_definition,
    is_less_visible,
    is_private,
    name_of,
    symbol_table,
)
from mlir_encodings.ir.traits import Call, FunctionLike
from mlir_encodings.lazy_dataclasses import dataclass

WRAPS = "wraps.c"
"""Marks a wrapper for C that was given the name of its function."""
_C_PREFIX = "_mlir_ciface_"
_DECLARED = " (declared)"
_NUMBER = re.compile(r"#\d+(?=( \(declared\))?$)")


@dataclass(frozen=True)
class Pair:
    """Two functions to compare."""

    name: str
    source: Op
    target: Op | None
    """None if the target lacks a function that it must have."""


def named_ops(module: Op) -> dict[str, Op]:
    """By path. Modules without a name can repeat one, so those get numbers."""
    found: dict[str, Op] = {}
    counts = Counter[tuple[str, str]]()
    for path, op in definitions(module):
        name, suffix = "::".join(path), _DECLARED * is_declaration(op)
        counts[name, suffix] += 1
        count = counts[name, suffix]
        found[name + f"#{count}" * (count > 1) + suffix] = op
    return found


def counterparts(ours: dict[str, Op], theirs: dict[str, Op]) -> Iterator[tuple[str, Op, Op | None]]:
    """What the target has more often than the source, as in a file of dumps, pairs again."""
    for name, op in ours.items():
        plain = name.removesuffix(_DECLARED)
        other = theirs.get(name) or (theirs.get(plain) if plain not in ours else None)
        yield plain, op, other
    for name, op in theirs.items():
        first = _NUMBER.sub("", name)
        if name not in ours and first in ours:
            yield name.removesuffix(_DECLARED), ours[first], op


def wrapped_name(function: Op) -> str:
    """The name of the function that it is the wrapper for C of. Empty if it is none."""
    name, type = name_of(function), function.attributes.get("function_type")
    if WRAPS in function.attributes:
        return name
    is_wrapper = name.startswith(_C_PREFIX) and getattr(type, "is_llvm", False)
    return name.removeprefix(_C_PREFIX) if is_wrapper else ""


def c_wrapper(module: Op, function: Op) -> Op | None:
    found = symbol_table(module).named(SymbolRef((_C_PREFIX + name_of(function),)), function)
    return found if found and wrapped_name(found) else None


def _c_wrappers(source: Op, target: Op, pairs: list[Pair]) -> Iterator[Pair]:
    """A wrapper that lowering has added must do what the function does."""
    for pair in pairs:
        if pair.target is None or c_wrapper(source, pair.source):
            continue
        types = (op.attribute("function_type", FunctionType) for op in (pair.source, pair.target))
        is_lowered = [type.is_llvm for type in types] == [False, True]
        wrapper = c_wrapper(target, pair.target)
        if wrapper or (is_lowered and "llvm.emit_c_interface" in pair.source.attributes):
            is_usable = (
                wrapper and is_definition(wrapper) and not is_less_visible(wrapper, pair.source)
            )
            yield Pair(_C_PREFIX + pair.name, pair.source, wrapper if is_usable else None)


def _functions(module: Op) -> dict[str, Op]:
    return {name: op for name, op in named_ops(module).items() if is_definition(op)}


def _checked_through_callers(module: Op, functions: list[Op], kept: set[Op]) -> set[Op]:
    """The private functions that a paired one calls."""
    table = symbol_table(module)
    uses = [
        (op.has(Call) and user.has(FunctionLike), callee)
        for user in table.symbol_users()
        for op, callee in table.uses(user)
        if callee is not user
    ]
    # An opaque op may run a function that it names, and no check of the caller looks inside.
    called = {op for _, op in uses} - {op for is_call, op in uses if not is_call}
    # A wrapper for C is exported, whatever the visibility of what it wraps.
    inner = {op for op in called if is_private(op) and "llvm.emit_c_interface" not in op.attributes}
    # Functions that only call one another have no caller to be checked through.
    reached = {
        op
        for root in functions
        if root not in inner and root in kept
        for op in table.reachable(root)
    }
    return inner & reached


def _left_out_of_a_dump(pairs: list[Pair]) -> list[Pair]:
    """A target that has one public function several times must have the others as often."""
    counts = Counter(pair.source for pair in pairs if not is_private(pair.source))
    most = max(counts.values(), default=0)
    return [Pair(f"{name_of(op)}#{n + 1}", op, None) for op, n in counts.items() if n < most]


def pair_functions(source: Op, target: Op, only: str | None, file: str) -> list[Pair]:
    ours = _functions(source)
    pairs = [
        Pair(name, op, None if other is None or is_less_visible(other, op) else other)
        for name, op, other in counterparts(ours, _functions(target))
    ]
    pairs += [*_left_out_of_a_dump(pairs), *_c_wrappers(source, target, pairs)]
    if only is not None:
        wanted = only.removeprefix("@")
        if not (pairs := [pair for pair in pairs if wanted in (pair.name, name_of(pair.source))]):
            known = ", ".join(f"@{name}" for name in ours) or "none"
            raise InvalidInput(f"there is no function @{wanted} (it has: {known})", Location(file))
        return pairs
    inner = _checked_through_callers(
        source,
        list(ours.values()),
        {pair.source for pair in pairs if pair.target or not is_private(pair.source)},
    )
    return [
        pair
        for pair in pairs
        if pair.source not in inner and (pair.target or not is_private(pair.source))
    ]
