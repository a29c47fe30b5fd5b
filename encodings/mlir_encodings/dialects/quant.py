"""Casts between floats, quantized values and their stored integers."""

import re
from collections.abc import Callable
from functools import lru_cache

from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.shared.reals import Real
from mlir_encodings.errors import Malformed
from mlir_encodings.ir import FLOAT_TYPES, IntegerType, Op, Type
from mlir_encodings.ir.traits import Pure
from mlir_encodings.ir.types import QuantizedType
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import (
    TRUE,
    ZERO,
    all_of,
    elements,
    ieee,
    ite,
    maximum,
    minimum,
    product,
)
from mlir_encodings.terms.integers import value_range
from mlir_encodings.values import Data, Scalar, Tensor
from mlir_encodings.values.typing_rules import declared_type, result_type
from mlir_encodings.values.windows import Index, linearize

Rule = Callable[[Scalar, Real, Real], Scalar]

_TYPE = re.compile(
    r"!quant\.uniform<\w+(?:<(?P<low>-?\d+):(?P<high>-?\d+)>)?:(?P<expressed>\w+)"
    r"(?::(?:(?P<axis>\d+)|\{(?P<blocks>\d+:\d+(?:,\d+:\d+)*)?\}))?,(?P<parameters>.+)>"
)
_PARAMETERS = re.compile(r"(0x[0-9A-Fa-f]{16}|-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)(?::(-?\d+))?")


@dataclass(frozen=True)
class _Quantization:
    low: int
    high: int
    blocks: dict[int, int]
    """For each axis along which the parameters change, how many elements share theirs."""
    scales: elements.Table
    zero_points: elements.Table
    count: int

    def at(self, index: Index, shape: Index) -> tuple[Scalar, Scalar]:
        """The scale and the zero point of one element."""
        parts = [index[axis] // size for axis, size in self.blocks.items()]
        position = linearize(parts, self.grid(shape)) if parts else ZERO
        scale, zero = (
            Scalar(table.type, elements.look_up(table, position))
            for table in (self.scales, self.zero_points)
        )
        return scale, zero

    def grid(self, shape: Index) -> Index:
        return tuple(shape[axis] // size for axis, size in self.blocks.items())


def _number(text: str) -> float:
    return ieee.from_bits(FLOAT_TYPES["f64"], int(text, 16)) if "x" in text else float(text)


@lru_cache(maxsize=64)
def _quantization(type: QuantizedType) -> _Quantization:
    found = _TYPE.fullmatch("".join(type.text.split()))
    pairs = _PARAMETERS.findall(found["parameters"]) if found else []
    if not found or not pairs or found["expressed"] not in FLOAT_TYPES:
        raise Malformed(f"{type} cannot be read")
    low, high = value_range(type.width, type.prefix != "ui")
    listed = re.findall(r"(\d+):(\d+)", found["blocks"] or f"{found['axis']}:1")
    format = FLOAT_TYPES[found["expressed"]]
    scales = tuple(ieee.to_bits(format, ieee.round_to(format, _number(x))) for x, _ in pairs)
    zeros = tuple(int(zero or 0) % (1 << type.width) for _, zero in pairs)
    return _Quantization(
        int(found["low"] or low),
        int(found["high"] or high),
        {int(axis): int(size) for axis, size in sorted(listed, key=lambda x: int(x[0]))},
        elements.Table(format, scales),
        elements.Table(IntegerType(type.width), zeros),
        len(pairs),
    )


def _quantized(op: Op, type: Type) -> QuantizedType:
    if not isinstance(element := declared_type(type), QuantizedType):
        raise op.invalid(f"needs a quantized type, not {type}")
    return element


def _each(m: Machine, op: Op, source: Scalar | Tensor, type: QuantizedType, rule: Rule) -> Data:
    """`rule` gets each element, with its scale and its zero point as floats."""
    how, shape = _quantization(type), source.shape if isinstance(source, Tensor) else ()
    if any(axis >= len(shape) or size < 1 for axis, size in how.blocks.items()):
        raise op.invalid(f"has a shape that does not fit {type}")
    is_whole = all_of((shape[axis] % size).eq(0) for axis, size in how.blocks.items())
    m.require(
        is_whole & product(how.grid(shape)).eq(how.count),
        "the shape {} does not fit its scales",
        shape,
    )
    if len(how.blocks) > 1 and not all(size.is_literal for size in how.grid(shape)):
        raise op.unsupported("in blocks along a dynamic axis")

    def element(at: Index) -> Scalar:
        scale, zero = how.at(at, shape)
        x = source.at(at) if isinstance(source, Tensor) else source
        return rule(x, Real(m, scale), _as_float(m, zero, type))

    return (
        m.tabulate(shape, result_type(op), element) if isinstance(source, Tensor) else element(())
    )


def _as_float(m: Machine, stored: Scalar, type: QuantizedType) -> Real:
    name = "arith.uitofp" if type.prefix == "ui" else "arith.sitofp"
    return Real(m, scalar_op(m, name, stored, type=_quantization(type).scales.type))


@encodes("quant.dcast", traits={Pure})
def dequantize(m: Machine, op: Op, source: Scalar | Tensor) -> Data:
    type = _quantized(op, op.operands[0].type)

    def rule(x: Scalar, scale: Real, zero: Real) -> Scalar:
        return ((_as_float(m, x, type) - zero) * scale).scalar

    return _each(m, op, source, type, rule)


@encodes("quant.qcast", traits={Pure})
def quantize(m: Machine, op: Op, source: Scalar | Tensor) -> Data:
    """It may round either way. It converts before it clamps, so out of range is poison."""
    type = _quantized(op, op.results[0].type)
    how, is_unsigned = _quantization(type), type.prefix == "ui"

    def rule(x: Scalar, scale: Real, zero: Real) -> Scalar:
        exact = Real(m, x) / scale
        exact = exact if zero.equals(0) is TRUE else exact + zero
        name = "arith.fptoui" if is_unsigned else "arith.fptosi"
        whole = scalar_op(m, name, exact.scalar, type=result_type(op))
        rounds_out = m.choose("rounding away from zero") & exact.differs(exact.apply("math.trunc"))
        number = whole.unsigned if is_unsigned else whole.signed
        number += ite(rounds_out, ite(exact < 0, -1, 1), 0)
        return Scalar.wrapping(
            whole.type, minimum(maximum(number, how.low), how.high), whole.poison
        )

    return _each(m, op, source, type, rule)


@encodes("quant.scast", traits={Pure})
def storage_cast(m: Machine, op: Op, source: Scalar | Tensor) -> Data:
    return source
