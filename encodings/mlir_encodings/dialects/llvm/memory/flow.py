"""Following values through the text of a module. What this finds is only ever a suggestion."""

from collections.abc import Iterator
from functools import lru_cache

from mlir_encodings.ir import IntegerType, Op, PointerType, Value
from mlir_encodings.ir.symbols import has_body, symbol_table
from mlir_encodings.ir.traits import Call, Pure, Returns, View
from mlir_encodings.ir.uses import users
from mlir_encodings.values.pointers import holds_pointers

_DEEPEST_SUM = 12

Path = tuple[int, ...]
Carrier = tuple[Op, Value, Path]
"""A function, one of its values, and where in that a pointer is."""


@lru_cache(maxsize=16)
def definitions(function: Op) -> dict[Value, Op]:
    return {result: op for op in function.walk() for result in op.results}


def origin_of(function: Op, value: Value, path: Path = ()) -> tuple[Value, Path]:
    """The first place that held what is at `path` of `value`."""
    while (op := definitions(function).get(value)) is not None:
        if op.name == "llvm.extractvalue":
            value, path = op.operands[0], op.integers("position") + path
        elif op.name == "llvm.insertvalue" and len(path) >= len(at := op.integers("position")):
            is_inside = path[: len(at)] == at
            value, path = op.operands[is_inside], path[len(at) * is_inside :]
        elif op.name == "llvm.insertvalue" and at[: len(path)] != path:
            value = op.operands[0]
        else:
            break
    return value, path


def _heirs(module: Op, carrier: Carrier, op: Op) -> Iterator[Carrier]:
    (function, value, path), table = carrier, symbol_table(module)
    if op.name in ("llvm.insertvalue", "llvm.extractvalue"):
        position = op.integers("position")
        is_inside = path[: len(position)] == position
        if op.name == "llvm.extractvalue":
            yield from [(function, op.results[0], path[len(position) :])] * is_inside
        elif value is op.operands[1] or not is_inside:
            yield function, op.results[0], position * (value is op.operands[1]) + path
    elif op.successors:
        taken = [argument for block in op.successors for argument in block.arguments]
        pairs = zip(reversed(op.operands), reversed(taken), strict=False)
        yield from ((function, new, path) for old, new in pairs if old is value)
    elif op.has(Call) and (callee := table.callee(op, function)) and has_body(callee):
        pairs = zip(op.operands, callee.regions[0][0].arguments, strict=False)
        yield from ((callee, new, path) for old, new in pairs if old is value)
    elif op.has(Returns):
        for user in table.symbol_users():
            for call in (x for x, named in table.uses(user) if named is function and x.has(Call)):
                pairs = zip(op.operands, call.results, strict=False)
                yield from ((user, new, path) for old, new in pairs if old is value)
    elif op.has(Pure) or op.has(View):
        for result in op.results:
            is_address = result.type == IntegerType(64) and not path
            is_offset = op.has(View) and not isinstance(value.type, PointerType)
            if (is_address or holds_pointers(result.type)) and not is_offset:
                yield function, result, path


def derived(module: Op, roots: list[Carrier]) -> list[Carrier]:
    """The values that may hold a pointer into the same allocation, nearest first."""
    found, seen = list(roots), set(roots)
    for carrier in found:  # It grows.
        for op in users(*carrier[:2]):
            new = [heir for heir in _heirs(module, carrier, op) if heir not in seen]
            found += new
            seen.update(new)
    return found


def summands_of(function: Op, index: Value, depth: int = _DEEPEST_SUM) -> list[tuple[Value, ...]]:
    """`index` as a sum of products of two values, and of values with no product in them."""
    op = definitions(function).get(index)
    if op is not None and op.name == "llvm.mul":
        return [op.operands]
    if op is not None and op.name == "llvm.add" and depth:
        first, second = op.operands
        parts = [
            *summands_of(function, first, depth - 1),
            *summands_of(function, second, depth // 2),
        ]
        if any(len(factors) > 1 for factors in parts):
            return parts
    return [(index,)]
