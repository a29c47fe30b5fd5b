"""Loops whose iterations may run at the same time."""

from collections.abc import Sequence
from contextlib import nullcontext
from itertools import combinations

from mlir_encodings.buffers import require_same_shape
from mlir_encodings.counted_loops import Combine, parallel_loop
from mlir_encodings.ir import Block, Op, Value
from mlir_encodings.machine import Machine, Range
from mlir_encodings.registry import encodes, terminators
from mlir_encodings.slices import SLICE_ATTRIBUTES, mixed, slice_of
from mlir_encodings.uses import users
from mlir_encodings.values import Data, MemRef, Scalar, Tensor
from mlir_encodings.windows import Window, fresh_index, same_index, within

terminators("scf.reduce", "scf.reduce.return", "scf.forall.in_parallel")
terminators("tensor.parallel_insert_slice", attributes=SLICE_ATTRIBUTES)
_READ_WHOLE = ("linalg.", "tensor.parallel_insert_slice")
_BOUNDS = ("staticLowerBound", "staticUpperBound", "staticStep")


def _combiner(m: Machine, block: Block) -> Combine:
    def combine(accumulator: Scalar, term: Scalar) -> Scalar:
        [result] = m.run_block(block, (accumulator, term))
        if not isinstance(result, Scalar) or result.type != accumulator.type:
            raise TypeError("a reduction gives the wrong type")
        return result

    return combine


@encodes("scf.parallel", attributes={"mapping"})
def parallel(m: Machine, op: Op, *operands: Data) -> list[Data]:
    *bounds, initial = op.segments(operands, 4)
    columns = [m.indices(each, "a loop bound") for each in bounds]
    ending = op.body().ops[-1]
    combiners = [_combiner(m, ending.body(position)) for position in range(len(ending.regions))]
    return parallel_loop(
        m,
        [Range(*row) for row in zip(*columns, strict=True)],
        lambda point: m.run_block(op.body(), point),
        list(zip(initial, combiners, strict=True)),
    )


def _insert(m: Machine, op: Op, output: MemRef) -> Window:
    [source], _, offsets, sizes, strides = op.segments(m.operands(op), 5)
    if not isinstance(source, Tensor):
        raise op.invalid("must insert a tensor")
    outer, m.op = m.op, op
    try:
        part = slice_of(m, op, output.shape, offsets, sizes, strides, op.operands[0].type)
        require_same_shape(m, source, output.through(part.window, output.offset, ()))
        m.write(output, source, part.window)
        return part.window
    finally:
        m.op = outer


def _note_overlaps(m: Machine, windows: Sequence[Window]) -> None:
    for pair in combinations(windows, 2):
        points = [fresh_index(w.shape, "at") for w in pair]
        inside = within(points[0], pair[0].shape) & within(points[1], pair[1].shape)
        meet = inside & same_index(pair[0].forward(points[0]), pair[1].forward(points[1]))
        m.unprovable_if(meet, "two insertions of one thread may overlap, and have no order")


def _place(m: Machine, op: Op, first: int) -> object:
    """What says where a slice lies. Its operands start at `first`."""
    dynamic = [data.value for data in m.operands(op)[first:] if isinstance(data, Scalar)]
    return dynamic, [op.integers(name) for name in SLICE_ATTRIBUTES]


def _note_reads(m: Machine, body: Block, argument: Value, output: MemRef) -> None:
    """All threads share one buffer, so a read of it races with another thread's insertion."""
    own = [_place(m, op, 2) for op in body.ops[-1].body().ops if op.operands[1] is argument]
    used = {value for top in body.ops for op in top.walk() for value in op.operands}
    for op in body.ops:
        if op.operands[:1] != (argument,) or used.isdisjoint(op.results):
            continue
        if op.name == "tensor.extract":
            m.element(output, m.indices(m.operands(op)[1:]))
        elif op.name == "vector.transfer_read":
            m.apply(op, [output, *m.operands(op)[1:]])
        elif op.name == "tensor.extract_slice" and _place(m, op, 1) not in own:
            _, offsets, sizes, strides = op.segments(m.operands(op), 4)
            part = slice_of(m, op, output.shape, offsets, sizes, strides, op.results[0].type)
            readers = users(m.calls[-1], op.results[0])
            is_read_whole = any(each.name.startswith(_READ_WHOLE) for each in readers)
            with nullcontext() if is_read_whole else m.perhaps_accessing():
                m.read(output, part.window)


@encodes("scf.forall", attributes={*_BOUNDS, "mapping"})
def forall(m: Machine, op: Op, *operands: Data) -> list[Tensor]:
    """Each thread reads the shared outputs as they were before the loop."""
    *bounds, shared = op.segments(operands, 4)
    columns = [
        mixed(m, op.integers(name), dynamic, "a loop bound")
        for name, dynamic in zip(_BOUNDS, bounds, strict=True)
    ]
    ranges = [Range(*row) for row in zip(*columns, strict=True)]
    buffers = [m.allocate(tensor) for tensor in shared if isinstance(tensor, Tensor)]
    outputs = dict(zip(op.body().arguments[len(ranges) :], buffers, strict=True))

    def thread(point: list[Scalar]) -> Sequence[Data]:
        m.run_block(op.body(), [*point, *shared])
        written: dict[Value, list[Window]] = {argument: [] for argument in outputs}
        for insertion in op.body().ops[-1].body().ops:
            if insertion.name != "tensor.parallel_insert_slice":
                raise insertion.unsupported("in the terminator of 'scf.forall'")
            argument = insertion.operands[1]
            written[argument].append(_insert(m, insertion, outputs[argument]))
        for argument, output in outputs.items():
            _note_overlaps(m, written[argument])
            _note_reads(m, op.body(), argument, output)
        return ()

    parallel_loop(m, ranges, thread)
    return [m.read(buffer) for buffer in buffers]
