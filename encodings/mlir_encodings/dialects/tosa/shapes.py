"""Values of the type `!tosa.shape`, and the ops on them."""

from __future__ import annotations

from collections.abc import Callable

from mlir_encodings.dialects.shared.constants import constant_tensor
from mlir_encodings.dialects.tosa.operands import axis_of, only_element
from mlir_encodings.errors import Malformed
from mlir_encodings.ir import Elements, Op
from mlir_encodings.ir.traits import Constant, Pure
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes, opaque_types
from mlir_encodings.terms import (
    Term,
    ceil_div,
    fits,
    integer,
    ite,
    maximum,
    minimum,
    power_of_two,
    product,
    total,
)
from mlir_encodings.values import Data, Opaque, Tensor
from mlir_encodings.values.windows import Index, delinearize

opaque_types("!tosa.shape")

_BITS = 63
_OF_TWO: dict[str, Callable[[Term, Term], Term]] = {
    "tosa.add_shape": Term.__add__, "tosa.sub_shape": Term.__sub__, "tosa.mul_shape": Term.__mul__,
    "tosa.max_shape": maximum, "tosa.min_shape": minimum,
}  # fmt: skip
_DIVISIONS: dict[str, Callable[[Term, Term], Term]] = {
    "tosa.div_ceil_shape": ceil_div,
    "tosa.div_floor_shape": Term.__floordiv__,
    "tosa.mod_shape": Term.__mod__,
}


@dataclass(frozen=True)
class Shape(Opaque):
    sizes: Index

    def chosen(self, condition: Term, otherwise: Opaque) -> Shape:
        assert isinstance(otherwise, Shape)
        pairs = zip(self.sizes, otherwise.sizes, strict=True)
        return Shape(tuple(ite(condition, ours, theirs) for ours, theirs in pairs))


def sizes_in(m: Machine, value: Data) -> Index:
    """Those of a shape, or in row-major order those of a tensor."""
    if isinstance(value, Shape):
        return value.sizes
    if not isinstance(value, Tensor):
        raise Malformed("expected a shape")
    if (count := product(value.shape).constant) is None:
        raise m.op.unsupported("with a list of unknown length")
    return m.indices(
        [value.at(delinearize(integer(n), value.shape)) for n in range(count)], "a size"
    )


def parameter(m: Machine, op: Op, name: str, given: Data | None, count: int) -> Index:
    """`count` integers, from the operand `given` or else from the attribute `name`."""
    sizes = tuple(map(integer, op.integers(name))) if given is None else sizes_in(m, given)
    if len(sizes) != count:
        raise op.invalid(f"needs {count} entries in '{name}'")
    return sizes


@encodes("tosa.const_shape", attributes={"values", "value"}, traits={Constant})
def constant(m: Machine, op: Op) -> Shape:
    listed = op.attribute("value" if "value" in op.attributes else "values", Elements)
    # The shape of rank 0 may be written with one element.
    is_empty = str(op.results[0].type).replace(" ", "").endswith("<0>")
    return Shape(() if is_empty else sizes_in(m, constant_tensor(listed)))


@encodes("tosa.dim", attributes={"axis"}, traits={Pure})
def dim(m: Machine, op: Op, source: Tensor) -> Shape:
    return Shape((source.shape[axis_of(op, source)],))


@encodes("tosa.concat_shape", traits={Pure})
def concat(m: Machine, op: Op, *parts: Data) -> Shape:
    return Shape(tuple(size for part in parts for size in sizes_in(m, part)))


@encodes("tosa.slice_shape", traits={Pure})
def slice_(m: Machine, op: Op, whole: Shape, start: Tensor, size: Tensor) -> Shape:
    first, count = (m.index(only_element(m, each)).constant for each in (start, size))
    if first is None or count is None:
        raise op.unsupported("with a start or a size that is not constant")
    if not 0 <= first < first + count <= len(whole.sizes):
        raise op.invalid("must take a part of its shape")
    return Shape(whole.sizes[first : first + count])


@encodes(*_OF_TWO, *_DIVISIONS, traits={Pure})
def of_two(m: Machine, op: Op, first: Shape, second: Shape) -> Shape:
    def size(a: Term, b: Term) -> Term:
        if op.name in _DIVISIONS:
            m.require((a >= 0) & (b > 0), "the size {} cannot be divided by {}", a, b)
        exact = (_OF_TWO | _DIVISIONS)[op.name](a, b)
        m.require(fits(exact, _BITS + 1), "the size {} is too large", exact)
        return exact

    if len(first.sizes) != len(second.sizes):
        raise op.invalid("needs shapes of one rank")
    return Shape(tuple(map(size, first.sizes, second.sizes)))


@encodes("tosa.exp2_shape", traits={Pure})
def exp2(m: Machine, op: Op, shape: Shape) -> Shape:
    for n in shape.sizes:
        m.require((n >= 0) & (n < _BITS), "2 to the power {} is not a size", n)
    return Shape(tuple(power_of_two(n, _BITS - 1) for n in shape.sizes))


@encodes("tosa.log2_ceil_shape", "tosa.log2_floor_shape", traits={Pure})
def log2(m: Machine, op: Op, shape: Shape) -> Shape:
    def size(n: Term) -> Term:
        m.require(n > 0, "the size {} has no logarithm", n)
        if op.name == "tosa.log2_ceil_shape":
            return total(ite(n > 1 << k, 1, 0) for k in range(_BITS))
        return total(ite(n >= 1 << k, 1, 0) for k in range(1, _BITS))

    return Shape(tuple(map(size, shape.sizes)))
