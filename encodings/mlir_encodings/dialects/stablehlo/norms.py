"""Batch normalisation, op for op as the specification decomposes it."""

from collections.abc import Callable, Sequence
from functools import partial

from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.stablehlo.operands import others, picked, placed
from mlir_encodings.ir import FloatBits, Op
from mlir_encodings.ir.traits import Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import elements, floats, product
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.typing_rules import scalar_type
from mlir_encodings.values.windows import Index, same_index

_ATTRIBUTES = {"epsilon", "feature_index"}


class _Norm:
    def __init__(self, m: Machine, op: Op, x: Tensor, *of_features: Tensor) -> None:
        self._m, self._x, self._axis = m, x, op.attribute("feature_index", int)
        self._others, type = others(x.rank, [self._axis]), x.element_type
        epsilon = op.attribute("epsilon", FloatBits)
        self._epsilon = Scalar.constant(
            type, elements.decode(scalar_type(epsilon.type), epsilon.bits)
        )
        count = product(picked(x.shape, self._others))
        self.count = Scalar(
            type, floats.integer_to_float(count, floats.format_of(self._epsilon.value))
        )
        self.add, self.sub, self.mul, self.div = (
            partial(scalar_op, m, f"arith.{name}f") for name in ("add", "sub", "mul", "div")
        )
        for each in of_features:
            fits = each.shape[0].eq(x.shape[self._axis])
            m.require(fits, "{} does not have {} features", x.shape, each.shape[0])

    def of(self, features: Tensor, at: Index) -> Scalar:
        return features.at([at[self._axis]])

    def centred(self, mean: Tensor, at: Index) -> Scalar:
        return self.sub(self._x.at(at), self.of(mean, at))

    def spread(self, variance: Tensor, at: Index) -> Scalar:
        return self.add(self.of(variance, at), self._epsilon)

    def deviation(self, variance: Tensor, at: Index) -> Scalar:
        return scalar_op(self._m, "math.sqrt", self.spread(variance, at))

    def normal(self, mean: Tensor, variance: Tensor, at: Index) -> Scalar:
        return self.div(self.centred(mean, at), self.deviation(variance, at))

    def each(self, compute: Callable[[Index], Scalar]) -> Tensor:
        return self._m.tabulate(self._x.shape, self._x.element_type, compute)

    def sums(self, term: Callable[[Index], Scalar], is_mean: bool = False) -> Tensor:
        """One for each feature."""
        m, x = self._m, self._x

        def element(feature: Index) -> Scalar:
            def step(point: Index, held: Sequence[Scalar]) -> list[Scalar]:
                return [
                    self.add(held[0], term(placed(([self._axis], feature), (self._others, point))))
                ]

            zero = Scalar.constant(x.element_type, 0)
            [total] = m.reduce(picked(x.shape, self._others), [zero], step)
            return self.div(total, self.count) if is_mean else total

        return m.tabulate([x.shape[self._axis]], x.element_type, element)


@encodes("stablehlo.batch_norm_inference", attributes=_ATTRIBUTES, traits={Pure})
def inference(
    m: Machine, op: Op, x: Tensor, scale: Tensor, offset: Tensor, mean: Tensor, variance: Tensor
) -> Tensor:
    n = _Norm(m, op, x, scale, offset, mean, variance)
    return n.each(
        lambda at: n.add(n.mul(n.of(scale, at), n.normal(mean, variance, at)), n.of(offset, at))
    )


@encodes("stablehlo.batch_norm_training", attributes=_ATTRIBUTES, traits={Pure})
def training(m: Machine, op: Op, x: Tensor, scale: Tensor, offset: Tensor) -> list[Tensor]:
    n = _Norm(m, op, x)
    mean = n.sums(x.at, is_mean=True)
    variance = n.sums(lambda at: n.mul(n.centred(mean, at), n.centred(mean, at)), is_mean=True)
    return [inference(m, op, x, scale, offset, mean, variance), mean, variance]


@encodes("stablehlo.batch_norm_grad", attributes=_ATTRIBUTES, traits={Pure})
def gradients(
    m: Machine, op: Op, x: Tensor, scale: Tensor, mean: Tensor, variance: Tensor, grad: Tensor
) -> list[Tensor]:
    n = _Norm(m, op, x, scale, mean, variance)
    m.require(same_index(x.shape, grad.shape), "the shapes {} and {} differ", x.shape, grad.shape)
    of_offset = n.sums(grad.at)
    of_scale = n.sums(lambda at: n.mul(grad.at(at), n.normal(mean, variance, at)))
    weighted = n.sums(lambda at: n.mul(grad.at(at), n.centred(mean, at)))

    def of_operand(at: Index) -> Scalar:
        drift = n.div(n.mul(n.of(weighted, at), n.centred(mean, at)), n.spread(variance, at))
        rest = n.sub(n.sub(n.mul(grad.at(at), n.count), n.of(of_offset, at)), drift)
        return n.mul(n.div(n.div(n.of(scale, at), n.deviation(variance, at)), n.count), rest)

    return [n.each(of_operand), of_scale, of_offset]
