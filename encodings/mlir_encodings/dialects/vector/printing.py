"""`vector.print`, as one effect for each piece of text, which is how MLIR lowers it."""

from collections.abc import Sequence

from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.ir import BF16, F16, F32, F64, FloatType, IntegerType, Op, ScalarType
from mlir_encodings.ir.traits import CallsOut
from mlir_encodings.machine import Machine, Range
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ZERO, integer
from mlir_encodings.values import Data, Scalar, Tensor
from mlir_encodings.values.typing_rules import is_unsigned
from mlir_encodings.values.windows import Index

_PRINTED = IntegerType(65)
"""Holds every 64-bit integer, signed or not. Lowering widens the narrow ones."""
_MARKS = {f"print{mark.title()}": mark for mark in ("open", "close", "comma", "newline")}
_NUMBERS: dict[str, ScalarType] = {f"print{str(x).upper()}": x for x in (BF16, F16, F32, F64)}
_NUMBERS |= dict.fromkeys(("printI64", "printU64"), IntegerType(64))


def _print_mark(m: Machine, mark: str) -> None:
    m.effect(f"printing the mark '{mark}'", ())


def _print_number(m: Machine, number: Scalar, is_declared_unsigned: bool) -> None:
    type = number.type
    if isinstance(type, FloatType):
        m.effect(f"printing an {type}", [number])
        return
    if type.width >= _PRINTED.width:
        raise m.op.unsupported(f"of the type {type}")
    unsigned = is_declared_unsigned or type.prefix == "index" or type.width == 1
    value = number.unsigned if unsigned else number.signed
    m.effect("printing an integer", [Scalar(_PRINTED, value, number.poison)])


def _print_part(m: Machine, vector: Tensor, at: Index) -> None:
    if len(at) == vector.rank:
        _print_number(m, vector.at(at), is_unsigned(m.op.operands[0].type))
        return
    _print_mark(m, "open")
    size = vector.shape[len(at)]

    def item(point: Index, _: object = ()) -> tuple[()]:
        m.spend()
        _print_part(m, vector, (*at, *point))
        m.branch(point[0] < size - 1, comma)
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
        _print_number(m, value, is_unsigned(op.operands[0].type))
    elif value is not None:
        _print_part(m, value if value.rank else Tensor.splat([integer(1)], value.at(())), ())
    if (mark := op.keyword("punctuation", "newline")) != "no_punctuation":
        _print_mark(m, mark)


def print_as_runtime(m: Machine, call: Op, name: str, arguments: Sequence[Data]) -> bool:
    """Print what the function `name` of MLIR's runtime does, if it is one that lowering calls."""
    types = [operand.type for operand in call.operands]
    if name in _MARKS and not types and not call.results:
        _print_mark(m, _MARKS[name])
        return True
    if name == "printString":
        raise call.unsupported("of @printString")
    if name not in _NUMBERS or call.results:
        return False
    type, [number] = _NUMBERS[name], [*arguments, None][:1]
    is_half = isinstance(type, FloatType) and type.width == 16
    if not isinstance(number, Scalar) or types != [IntegerType(16) if is_half else type]:
        return False
    _print_number(m, scalar_op(m, "arith.bitcast", number, type=type), name == "printU64")
    return True
