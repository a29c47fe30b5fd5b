"""`vector.print`, as one effect for each piece of text, which is how MLIR lowers it."""

from mlir_encodings.ir import FloatType, IntegerType, Op
from mlir_encodings.ir.traits import CallsOut
from mlir_encodings.machine import Machine, Range
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ZERO, integer
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.typing_rules import is_unsigned
from mlir_encodings.values.windows import Index

_PRINTED = IntegerType(65)
"""Holds every 64-bit integer, signed or not. Lowering widens the narrow ones."""


def _print_mark(m: Machine, mark: str) -> None:
    m.effect(f"printing the mark '{mark}'", ())


def _print_number(m: Machine, number: Scalar) -> None:
    type = number.type
    if isinstance(type, FloatType):
        m.effect(f"printing an {type}", [number])
        return
    if type.width >= _PRINTED.width:
        raise m.op.unsupported(f"of the type {type}")
    unsigned = is_unsigned(m.op.operands[0].type) or type.prefix == "index" or type.width == 1
    value = number.unsigned if unsigned else number.signed
    m.effect("printing an integer", [Scalar(_PRINTED, value, number.poison)])


def _print_part(m: Machine, vector: Tensor, at: Index) -> None:
    if len(at) == vector.rank:
        _print_number(m, vector.at(at))
        return
    _print_mark(m, "open")
    size = vector.shape[len(at)]

    def item(point: Index, _: object = ()) -> tuple[()]:
        m.spend()
        m.branch(point[0] > 0, comma)
        _print_part(m, vector, (*at, *point))
        return ()

    def comma() -> tuple[()]:
        _print_mark(m, "comma")
        return ()

    if size.constant is None:
        m.loop([Range(ZERO, size)], (), item)
    for position in range(size.constant or 0):
        item((integer(position),))
    _print_mark(m, "close")


@encodes("vector.print", attributes={"punctuation", "stringLiteral"}, traits={CallsOut})
def print_(m: Machine, op: Op, value: Scalar | Tensor | None = None) -> None:
    if "stringLiteral" in op.attributes:
        m.effect(f"printing {op.attribute('stringLiteral', str)!r}", ())
        return
    if isinstance(value, Scalar):
        _print_number(m, value)
    elif value is not None:
        _print_part(m, value if value.rank else Tensor.splat([integer(1)], value.at(())), ())
    if (mark := op.keyword("punctuation", "newline")) != "no_punctuation":
        _print_mark(m, mark)
