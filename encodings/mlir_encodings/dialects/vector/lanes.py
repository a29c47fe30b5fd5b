"""Taking parts out of a vector, and putting parts in."""

import itertools
from collections.abc import Sequence

from mlir_encodings.dialects.shared.slices import mixed
from mlir_encodings.ir import INDEX, Op, VectorType
from mlir_encodings.ir.traits import Pure
from mlir_encodings.ir.types import fixed_shape
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ONE, TRUE, ZERO, Term, integer, maximum
from mlir_encodings.values import Data, Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import shaped_type
from mlir_encodings.values.windows import Index, Window, sliced, within


def as_vector(value: Scalar | Tensor) -> Tensor:
    return Tensor.splat((), value) if isinstance(value, Scalar) else value


def _position(m: Machine, op: Op, vector: Tensor, dynamic: Sequence[Data]) -> tuple[Window, Term]:
    """The part at the position, and whether that is in bounds. If not, the result is poison."""
    if op.name.endswith("element"):
        position = m.indices(dynamic)
    else:
        position = mixed(m, op.integers("static_position"), dynamic)
    lead, rest = len(position), vector.shape[len(position) :]
    reason = "the position {} is outside the shape {}"
    outside = m.poisons(~within(position, vector.shape[:lead]), reason, position, vector.shape)
    offsets, sizes = position + (ZERO,) * len(rest), (ONE,) * lead + rest
    return sliced(offsets, sizes, [ONE] * vector.rank, range(lead)), ~outside


def poison_unless(condition: Term, vector: Tensor) -> Tensor:
    if condition is TRUE:
        return vector
    return choose(
        condition, vector, Tensor.splat(vector.shape, Scalar.poisoned(vector.element_type))
    )


@encodes("vector.extract", "vector.extractelement", attributes={"static_position"}, traits={Pure})
def extract(m: Machine, op: Op, source: Tensor, *dynamic: Data) -> Scalar | Tensor:
    window, inside = _position(m, op, source, dynamic)
    part, type = poison_unless(inside, source.through(window)), op.results[0].type
    if not isinstance(type, VectorType):
        return part.at(())
    # Older releases let a single element come out as a `vector<1xT>`.
    return part if part.rank else Tensor.splat(m.shape_of(type), part.at(()))


@encodes("vector.insert", "vector.insertelement", attributes={"static_position"}, traits={Pure})
def insert(m: Machine, op: Op, value: Scalar | Tensor, whole: Tensor, *dynamic: Data) -> Tensor:
    window, inside = _position(m, op, whole, dynamic)
    if window.shape:
        m.require_lanes(as_vector(value).shape, window.shape)
    return poison_unless(inside, m.overwrite(whole, window, as_vector(value), lambda _: inside))


def _literals(op: Op, name: str) -> Index:
    return tuple(map(integer, op.integers(name)))


def _strided(m: Machine, op: Op, whole: Tensor, part: Index) -> Window:
    """Missing offsets are those of the last axes, and missing sizes those of the first."""
    if set(op.integers("strides")) - {1}:
        raise op.unsupported("with strides other than 1")
    offsets, lead = _literals(op, "offsets"), whole.rank - len(part)
    offsets += (ZERO,) * (whole.rank - len(offsets))
    sizes = (ONE,) * lead + part
    ends = [offset + size for offset, size in zip(offsets, sizes, strict=True)]
    m.require_lanes(list(map(maximum, ends, whole.shape)), whole.shape)
    return sliced(offsets, sizes, [ONE] * whole.rank, range(lead))


@encodes("vector.extract_strided_slice", attributes={"offsets", "sizes", "strides"}, traits={Pure})
def extract_strided_slice(m: Machine, op: Op, source: Tensor) -> Tensor:
    return source.through(_strided(m, op, source, m.shape_of(op.results[0].type)))


@encodes("vector.insert_strided_slice", attributes={"offsets", "strides"}, traits={Pure})
def insert_strided_slice(m: Machine, op: Op, value: Tensor, whole: Tensor) -> Tensor:
    return m.overwrite(whole, _strided(m, op, whole, value.shape), value)


@encodes("vector.to_elements", traits={Pure})
def to_elements(m: Machine, op: Op, source: Tensor) -> list[Scalar]:
    axes = [
        map(integer, range(size or 0)) for size in fixed_shape(shaped_type(op.operands[0].type))
    ]
    return [source.at(index) for index in itertools.product(*axes)]


@encodes("vector.step", traits={Pure})
def step(m: Machine, op: Op) -> Tensor:
    return Tensor(m.shape_of(op.results[0].type), INDEX, lambda at: Scalar.index(at[0]))
