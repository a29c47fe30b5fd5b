"""Loops and choices whose bounds and conditions are affine."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, pairwise

from mlir_encodings.dialects.shared.affine_maps import apply_map, in_set
from mlir_encodings.dialects.shared.atomic_kinds import ASSIGN, combine, kind_named, neutral
from mlir_encodings.dialects.shared.counted_loops import parallel_loop, sequential_loop
from mlir_encodings.ir import AffineMap, AffineSet, Op
from mlir_encodings.ir.traits import CountedLoop, Forwards, ParallelLoop, RunsOnce, Terminator
from mlir_encodings.machine import Machine, Range
from mlir_encodings.machine.control_flow import run_either
from mlir_encodings.registry import declare, encodes
from mlir_encodings.terms import integer, maximum, minimum
from mlir_encodings.values import Data, Scalar
from mlir_encodings.values.typing_rules import result_type
from mlir_encodings.values.windows import Index

declare("affine.yield", traits={Terminator})


def _bounds(m: Machine, op: Op, map: str, operands: Sequence[Data]) -> Index:
    return apply_map(m, op.attribute(map, AffineMap), m.indices(operands, "a loop bound"))


def range_of(m: Machine, op: Op, lower: Sequence[Data], upper: Sequence[Data]) -> Range:
    start = maximum(*_bounds(m, op, "lowerBoundMap", lower))
    stop = minimum(*_bounds(m, op, "upperBoundMap", upper))
    return Range(start, stop, integer(op.attribute("step", int)))


@encodes("affine.for", attributes={"lowerBoundMap", "upperBoundMap", "step"}, traits={CountedLoop})
def for_(m: Machine, op: Op, *operands: Data) -> list[Data]:
    lower, upper, carried = op.segments(operands, 3)
    return sequential_loop(m, range_of(m, op, lower, upper), op.body(), carried, m.index_type)


@encodes("affine.if", attributes={"condition"}, traits={RunsOnce, Forwards})
def if_(m: Machine, op: Op, *operands: Scalar) -> list[Data]:
    values = m.indices(operands, "a branch condition")
    return run_either(m, op, in_set(m, op.attribute("condition", AffineSet), values))


def _bound_groups(m: Machine, op: Op, side: str, operands: Sequence[Scalar]) -> list[Index]:
    bounds = _bounds(m, op, f"{side}BoundsMap", operands)
    ends = accumulate(op.integers(f"{side}BoundsGroups"), initial=0)
    return [bounds[start:end] for start, end in pairwise(ends)]


_BOUNDS = ("lowerBoundsMap", "lowerBoundsGroups", "upperBoundsMap", "upperBoundsGroups")


@encodes("affine.parallel", attributes={*_BOUNDS, "steps", "reductions"}, traits={ParallelLoop})
def parallel(m: Machine, op: Op, *operands: Scalar) -> list[Data]:
    first = op.attribute("lowerBoundsMap", AffineMap)
    lower = _bound_groups(m, op, "lower", operands[: first.dims + first.symbols])
    upper = _bound_groups(m, op, "upper", operands[first.dims + first.symbols :])
    ranges = [
        Range(maximum(*starts), minimum(*stops), integer(step))
        for starts, stops, step in zip(lower, upper, op.integers("steps"), strict=True)
    ]
    reductions = []
    for position, number in enumerate(op.integers("reductions")):
        type = result_type(op, position)
        if (kind := kind_named(op, number, type)) == ASSIGN:
            raise op.unsupported("with an 'assign' reduction")
        reductions.append((neutral(kind, type), partial(combine, m, kind)))
    return parallel_loop(m, ranges, lambda point: m.run_block(op.body(), point), reductions)
