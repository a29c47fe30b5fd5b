"""`linalg.softmax`, step for step as MLIR decomposes it."""

import math
from collections.abc import Sequence

from mlir_encodings.dialects.linalg.destinations import contents, deliver
from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Destinations, second_operand
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.values import MemRef, Scalar, Tensor
from mlir_encodings.values.windows import Index, same_index


@encodes("linalg.softmax", attributes={"dimension"}, traits={Destinations(second_operand)})
def softmax(m: Machine, op: Op, source: Tensor | MemRef, output: Tensor | MemRef) -> Tensor | None:
    shape, type, axis = output.shape, output.element_type, op.attribute("dimension", int)
    m.require(same_index(source.shape, shape), "the shapes {} and {} differ", source.shape, shape)

    def row(index: Index) -> Index:
        return index[:axis] + index[axis + 1 :]

    def fold_rows(values: Tensor, combiner: str, neutral: float) -> Tensor:
        def fold(at: Index) -> Scalar:
            def step(point: Index, held: Sequence[Scalar]) -> list[Scalar]:
                return [scalar_op(m, combiner, values.at(at[:axis] + point + at[axis:]), held[0])]

            return m.reduce([shape[axis]], [Scalar.constant(type, neutral)], step)[0]

        return m.tabulate(row(shape), type, fold)

    def exponential(at: Index) -> Scalar:
        return scalar_op(m, "math.exp", scalar_op(m, "arith.subf", x.at(at), peaks.at(row(at))))

    def share(at: Index) -> Scalar:
        return scalar_op(m, "arith.divf", powers.at(at), sums.at(row(at)))

    x = contents(m, source)
    peaks = fold_rows(x, "arith.maxnumf", math.nan)
    powers = m.tabulate(shape, type, exponential)
    sums = fold_rows(powers, "arith.addf", 0.0)
    return deliver(m, output, m.tabulate(shape, type, share))
