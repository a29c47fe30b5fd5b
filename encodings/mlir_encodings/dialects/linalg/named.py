"""Named structured ops.

Each arrives with the body that MLIR builds for it, which already reflects `cast`, `kind` and
`fun`. So all that tells one from another is its indexing maps.
"""

from collections.abc import Iterable, Sequence

from mlir_encodings.dialects.linalg import named_maps
from mlir_encodings.dialects.linalg.destinations import STRUCTURED, outputs
from mlir_encodings.dialects.linalg.structured import Structured
from mlir_encodings.ir import AffineMap, Op
from mlir_encodings.ir.traits import StructuredOp
from mlir_encodings.ir.uses import users
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import TRUE
from mlir_encodings.values import Data, MemRef, Tensor

_POINTWISE = """
    copy map elementwise elemwise_unary elemwise_binary abs ceil erf exp floor log negf
    reciprocal round rsqrt sqrt square tanh add sub mul div div_unsigned max min powf select
""".split()  # noqa: SIM905
_WITH_OWN_MAPS = ("matmul", "batch_matmul", "batch_reduce_matmul", "contract", "elementwise")


def _ops(names: Iterable[str]) -> list[str]:
    return [f"linalg.{name}" for name in names]


def _rank(operand: Data) -> int:
    return operand.rank if isinstance(operand, Tensor | MemRef) else 0


def _run(m: Machine, op: Op, operands: Sequence[Data], maps: Sequence[AffineMap]) -> Sequence[Data]:
    """Run an op with one output, behind `maps` unless it brings its own."""
    if "indexing_maps" in op.attributes and op.name in _ops(_WITH_OWN_MAPS):
        maps = op.array("indexing_maps", AffineMap) or maps
    return Structured(m, operands[:-1], operands[-1:], maps, op.body()).run()


@encodes("linalg.fill", traits={StructuredOp(outputs, is_read=False)})
@encodes(*_ops(_POINTWISE), attributes={"cast", "fun", "kind", "indexing_maps"}, traits=STRUCTURED)
def pointwise(m: Machine, op: Op, *operands: Data) -> Sequence[Data]:
    rank = _rank(operands[-1])
    if op.name == "linalg.map" and op.results and users(m.calls[-1], op.body().arguments[-1]):
        m.open_if(TRUE, "bufferization takes it that a map does not read its output")
    maps = [AffineMap.projection(rank, range(rank if _rank(each) else 0)) for each in operands]
    return _run(m, op, operands, maps)


@encodes(*_ops(named_maps.CONTRACTIONS), attributes={"cast", "indexing_maps"}, traits=STRUCTURED)
def contraction(m: Machine, op: Op, *operands: Data) -> Sequence[Data]:
    return _run(m, op, operands, named_maps.contraction_maps(op.name.removeprefix("linalg.")))


@encodes("linalg.contract", attributes={"cast", "indexing_maps"}, traits=STRUCTURED)
def contract(m: Machine, op: Op, *operands: Data) -> Sequence[Data]:
    return _run(m, op, operands, ())


@encodes(*_ops(named_maps.SLIDING), attributes={"strides", "dilations"}, traits=STRUCTURED)
def sliding(m: Machine, op: Op, *operands: Data) -> Sequence[Data]:
    return _run(m, op, operands, named_maps.sliding_maps(op))


@encodes("linalg.transpose", attributes={"permutation"}, traits=STRUCTURED)
def transpose(m: Machine, op: Op, source: Data, output: Data) -> Sequence[Data]:
    permutation, axes = op.integers("permutation"), range(_rank(output))
    inverse = [permutation.index(axis) for axis in axes]
    maps = [AffineMap.projection(len(axes), each) for each in (inverse, axes)]
    return _run(m, op, (source, output), maps)


def _all_and_others(op: Op, rank: int) -> tuple[AffineMap, AffineMap]:
    """The identity, and the map that lacks the op's `dimensions`."""
    others = [axis for axis in range(rank) if axis not in op.integers("dimensions")]
    return AffineMap.projection(rank, range(rank)), AffineMap.projection(rank, others)


@encodes("linalg.broadcast", attributes={"dimensions"}, traits=STRUCTURED)
def broadcast(m: Machine, op: Op, source: Data, output: Data) -> Sequence[Data]:
    return _run(m, op, (source, output), _all_and_others(op, _rank(output))[::-1])


@encodes(
    "linalg.reduce",
    attributes={"dimensions"},
    traits={StructuredOp(lambda op: op.operands[len(op.operands) // 2 :])},
)
def reduce(m: Machine, op: Op, *operands: Data) -> Sequence[Data]:
    count = len(operands) // 2
    maps = [map for map in _all_and_others(op, _rank(operands[0])) for _ in range(count)]
    return Structured(m, operands[:count], operands[count:], maps, op.body()).run()
