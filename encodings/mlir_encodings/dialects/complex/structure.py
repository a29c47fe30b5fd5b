"""Making complex numbers, taking them apart, and comparing them."""

from mlir_encodings.dialects.arith.fastmath import FASTMATH
from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.ir import ComplexType, FloatBits, FloatType, IntegerType, Op
from mlir_encodings.ir.traits import Constant
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes, encodes_elementwise
from mlir_encodings.terms import elements, floats
from mlir_encodings.values import Scalar
from mlir_encodings.values.typing_rules import result_type, scalar_type


@encodes("complex.constant", attributes={"value"}, traits={Constant})
def constant(m: Machine, op: Op) -> Scalar:
    parts = [(scalar_type(part.type), part.bits) for part in op.array("value", FloatBits)]
    if len(parts) != 2:
        raise op.invalid("needs a real part and an imaginary one")
    return Scalar.complex(*(Scalar.constant(type, elements.decode(type, n)) for type, n in parts))


@encodes_elementwise("complex.create")
def create(m: Machine, op: Op, real: Scalar, imaginary: Scalar) -> Scalar:
    return Scalar.complex(real, imaginary)


@encodes_elementwise("complex.re", "complex.im", attributes=FASTMATH)
def part(m: Machine, op: Op, z: Scalar) -> Scalar:
    return z.parts[op.name == "complex.im"]


@encodes_elementwise("complex.eq", "complex.neq")
def compare(m: Machine, op: Op, z: Scalar, w: Scalar) -> Scalar:
    (a, b), (c, d) = z.parts, w.parts
    equal = floats.fequal(a.value, c.value) & floats.fequal(b.value, d.value)
    return Scalar.boolean(equal if op.name == "complex.eq" else ~equal, z.poison | w.poison)


@encodes_elementwise("complex.bitcast")
def bitcast(m: Machine, op: Op, value: Scalar) -> Scalar:
    type = result_type(op)
    if type.width != value.width:
        raise op.invalid("must keep the width")
    if type == value.type:
        return value

    def bits(number: Scalar) -> Scalar:
        return scalar_op(m, "arith.bitcast", number, type=IntegerType(number.width))

    if isinstance(value.type, ComplexType):
        low, high = map(bits, value.parts)
        whole = high.signed * (1 << low.width) + low.unsigned
    else:
        whole = bits(value).signed
    if isinstance(type, FloatType):
        return Scalar(type, floats.float_from_bits(whole, type), value.poison)
    return Scalar.wrapping(type, whole, value.poison)
