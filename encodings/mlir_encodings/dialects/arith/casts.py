"""Conversions between widths, and between integers and floats."""

from collections.abc import Collection
from functools import lru_cache

from mlir_encodings.dialects.arith.fastmath import FASTMATH, float_result, may_contract
from mlir_encodings.dialects.arith.integers import overflow_flags, reading
from mlir_encodings.dialects.shared.nans import bits_of, note_constant
from mlir_encodings.ir import F32, FloatType, Op
from mlir_encodings.ir.run_order import RunOrder
from mlir_encodings.ir.symbols import symbol_table
from mlir_encodings.ir.traits import Call
from mlir_encodings.ir.types import SCALE
from mlir_encodings.ir.uses import users
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes_elementwise
from mlir_encodings.terms import Term, fits, floats, ieee, ite, wrap
from mlir_encodings.terms.integers import value_range
from mlir_encodings.values import Scalar
from mlir_encodings.values.typing_rules import result_type

_TO_NEAREST_EVEN, _DOWNWARD, _UPWARD, _TOWARD_ZERO, _TO_NEAREST_AWAY = range(5)
_AS_DEFINED = "a cast of a scale as defined"
"""Its lowering just moves the exponent: it drops the sign, rounds down, and reads 2^-127 as 0."""


def _result_format(op: Op) -> FloatType:
    type = result_type(op)
    if not isinstance(type, FloatType):
        raise op.invalid("must give a float")
    return type


@encodes_elementwise("arith.extsi", "arith.index_cast")
def resize_signed(m: Machine, op: Op, a: Scalar) -> Scalar:
    return Scalar.wrapping(result_type(op), a.signed, a.poison)


@encodes_elementwise("arith.extui", "arith.index_castui")
def resize_unsigned(m: Machine, op: Op, a: Scalar) -> Scalar:
    return Scalar.wrapping(result_type(op), a.unsigned, a.poison)


@encodes_elementwise("arith.trunci", attributes={"overflowFlags"})
def trunci(m: Machine, op: Op, a: Scalar) -> Scalar:
    type, poison = result_type(op), a.poison
    for flag, signed in overflow_flags(op):
        value, reason = reading(a, signed), "{} does not fit {}: {} broken, wraps to {}"
        story = (value, type, flag, wrap(value, type.width, signed))
        poison |= m.poisons(~fits(value, type.width, signed), reason, *story)
    return Scalar.wrapping(type, a.signed, poison)


@encodes_elementwise("arith.sitofp", "arith.uitofp")
def integer_to_float(m: Machine, op: Op, a: Scalar) -> Scalar:
    format, value = _result_format(op), reading(a, signed=op.name == "arith.sitofp")
    return Scalar(format, floats.integer_to_float(value, format), a.poison)


@encodes_elementwise("arith.fptosi", "arith.fptoui")
def float_to_integer(m: Machine, op: Op, a: Scalar) -> Scalar:
    type = result_type(op)
    low, high = value_range(type.width, signed=op.name == "arith.fptosi")
    whole = floats.float_to_integer(a.value, low, high)
    outside = m.poisons(whole > high, "{} does not round into {}..{}", a.value, low, high)
    return Scalar.wrapping(type, whole, a.poison | outside)


@lru_cache(maxsize=8)
def _has_an_extension(module: Op) -> bool:
    return any(op.name == "arith.extf" and may_contract(op) for op in module.walk())


@lru_cache(maxsize=8)
def _after_a_truncation(module: Op, entry: Op) -> Collection[Op]:
    """The ops that may be given what a contracting `truncf` made, in one call of `entry`."""
    ops = [op for function in symbol_table(module).reachable(entry) for op in function.walk()]
    truncations = [op for op in ops if op.name == "arith.truncf" and may_contract(op)]
    if truncations and any(op.has(Call) for op in ops):
        return set(ops)
    return RunOrder(entry).after(truncations)


@encodes_elementwise("arith.extf", attributes=FASTMATH)
def extf(m: Machine, op: Op, a: Scalar) -> Scalar:
    fuses = may_contract(op) and any(op in _after_a_truncation(m.module, x) for x in m.calls[:1])
    value = floats.fconvert(a.value, format := _result_format(op))
    if a.type == SCALE:
        is_least = a.value.eq(floats.floating(SCALE, ieee.smallest(SCALE)))
        value = ite(is_least & ~m.choose(_AS_DEFINED), floats.floating(format, 0), value)
    return float_result(m, op, value, a, fuses=fuses)


def _rounded(op: Op, value: Term, format: FloatType, mode: int) -> Term:
    """`value` in a narrower format: the nearest float, or its neighbour on the other side."""
    nearest = floats.fconvert(value, format)
    if mode == _TO_NEAREST_EVEN:
        return nearest
    if not format.has_infinity:
        raise op.unsupported(f"to {format} with a rounding mode")

    def size(term: Term) -> Term:
        return floats.fabs(floats.fconvert(term, floats.format_of(value)))

    smaller, larger = (
        floats.float_from_bits(floats.float_bits(nearest) + n, format) for n in (-1, 1)
    )
    inward = ite(floats.fless(size(value), size(nearest)), smaller, nearest)
    outward = ite(floats.fless(size(nearest), size(value)), larger, nearest)
    if mode == _TOWARD_ZERO:
        return inward
    if mode in (_DOWNWARD, _UPWARD):
        negative = floats.is_negative(value)
        return ite(negative if mode == _DOWNWARD else ~negative, outward, inward)
    if mode == _TO_NEAREST_AWAY:
        below, above = (
            floats.fsub(size(value), size(nearest)),
            floats.fsub(size(larger), size(value)),
        )
        return ite(floats.fequal(below, above), outward, nearest)
    raise op.invalid(f"has no rounding mode {mode}")


@encodes_elementwise("arith.truncf", attributes={"roundingmode", *FASTMATH})
def truncf(m: Machine, op: Op, a: Scalar) -> Scalar:
    mode = op.attribute("roundingmode", int, _TO_NEAREST_EVEN)
    # Only an extension that follows can undo the rounding.
    readers = users(m.calls[-1], op.results[0]) if m.calls and may_contract(op) else ()
    fuses = any(each.name == "arith.extf" and may_contract(each) for each in readers)
    if m.is_source and m.inputs.concrete:
        # Inlining or forwarding a store may bring the two together, so no witness may rest on it.
        fuses = may_contract(op) and _has_an_extension(m.module)
    value = _rounded(op, a.value, format := _result_format(op), mode)
    if format == SCALE:
        exponent = floats.float_bits(floats.fconvert(a.value, F32)) // (1 << F32.precision - 1)
        value = ite(m.choose(_AS_DEFINED), value, floats.float_from_bits(exponent, SCALE))
    return float_result(m, op, value, a, fuses=fuses)


@encodes_elementwise("arith.bitcast")
def bitcast(m: Machine, op: Op, a: Scalar) -> Scalar:
    type, bits = result_type(op), a.value
    if type.width != a.width:
        raise op.invalid("must keep the width")
    if type == a.type:
        return a
    if isinstance(a.type, FloatType):
        bits = bits_of(m, a.value)
    value = floats.float_from_bits(bits, type) if isinstance(type, FloatType) else bits
    note_constant(m, value)
    return Scalar(type, value, a.poison)
