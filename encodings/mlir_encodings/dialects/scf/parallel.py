"""Loops whose iterations may run at the same time."""

from collections.abc import Sequence

from mlir_encodings.dialects.scf.shared_outs import watching_reads
from mlir_encodings.dialects.shared.buffers import require_same_shape
from mlir_encodings.dialects.shared.counted_loops import parallel_loop
from mlir_encodings.dialects.shared.slices import SLICE_ATTRIBUTES, mixed, slice_of
from mlir_encodings.dialects.shared.trees import Combine
from mlir_encodings.errors import Malformed
from mlir_encodings.ir import Block, MemRefType, Op, Value
from mlir_encodings.ir.symbols import references, symbol_table
from mlir_encodings.ir.traits import Destinations, ParallelLoop, Slices, Terminator, second_operand
from mlir_encodings.machine import Machine, Range
from mlir_encodings.registry import declare, encodes
from mlir_encodings.terms import Term, any_of
from mlir_encodings.values import Data, MemRef, Scalar, Tensor
from mlir_encodings.values.windows import Index, Window

declare("scf.reduce", "scf.reduce.return", "scf.forall.in_parallel", traits={Terminator})
declare(
    "tensor.parallel_insert_slice",
    attributes=SLICE_ATTRIBUTES,
    traits={Terminator, Slices, Destinations(second_operand)},
)
_BOUNDS = ("staticLowerBound", "staticUpperBound", "staticStep")


def _check_combiners(m: Machine, op: Op) -> None:
    """They are run after the loop, so they may depend neither on an iteration nor on memory."""
    table, ending = symbol_table(m.module), op.body().ops[-1]
    inside = list(ending.walk())[1:]
    local = {*op.body().arguments, *(value for each in op.body().ops for value in each.results)}
    if any(value in local for each in inside for value in each.operands):
        raise op.unsupported("with a combiner that uses a value of the loop's body")
    named = (table.resolve(name, m.calls[-1]) for each in inside for name in references(each))
    inside += [x for f in named if f for callee in table.reachable(f) for x in callee.walk()]
    if any(isinstance(value.type, MemRefType) for each in inside for value in each.operands):
        raise op.unsupported("with a combiner that uses memory")


def _combiner(m: Machine, block: Block) -> Combine:
    def combine(accumulator: Scalar, term: Scalar) -> Scalar:
        [result] = m.run_block(block, (accumulator, term))
        if not isinstance(result, Scalar) or result.type != accumulator.type:
            raise Malformed("a reduction gives the wrong type")
        return result

    return combine


@encodes("scf.parallel", attributes={"mapping"}, traits={ParallelLoop})
def parallel(m: Machine, op: Op, *operands: Data) -> list[Data]:
    *bounds, initial = op.segments(operands, 4)
    columns = [m.indices(each, "a loop bound") for each in bounds]
    ending = op.body().ops[-1]
    _check_combiners(m, op)
    combiners = [_combiner(m, ending.body(position)) for position in range(len(ending.regions))]
    return parallel_loop(
        m,
        [Range(*row) for row in zip(*columns, strict=True)],
        lambda point: m.run_block(op.body(), point),
        list(zip(initial, combiners, strict=True)),
    )


def _insert(m: Machine, op: Op, output: MemRef, earlier: list[Window]) -> Window:
    """The insertions of one thread have no order, so one that is `earlier` may still win."""
    [source], _, offsets, sizes, strides = op.segments(m.operands(op), 5)
    if not isinstance(source, Tensor):
        raise op.invalid("must insert a tensor")
    outer, m.op = m.op, op
    try:
        part = slice_of(m, op, output.shape, offsets, sizes, strides, op.operands[0].type)
        require_same_shape(m, source, output.through(part.window, output.offset, ()))
        rivals = [(window, m.choose("order of insertions")) for window in earlier]

        def wins(point: Index) -> Term:
            index = part.window.forward(point)
            return ~any_of(_covers(op, window, index) & is_later for window, is_later in rivals)

        m.memory.write(output, source, part.window, wins if rivals else None)
        return part.window
    finally:
        m.op = outer


def _covers(op: Op, window: Window, index: Index) -> Term:
    if window.backward is None:
        raise op.unsupported("beside an insertion with a stride of 0")
    return window.backward(index)[0]


@encodes("scf.forall", attributes={*_BOUNDS, "mapping"}, traits={ParallelLoop})
def forall(m: Machine, op: Op, *operands: Data) -> list[Tensor]:
    """All threads share one buffer for each output, so a read may race with an insertion."""
    *bounds, shared = op.segments(operands, 4)
    columns = [
        mixed(m, op.integers(name), dynamic, "a loop bound")
        for name, dynamic in zip(_BOUNDS, bounds, strict=True)
    ]
    ranges = [Range(*row) for row in zip(*columns, strict=True)]
    buffers = [m.memory.allocate(tensor) for tensor in shared if isinstance(tensor, Tensor)]
    outputs = dict(zip(op.body().arguments[len(ranges) :], buffers, strict=True))

    def thread(point: list[Scalar]) -> Sequence[Data]:
        with watching_reads(m, op.body(), outputs):
            m.run_block(op.body(), [*point, *shared])
        written: dict[Value, list[Window]] = {argument: [] for argument in outputs}
        for insertion in op.body().ops[-1].body().ops:
            if insertion.name != "tensor.parallel_insert_slice":
                raise insertion.unsupported("in the terminator of 'scf.forall'")
            earlier = written[argument := insertion.operands[1]]
            earlier.append(_insert(m, insertion, outputs[argument], earlier))
        return ()

    parallel_loop(m, ranges, thread)
    return [m.memory.read(buffer) for buffer in buffers]
