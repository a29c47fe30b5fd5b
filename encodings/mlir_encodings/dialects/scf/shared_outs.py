"""The reads of a `scf.forall`'s shared outputs, as accesses of the buffers that threads share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from mlir_encodings.dialects.shared.slices import SLICE_ATTRIBUTES, slice_of
from mlir_encodings.ir import AffineMap, Block, Dim, Op, Value
from mlir_encodings.ir.uses import block_of, users
from mlir_encodings.machine import Machine
from mlir_encodings.values import MemRef, Scalar

_INSERT = "tensor.parallel_insert_slice"
_IGNORE_CONTENTS = ("tensor.dim", "tensor.rank")
_READ_PART = ("tensor.extract", "tensor.extract_slice", "vector.transfer_read")
_MAY_HAVE_EFFECTS = ("bufferization.", "func.", "test.")
_SURELY_READ = ("linalg.", _INSERT)


def _place(m: Machine, op: Op, first: int) -> object:
    """What says where a slice lies. Its operands start at `first`."""
    dynamic = tuple(data.value for data in m.operands(op)[first:] if isinstance(data, Scalar))
    return dynamic, tuple(op.integers(name) for name in SLICE_ATTRIBUTES)


def _body_ignores(op: Op, value: Value) -> bool:
    if not (op.name.startswith("linalg.") and op.regions):
        return False
    names = op.body().arguments
    if len(names) != len(op.operands):
        return value not in op.operands[: len(names)]
    used = {x for top in op.body().ops for each in top.walk() for x in each.operands}
    return all(name not in used for name, x in zip(names, op.operands, strict=True) if x is value)


def _writes_all(op: Op) -> bool:
    """Whether no element of an output keeps the value that it had."""
    maps = op.array("indexing_maps", AffineMap, ())
    return op.name != "linalg.reduce" and all(
        len(each.results) == each.dims and {*each.results} == {*map(Dim, range(each.dims))}
        for each in maps[len(maps) - len(op.results) :]
    )


def _ignores(op: Op, value: Value) -> bool:
    """Whether `op` needs nothing of `value` but its shape."""
    if op.name == _INSERT:
        return op.operands[0] is not value
    return op.name in _IGNORE_CONTENTS or (_body_ignores(op, value) and _writes_all(op))


def _surely_reads(op: Op, value: Value) -> bool:
    return op.name.startswith(_SURELY_READ) and not _body_ignores(op, value)


def _is_masked(function: Op, op: Op) -> bool:
    """A `vector.mask` runs the op in it by itself, so no watcher would be called."""
    return block_of(function, op).ops[-1].name == "vector.yield"


class _Reads:
    def __init__(self, m: Machine) -> None:
        self.m = m
        self.watched: list[Op] = []

    def follow(self, value: Value, view: MemRef, through: object) -> None:
        """`value` is the part `view` of an output, which was first sliced as `through` says."""
        m = self.m
        for op in dict.fromkeys(users(m.calls[-1], value)):
            is_dead = op.results and not any(users(m.calls[-1], each) for each in op.results)
            if _ignores(op, value) or (
                is_dead and not op.regions and not op.name.startswith(_MAY_HAVE_EFFECTS)
            ):
                continue
            if op.name in _READ_PART and not _is_masked(m.calls[-1], op):
                self._watch(op, partial(self._read_part, view, through))
            else:
                ops = block_of(m.calls[-1], m.op).ops
                follows = op in ops or (op.name == _INSERT and op in ops[-1].walk())
                self._read(view, through, is_certain=follows and _surely_reads(op, value))

    def _watch(self, op: Op, watcher: partial[None]) -> None:
        self.m.watchers[op] = watcher
        self.watched.append(op)

    def _read(self, view: MemRef, through: object, is_certain: bool) -> None:
        with self.m.memory.accessing(is_certain, through):
            self.m.memory.read(view)

    def _read_part(self, view: MemRef, through: object, op: Op) -> None:
        m = self.m
        if op.name != "tensor.extract_slice":
            with m.memory.accessing(True, through):
                if op.name == "tensor.extract":
                    m.memory.element(view, m.indices(m.operands(op)[1:]))
                else:
                    m.apply(op, [view, *m.operands(op)[1:]])
            return
        _, offsets, sizes, strides = op.segments(m.operands(op), 4)
        window = slice_of(m, op, view.shape, offsets, sizes, strides, op.results[0].type).window
        part = view.through(window, view.offset, ())
        self.follow(op.results[0], part, through or (op.operands[0], _place(m, op, 1)))


@contextmanager
def watching_reads(m: Machine, body: Block, outputs: Mapping[Value, MemRef]) -> Iterator[None]:
    """Log what one thread reads of `outputs`, while it runs `body` inside."""
    reads = _Reads(m)
    for argument, output in outputs.items():
        reads.follow(argument, output, None)
    try:
        yield
    finally:
        for op in reads.watched:
            m.watchers.pop(op, None)
    # A race on the slice that the thread inserts shows in that insertion.
    own = {
        (op.operands[1], _place(m, op, 2)) for op in body.ops[-1].body().ops if op.name == _INSERT
    }
    if m.memory.accesses is not None:
        m.memory.accesses[:] = [access for access in m.memory.accesses if access.through not in own]
