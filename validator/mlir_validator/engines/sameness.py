"""Whether two functions are the same program, whatever their names and lines."""

from collections.abc import Hashable, Iterator

from mlir_encodings.ir import Block, Op, SymbolRef, Value
from mlir_encodings.symbols import symbol_table
from mlir_validator.engines.problem import Function


def _outline(root: Op) -> Iterator[Hashable]:
    numbers: dict[Value | Block, int] = {}

    def number(item: Value | Block) -> int:
        return numbers.setdefault(item, len(numbers))

    for op in root.walk():
        blocks = tuple(
            tuple(
                (number(b), tuple((number(a), a.type) for a in b.arguments), len(b.ops)) for b in r
            )
            for r in op.regions
        )
        yield (
            op.name,
            tuple(map(number, op.operands)),
            tuple(map(number, op.successors)),
            tuple((number(result), result.type) for result in op.results),
            tuple(sorted(op.attributes.items(), key=lambda item: item[0])),
            blocks,
        )


def _parts(function: Function) -> list[Op | None]:
    """The function, its callees, and the globals that they name."""
    table = symbol_table(function.module)
    parts: list[Op | None] = []
    for user in table.reachable(function.op):
        attributes = (attribute for op in user.walk() for attribute in op.attributes.values())
        named = [table.resolve(ref, user) for ref in attributes if isinstance(ref, SymbolRef)]
        parts += [user, *(op for op in named if op is None or op.name != "func.func")]
    return parts


def same_program(first: Function, second: Function) -> bool:
    if len(first.ops) != len(second.ops):
        return False
    ours, theirs = _parts(first), _parts(second)
    return len(ours) == len(theirs) and all(
        a is not None and b is not None and list(_outline(a)) == list(_outline(b))
        for a, b in zip(ours, theirs, strict=True)
    )
