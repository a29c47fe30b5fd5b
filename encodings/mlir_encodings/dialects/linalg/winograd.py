"""The Winograd transforms. MLIR does not define their matrices, and has changed them.

So each element of a result is an unknown function of one tile, which is enough to prove a tiling.
"""

from collections.abc import Sequence
from itertools import product

from mlir_encodings.ir import FloatType, Op
from mlir_encodings.ir.traits import Destinations, second_operand
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import TRUE, Term, all_of, any_of, floats, integer
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.windows import Index, same_index

_SIZES = ((2, 3), (4, 3), (2, 5))
"""Of an output tile and of the filter, for each `fmr`."""
_MISFIT = "the shapes {} and {} do not fit the transform"

_TRAITS = {Destinations(second_operand)}


def _tiling(op: Op, transformed: Tensor) -> tuple[list[int], list[int], list[int]]:
    """For height and width: the sizes of an output tile, of the filter, and of an input tile."""
    if not 0 <= (kind := op.attribute("fmr", int)) < len(_SIZES):
        raise op.unsupported("with this 'fmr'")
    step, filter = _SIZES[kind]
    spans = [size.constant or 0 for size in transformed.shape[:2]]
    if not set(spans) <= {1, step + filter - 1}:
        raise op.unsupported("with these sizes of a tile")
    return [min(step, x) for x in spans], [min(filter, x) for x in spans], spans


def _points(sizes: Sequence[int]) -> list[Index]:
    return [tuple(map(integer, point)) for point in product(*map(range, sizes))]


def _unknown(
    m: Machine, spans: Sequence[int], output: Tensor, place: Sequence[Term], tile: Sequence[Scalar]
) -> Scalar:
    m.doubt_if(TRUE, "the matrices of a Winograd transform are not modelled")
    name = f"{m.op.name} {m.op.attribute('fmr', int)} of {spans} {tile[0].type}"
    key = (floats.float_bits(x.value) if isinstance(x.type, FloatType) else x.value for x in tile)
    found = m.inputs.element(
        f"{name} to {output.element_type}", output.element_type, (*place, *key)
    )
    return Scalar(found.type, found.value, any_of(each.poison for each in tile))


@encodes("linalg.winograd_filter_transform", attributes={"fmr"}, traits=_TRAITS)
def filter_transform(m: Machine, op: Op, filter: Tensor, output: Tensor) -> Tensor:
    (_, sizes, spans), (*_, channels, count) = _tiling(op, output), output.shape
    fits = same_index(filter.shape, (count, *map(integer, sizes), channels))
    m.require(fits, _MISFIT, filter.shape, output.shape)

    def element(at: Index) -> Scalar:
        tile = [filter.at((at[3], *point, at[2])) for point in _points(sizes)]
        return _unknown(m, spans, output, at[:2], tile)

    return m.tabulate(output.shape, output.element_type, element)


@encodes("linalg.winograd_input_transform", attributes={"fmr"}, traits=_TRAITS)
def input_transform(m: Machine, op: Op, image: Tensor, output: Tensor) -> Tensor:
    (steps, _, spans), (_, _, *tiles, batch, channels) = _tiling(op, output), output.shape
    axes = zip(tiles, steps, spans, image.shape[1:3], strict=True)
    fits = all_of((count - 1) * step + span <= size for count, step, span, size in axes)
    fits &= same_index(image.shape[::3], (batch, channels))
    m.require(fits, _MISFIT, image.shape, output.shape)

    def element(at: Index) -> Scalar:
        top, left = at[2] * steps[0], at[3] * steps[1]
        tile = [image.at((at[4], top + y, left + x, at[5])) for y, x in _points(spans)]
        return _unknown(m, spans, output, at[:2], tile)

    return m.tabulate(output.shape, output.element_type, element)


@encodes("linalg.winograd_output_transform", attributes={"fmr"}, traits=_TRAITS)
def output_transform(m: Machine, op: Op, value: Tensor, output: Tensor) -> Tensor:
    (steps, _, spans), (_, _, rows, columns, batch, count) = _tiling(op, value), value.shape
    fits = same_index(output.shape, (batch, rows * steps[0], columns * steps[1], count))
    m.require(fits, _MISFIT, value.shape, output.shape)

    def element(at: Index) -> Scalar:
        which = at[1] // steps[0], at[2] // steps[1], at[0], at[3]
        tile = [*(value.at((*point, *which)) for point in _points(spans)), output.at(at)]
        return _unknown(m, spans, output, (at[1] % steps[0], at[2] % steps[1]), tile)

    return m.tabulate(output.shape, output.element_type, element)
