"""Whether two functions are the same program, whatever their names and lines."""

from collections.abc import Hashable, Iterator
from itertools import zip_longest

from mlir_encodings.dialects.shared.buffer_uses import Uses
from mlir_encodings.dialects.shared.global_buffers import global_uses
from mlir_encodings.ir import Block, Op, Value, VectorType
from mlir_encodings.ir.attributes import fine_print
from mlir_encodings.ir.traits import FunctionLike, Global
from mlir_encodings.registry import encoding_of
from mlir_validator.checking.obligations.problem import Function

Numbers = dict[Value | Block, int]


def details(op: Op) -> list[str]:
    """What equality overlooks in those of its attributes that have no model."""
    encoding = encoding_of(op.name)
    names = op.attributes.keys() - ((encoding and encoding.attributes) or ())
    return fine_print(op.attributes[name] for name in sorted(names)) if names else []


def effect_details(op: Op) -> list[str]:
    """What the name of an opaque op's effect leaves out. It calls a vector as it does a tensor."""
    if (encoding := encoding_of(op.name)) is None or encoding.attributes is not None:
        return []
    kinds = (isinstance(operand.type, VectorType) for operand in op.operands)
    return [*details(op), *(f"vector {at}" for at, is_vector in enumerate(kinds) if is_vector)]


def outline(root: Op, known: Numbers | None = None) -> Iterator[Hashable]:
    """`known` has the numbers that earlier outlines gave, and gains those of this one."""
    numbers = {} if known is None else known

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
            () if op.has(FunctionLike) else tuple(details(op)),
            () if encoding_of(op.name) else tuple(fine_print(x.type for x in op.results)),
        )


def same_op(first: Op, second: Op) -> bool:
    return all(a == b for a, b in zip_longest(outline(first), outline(second)))


def _parts(function: Function) -> list[Op]:
    """The function, and the callees and globals that it names."""
    return list(dict.fromkeys([function.op, *function.symbols]))


def _facts_of_globals(function: Function) -> list[Uses]:
    """What the rest of the module does to them decides what they may hold."""
    return [global_uses(function.module)[op] for op in function.symbols if op.has(Global)]


def same_program(first: Function, second: Function) -> bool:
    if len(first.ops) != len(second.ops):
        return False
    ours, theirs = _parts(first), _parts(second)
    same_text = len(ours) == len(theirs) and all(map(same_op, ours, theirs))
    return same_text and _facts_of_globals(first) == _facts_of_globals(second)
