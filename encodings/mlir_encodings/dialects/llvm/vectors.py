"""The ops and intrinsics that work across the lanes of vectors."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mlir_encodings.dialects.llvm.arithmetic import poisoned_if
from mlir_encodings.dialects.llvm.twins import FASTMATH, as_twin, by_fields, twin
from mlir_encodings.dialects.shared.trees import tree_reduction
from mlir_encodings.dialects.vector import reductions, scalable, shuffles
from mlir_encodings.dialects.vector.kinds import Kind
from mlir_encodings.dialects.vector.lanes import poison_unless
from mlir_encodings.dialects.vector.masks import Lanes
from mlir_encodings.ir import I1, DialectAttribute, Op, Value, VectorType
from mlir_encodings.ir.rewriting import with_attributes
from mlir_encodings.ir.traits import CountsLanes, Pure, ReadsVscale, Rearranges
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import FALSE, ONE, TRUE, ZERO, Term, fits, integer, wrap
from mlir_encodings.values import Data, Scalar, Tensor, choose
from mlir_encodings.values.aggregates import Aggregate
from mlir_encodings.values.pointers import Pointer
from mlir_encodings.values.typing_rules import result_type
from mlir_encodings.values.windows import Index, single

_REDUCTIONS = {
    "add": "add", "and": "and", "mul": "mul", "or": "or", "xor": "xor", "smax": "maxsi",
    "smin": "minsi", "umax": "maxui", "umin": "minui", "fadd": "add", "fmul": "mul",
    "fmax": "maxnumf", "fmin": "minnumf", "fmaximum": "maximumf", "fminimum": "minimumf",
}  # fmt: skip


def _lane(m: Machine, vector: Tensor, position: Scalar) -> tuple[Term, Term]:
    """The lane, and whether there is one. If not, the result is poison."""
    at, reason = position.unsigned, "the position {} is outside the shape {}"
    return at, ~(position.poison | m.poisons(at >= vector.shape[0], reason, at, vector.shape))


@encodes("llvm.extractelement", traits={Pure})
def extractelement(m: Machine, op: Op, vector: Tensor, position: Scalar) -> Scalar:
    at, exists = _lane(m, vector, position)
    nothing = Scalar.poisoned(vector.element_type)
    return nothing if exists is FALSE else choose(exists, vector.at([at]), nothing)


@encodes("llvm.insertelement", traits={Rearranges})
def insertelement(m: Machine, op: Op, vector: Tensor, value: Scalar, position: Scalar) -> Tensor:
    at, exists = _lane(m, vector, position)
    new = m.overwrite(vector, single([at]), Tensor.splat((), value), lambda _: exists)
    return poison_unless(exists, new)


@encodes("llvm.shufflevector", attributes={"mask"}, traits={Rearranges})
def shufflevector(m: Machine, op: Op, first: Tensor, second: Tensor) -> Tensor:
    picks = set(op.integers("mask"))
    if picks == {0}:
        return Tensor.splat(m.shape_of(op.results[0].type), first.at([ZERO]))
    return shuffles.shuffle(m, op, first, second)


@encodes("llvm.bitcast", traits={Pure})
def bitcast(m: Machine, op: Op, value: Scalar | Tensor | Pointer) -> Data:
    [result] = op.results
    if isinstance(value, Pointer) or result.type == op.operands[0].type:
        return value
    if isinstance(result.type, VectorType) or isinstance(value, Tensor):
        vector = value if isinstance(value, Tensor) else Tensor.splat((ONE,), value)
        type = result.type if isinstance(result.type, VectorType) else VectorType((1,), result.type)
        new = shuffles.bitcast(m, replace(op, results=(Value(result.name, type),)), vector)
        return new if type is result.type else new.at([ZERO])
    return as_twin("arith.bitcast", m, op, value)[0]


def _as_reduction(op: Op) -> Op:
    kind = DialectAttribute("vector.kind", _REDUCTIONS[op.name.rpartition(".")[2]])
    return with_attributes(twin(op, "vector.reduction"), {"kind": kind})


@encodes(*(f"llvm.intr.vector.reduce.{x}" for x in _REDUCTIONS), attributes=FASTMATH, traits={Pure})
def reduce(m: Machine, op: Op, *operands: Any) -> Data:
    if op.flags("fastmathFlags") == {"reassoc"} and len(operands) == 2 and not m.is_source:
        # All that the flag leaves open is the grouping, which a source's reduction may allow.
        (start, vector), exact = operands, with_attributes(_as_reduction(op), {"fastmath": None})
        return tree_reduction(m, vector.shape, start, vector.at, Kind(m, exact, start.type))
    return reductions.reduction(m, _as_reduction(op), Lanes(), *operands[::-1])


@encodes(
    *(f"llvm.intr.vp.reduce.{x}" for x in _REDUCTIONS if "imum" not in x), traits={CountsLanes}
)
def reduce_some(
    m: Machine, op: Op, start: Scalar, vector: Tensor, mask: Tensor, length: Scalar
) -> Data:
    """It takes those of the first `length` lanes that the mask leaves on."""
    count, [lanes] = wrap(m.index(length, "a length"), length.width, signed=False), vector.shape
    m.require(count <= lanes, "the length {} is more than the {} lanes", count, lanes)

    def is_on(at: Index) -> Scalar:
        lane, is_near = mask.at(at), TRUE if count is lanes else at[0] < count
        return Scalar.boolean(is_near & (lane.truth | lane.poison))

    def term(at: Index) -> Scalar:
        return poisoned_if(mask.at(at).poison, vector.at(at))

    kept, terms = Tensor(mask.shape, I1, is_on), Tensor(vector.shape, vector.element_type, term)
    return reductions.reduction(m, _as_reduction(op), Lanes((kept,)), terms, start)


@encodes("llvm.intr.vector.extract", attributes={"pos"}, traits={Rearranges})
def extract(m: Machine, op: Op, source: Tensor) -> Tensor:
    return scalable.extract(m, op, source)


@encodes("llvm.intr.vector.insert", attributes={"pos"}, traits={Rearranges})
def insert(m: Machine, op: Op, whole: Tensor, part: Tensor) -> Tensor:
    return scalable.insert(m, replace(op, operands=op.operands[::-1]), part, whole)


@encodes("llvm.intr.vector.interleave2", traits={Rearranges})
def interleave(m: Machine, op: Op, even: Tensor, odd: Tensor) -> Tensor:
    return shuffles.interleave(m, op, even, odd)


@encodes("llvm.intr.vector.deinterleave2", traits={Rearranges})
def deinterleave(m: Machine, op: Op, source: Tensor) -> Aggregate:
    return Aggregate(tuple(shuffles.deinterleave(m, by_fields(op), source)))


@encodes("llvm.intr.vscale", traits={ReadsVscale})
def vscale(m: Machine, op: Op) -> Scalar:
    type = result_type(op)
    too_wide = m.poisons(~fits(m.vscale, type.width, signed=False), "vscale does not fit {}", type)
    return Scalar.wrapping(type, m.vscale, too_wide)


@encodes("llvm.intr.stepvector", traits={CountsLanes})
def stepvector(m: Machine, op: Op) -> Tensor:
    type = result_type(op)
    return Tensor(m.shape_of(op.results[0].type), type, lambda at: Scalar.wrapping(type, at[0]))


@encodes("llvm.intr.get.active.lane.mask", traits={Pure})
def active_lanes(m: Machine, op: Op, base: Scalar, end: Scalar) -> Tensor:
    def element(at: Index) -> Scalar:
        return Scalar.boolean(base.unsigned + at[0] < end.unsigned, base.poison | end.poison)

    return Tensor(m.shape_of(op.results[0].type), I1, element)


def _sizes(op: Op, *names: str) -> list[int]:
    sizes = [op.attribute(name, int) for name in names]
    if min(sizes) <= 0:
        raise op.invalid("needs sizes that are positive")
    return sizes


@encodes("llvm.intr.matrix.transpose", attributes={"rows", "columns"}, traits={Rearranges})
def transpose(m: Machine, op: Op, matrix: Tensor) -> Tensor:
    """A matrix lies in a vector column by column."""
    rows, columns = _sizes(op, "rows", "columns")
    m.require_lanes(matrix.shape, [integer(rows * columns)])

    def element(at: Index) -> Scalar:
        return matrix.at([at[0] % columns * rows + at[0] // columns])

    return Tensor(matrix.shape, matrix.element_type, element)


@encodes(
    "llvm.intr.matrix.multiply",
    attributes={"lhs_rows", "lhs_columns", "rhs_columns"},
    traits={Pure},
)
def multiply(m: Machine, op: Op, left: Tensor, right: Tensor) -> Tensor:
    rows, inner, columns = _sizes(op, "lhs_rows", "lhs_columns", "rhs_columns")
    m.require_lanes(left.shape + right.shape, [integer(rows * inner), integer(inner * columns)])
    type = result_type(op)
    plus, times = (Kind(m, twin(op, "vector.contract"), type, word) for word in ("add", "mul"))

    def element(at: Index) -> Scalar:
        row, column = at[0] % rows, at[0] // rows

        def step(k: Index, held: Sequence[Scalar]) -> list[Scalar]:
            product = times(left.at([k[0] * rows + row]), right.at([column * inner + k[0]]))
            return [plus(held[0], product)]

        return m.reduce([integer(inner)], [plus.neutral], step, ordered=True)[0]

    return m.tabulate([integer(rows * columns)], type, element)
