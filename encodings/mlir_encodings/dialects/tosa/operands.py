"""What TOSA's ops ask of their operands, and how they read their parameters."""

import re
from collections.abc import Callable, Sequence
from functools import reduce

from mlir_encodings.dialects.tensor.shapes import result_shape
from mlir_encodings.ir import DialectAttribute, IntegerType, Op, ScalarType
from mlir_encodings.machine import Machine
from mlir_encodings.machine.violations import Detail
from mlir_encodings.terms import ONE, ZERO, Term, all_of, any_of, ite
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.typing_rules import is_unsigned, result_type
from mlir_encodings.values.windows import Index

ZERO_POINTS = "quantization_info"


def require_unless_poison(
    m: Machine, operands: Sequence[Scalar], condition: Term, reason: str, *details: Detail
) -> None:
    """A REQUIRE about values. TOSA knows no poison, which just flows on, as in `arith`."""
    m.require(any_of(x.poison for x in operands) | condition, reason, *details)


def shaped(m: Machine, op: Op, shape: Sequence[Term], *operands: Tensor) -> Index:
    """`shape` as the result's, having required that no tensor of the op is empty."""
    for each in (*(operand.shape for operand in operands), shape):
        m.require(all_of(size >= 1 for size in each), "the shape {} is empty", tuple(each))
    if len(shape) != len(getattr(op.results[0].type, "shape", ())):
        raise op.invalid(f"must give a tensor of rank {len(shape)}")
    return result_shape(m, op, tuple(shape))


def require_rank(op: Op, rank: int, *operands: Tensor) -> None:
    if any(operand.rank != rank for operand in operands):
        raise op.invalid(f"needs an operand of rank {rank}")


def axis_of(op: Op, operand: Tensor) -> int:
    axis = op.attribute("axis", int)
    if not 0 <= axis < operand.rank:
        raise op.invalid(f"has no axis {axis}")
    return axis


def word(op: Op, name: str, *known: str) -> str:
    """An enum, which was a string before MLIR 22. The first of `known` is the default."""
    found = op.attributes.get(name, known[0])
    text = found.body.strip() if isinstance(found, DialectAttribute) else str(found)
    if text not in known:
        raise op.unsupported(f"with the {name} {text}")
    return text


def ignores_nans(op: Op) -> bool:
    return word(op, "nan_mode", "PROPAGATE", "IGNORE") == "IGNORE"


def refuse_unsigned(op: Op) -> None:
    """The specification has no such types, and gives most ops no unsigned meaning."""
    tensors = [x.type for x in (*op.operands, *op.results) if hasattr(x.type, "element")]
    if any(is_unsigned(type) for type in tensors):
        raise op.unsupported("on an unsigned type")


def only_element(m: Machine, tensor: Tensor) -> Scalar:
    holds_one = all_of(size.eq(1) for size in tensor.shape)
    m.require(holds_one, "the shape {} does not hold just one element", tensor.shape)
    return tensor.at((ZERO,) * tensor.rank)


def zero_points(
    m: Machine, op: Op, given: Sequence[Tensor], **types: ScalarType
) -> Sequence[Scalar]:
    """From the operands `given`, or else from the attribute, under the names of `types`."""
    if not given:
        written = dict(re.findall(r"(\w+)\s*=\s*(-?\d+)", op.keyword(ZERO_POINTS, "")))
        return [Scalar.constant(type, int(written.get(name, 0))) for name, type in types.items()]
    if len(given) != len(types):
        raise op.invalid(f"needs {len(types)} zero points")
    points = [only_element(m, tensor) for tensor in given]
    for point in points:
        is_zero = point.value.eq(Scalar.constant(point.type, 0).value)
        if not isinstance(point.type, IntegerType):
            is_zero |= point.value.eq(Scalar.constant(point.type, -0.0).value)
        if not (isinstance(point.type, IntegerType) and point.width == 8):
            m.require(is_zero & ~point.poison, "only an 8-bit integer has a zero point")
    return [
        Scalar(type, point.value, point.poison)
        if isinstance(type, IntegerType) and isinstance(point.type, IntegerType)
        else Scalar.constant(type, 0)
        for point, type in zip(points, types.values(), strict=True)
    ]


def pointwise(
    m: Machine, op: Op, operands: Sequence[Tensor], compute: Callable[..., Scalar]
) -> Tensor:
    """`compute` at each element. An axis of size 1 is repeated, and so is a missing outer one."""
    rank = max(operand.rank for operand in operands)
    shapes = [(ONE,) * (rank - operand.rank) + operand.shape for operand in operands]

    def common(first: Term, second: Term) -> Term:
        agree = first.eq(1) | second.eq(1) | first.eq(second)
        m.require(agree, "the sizes {} and {} cannot be broadcast", first, second)
        if second is ONE or (second.constant is not None and first.constant is None):
            first, second = second, first
        return ite(first.eq(1), second, first)

    shape = shaped(m, op, [reduce(common, sizes) for sizes in zip(*shapes, strict=True)], *operands)

    def element(operand: Tensor, at: Index) -> Scalar:
        axes = zip(
            at[rank - operand.rank :], operand.shape, shape[rank - operand.rank :], strict=True
        )
        return operand.at([i if own is whole else ite(own.eq(1), 0, i) for i, own, whole in axes])

    return m.tabulate(
        shape, result_type(op), lambda at: compute(*(element(x, at) for x in operands))
    )
