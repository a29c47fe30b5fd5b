"""Launching a kernel: a parallel loop over blocks, each of which is a `Workgroup`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from mlir_encodings.assumptions import LAUNCHES_FIT
from mlir_encodings.dialects.gpu.collectives import COLLECTIVES
from mlir_encodings.dialects.gpu.ids import (
    AXES,
    KNOWN_SIZES,
    LARGEST_SIZE,
    any_grid,
    axes_asked_for,
    both_versions,
    require_known_sizes,
)
from mlir_encodings.dialects.gpu.memory import PRIVATE, WORKGROUP, space_of
from mlir_encodings.dialects.gpu.phases import ATTRIBUTION, BARRIER, with_prologue
from mlir_encodings.dialects.gpu.workgroups import Workgroup
from mlir_encodings.dialects.shared.buffers import in_stack_scope, uninitialised
from mlir_encodings.dialects.shared.layouts import laid_out
from mlir_encodings.dialects.shared.libm import is_libm
from mlir_encodings.dialects.shared.value_attributes import passed, vouch_for
from mlir_encodings.ir import (
    DialectAttribute,
    Elements,
    FunctionType,
    MemRefType,
    Op,
    Region,
    SymbolRef,
    Value,
)
from mlir_encodings.ir.symbols import (
    has_body,
    is_declaration,
    is_definition,
    name_of,
    references,
    symbol_table,
)
from mlir_encodings.ir.traits import (
    Accesses,
    CallsOut,
    FunctionLike,
    Global,
    Launches,
    Module,
    Pure,
    Returns,
    Terminator,
)
from mlir_encodings.ir.uses import captured
from mlir_encodings.machine import Machine, Order, OutOfReach, Range
from mlir_encodings.machine.threads import Grid, Thread
from mlir_encodings.registry import declare, encodes
from mlir_encodings.terms import FALSE, ONE, ZERO, Term, all_of, boolean
from mlir_encodings.values import Data, MemRef, Origin
from mlir_encodings.values.windows import Index, same_index

_SHARED_COUNT = "workgroup_attributions"
_OF_A_KERNEL = {*KNOWN_SIZES, _SHARED_COUNT, "workgroup_attrib_attrs", "private_attrib_attrs"}
_TWINS_RACE = "threads along an axis that the kernel ignores race on element {} of {}"
_ARGUMENTS = ("block_id", "thread_id", "grid_dim", "block_dim", "cluster_id", "cluster_dim_blocks")
"""What the arguments of a launch's region are, three at a time."""

declare("gpu.module", traits={Module}, attributes=None)
declare("gpu.func", traits={FunctionLike}, attributes=_OF_A_KERNEL)
declare("gpu.return", traits={Returns})
declare("gpu.terminator", traits={Terminator})


@lru_cache(maxsize=16)
def _body(owner: Op, given: int) -> Region:
    """The region of a launch or a kernel, in which ops make all but the first `given` arguments."""
    arguments, ops = list(owner.regions[0][0].arguments[given:]), []
    if owner.has(Launches):
        has_clusters = owner.integers("operandSegmentSizes")[7]
        for name, axis in ((n, axis) for n in _ARGUMENTS[: 4 + 2 * has_clusters] for axis in AXES):
            along = {"dimension": DialectAttribute("gpu", f"dim {axis}")}
            ops.append(Op(f"gpu.{name}", (), (arguments.pop(0),), {**along}))
    for position, value in enumerate(arguments):
        space = WORKGROUP if position < owner.attribute(_SHARED_COUNT, int, 0) else PRIVATE
        if not isinstance(value.type, MemRefType) or None in value.type.shape:
            raise owner.unsupported("with an attribution whose shape is not static")
        ops.append(
            Op("memref.alloca", (), (value,), {"operandSegmentSizes": (0, 0), ATTRIBUTION: space})
        )
    for op in ops:
        op.location = owner.location
    return with_prologue(owner.regions[0], given, ops)


@lru_cache(maxsize=16)
def _symbols(module: Op, function: Op, owner: Op) -> list[Op]:
    """All that the code of `owner`, which is `function` or is in it, may use."""
    table = symbol_table(module)
    named = (table.resolve(each, function) for op in owner.walk() for each in references(op))
    found = list(dict.fromkeys(filter(None, named)))
    for symbol in found:  # It grows.
        found += dict.fromkeys(each for _, each in table.uses(symbol) if each not in found)
    return found


def _is_filled_for_a_block(op: Op) -> bool:
    is_filled = isinstance(op.attributes.get("initial_value"), Elements)
    return is_filled and space_of(op.attribute("type", MemRefType)) == WORKGROUP


def _obstacle(m: Machine, owner: Op, given: Sequence[Value]) -> str | None:
    """Why the kernel has no model, if it has none."""
    symbols = _symbols(m.module, m.calls[-1], owner)
    ops = [op for part in (owner, *filter(is_definition, symbols)) for op in part.walk()]
    types = {
        op: op.attribute("function_type", FunctionType) for op in symbols if is_declaration(op)
    }
    calls_out = not all(is_libm(name_of(op), type) for op, type in types.items())
    if calls_out or any(op.has(CallsOut) and not op.has(Pure) for op in ops):
        return "with unknown code in its kernel, which may synchronise threads,"
    if any(op.has(Launches) for op in ops[1:]):
        return "with another launch in its kernel"
    if any(space_of(value.type) in (WORKGROUP, PRIVATE) for value in given):
        return "on workgroup or private memory that is allocated outside"
    if any(
        op.has(Global) and space_of(op.attribute("type", MemRefType)) == PRIVATE for op in symbols
    ):
        return "with a global in private memory"
    if any(_is_filled_for_a_block(op) for op in symbols):
        return "with a global in workgroup memory that has an initial value"
    if sum(op.name == "gpu.dynamic_shared_memory" for op in ops) > 1:
        return "that asks for its dynamic shared memory more than once"
    return None


def _own_globals(m: Machine, owner: Op) -> dict[Op, MemRef]:
    found = {}
    for op in (op for op in _symbols(m.module, m.calls[-1], owner) if op.has(Global)):
        if space_of(type := op.attribute("type", MemRefType)) == WORKGROUP:
            outer, m.op = m.op, op
            found[op] = laid_out(m, m.memory.allocate(uninitialised(m, type, ())), type)
            m.op = outer
    return found


def _run(m: Machine, grid: Grid, owner: Op, arguments: Sequence[Data]) -> None:
    """A launch with a size that is not positive runs nothing, as the runtimes have it."""
    body, outer = _body(owner, len(arguments)), m.thread

    def block(point: Index, _: Sequence[Data]) -> Sequence[Data]:
        require_known_sizes(m, owner, grid)
        in_clusters = ((n % size).eq(0) for n, size in zip(grid.blocks, grid.cluster, strict=True))
        is_tiled = all_of([*(size > 0 for size in grid.cluster), *in_clusters])
        m.require(is_tiled, "clusters of {} do not tile the grid {}", grid.cluster, grid.blocks)
        m.thread = leader = Thread(grid, point, (ZERO,) * len(AXES), _own_globals(m, owner))
        return in_stack_scope(m, lambda: Workgroup(m, leader).run(body, arguments))

    def blocks() -> Sequence[Data]:
        return m.loop([Range(ZERO, size) for size in grid.blocks], (), block, Order.PARALLEL)

    try:
        m.branch(all_of(size > 0 for size in grid.threads), blocks)
    finally:
        m.thread = outer


def _grid(m: Machine, segments: Sequence[Sequence[Data]]) -> Grid:
    """From the operands for the six sizes, the three of a cluster, and the shared memory."""
    sizes = m.indices([size for segment in segments[:9] for size in segment], "a launch's size")
    for size in sizes:
        m.require(boolean(size.low <= LARGEST_SIZE), "the size {} is 2^32 or more", size)
        m.assume(size <= LARGEST_SIZE, LAUNCHES_FIT)
        m.assumptions.update([LAUNCHES_FIT] * (size.high > LARGEST_SIZE))
    [shared_bytes] = m.indices(segments[9], "a size") or (ZERO,)
    m.require(shared_bytes >= 0, "the size {} is negative", shared_bytes)
    return Grid(sizes[:3], sizes[3:6], sizes[6:] or (ONE,) * len(AXES), shared_bytes)


@encodes("gpu.launch", attributes={*_OF_A_KERNEL, "module", "function"}, traits={Launches})
def launch(m: Machine, op: Op, *operands: Data) -> None:
    if obstacle := _obstacle(m, op, captured(op)):
        raise op.unsupported(obstacle)
    _run(m, _grid(m, op.segments(operands, 11)[1:]), op, ())


@encodes("gpu.launch_func", attributes={"kernel"}, traits={Launches})
def launch_func(m: Machine, op: Op, *operands: Data) -> None:
    _, *sizes, arguments, stream = op.segments(operands, 13)
    kernel = symbol_table(m.module).resolve(op.attribute("kernel", SymbolRef), m.calls[-1])
    if stream or kernel is None or not (kernel.has(FunctionLike) and has_body(kernel)):
        raise op.unsupported("on a stream, or of a kernel without a body,")
    grid = _grid(m, sizes)
    vouch_for(m, kernel, "arg_attrs", arguments)
    with m.calling(kernel):
        if obstacle := _obstacle(m, kernel, kernel.regions[0][0].arguments[: len(arguments)]):
            raise op.unsupported(obstacle)
        _run(m, grid, kernel, passed(m, kernel, "arg_attrs", arguments))


def run_on_any_grid(m: Machine, kernel: Op, arguments: Sequence[Data]) -> None:
    with m.calling(kernel):
        if obstacle := _obstacle(m, kernel, kernel.regions[0][0].arguments[: len(arguments)]):
            raise OutOfReach(kernel.unsupported(obstacle).message, kernel.location)
        grid, has_twins = _without_twins(m, kernel, any_grid(m, kernel))
        m.memory.accesses = []
        _run(m, grid, kernel, passed(m, kernel, "arg_attrs", arguments))
        log, m.memory.accesses = m.memory.accesses, None
        for write in (x for x in log if x.writes and x.buffer.origin is not Origin.FRESH):
            outer, m.variables = m.variables, write.variables
            with m.under(write.guard):
                if write.is_certain:
                    m.require(~has_twins, _TWINS_RACE, write.index, write.buffer.name)
                m.open_if(has_twins & boolean(not write.is_certain), "threads may race")
            m.variables = outer


def _without_twins(m: Machine, kernel: Op, grid: Grid) -> tuple[Grid, Term]:
    """Threads that differ only along an axis that neither program asks for do the very same.

    So they race if they write, and else have no effect. Gives one of each, and when there are more.
    """
    ops = [op for version in both_versions(m, kernel) for op in version]
    if any((x := op.trait(Accesses)) and x.reads and x.writes for op in ops):
        return grid, FALSE
    types = (x.type for op in ops for x in (*op.operands, *op.results))
    is_team = any(space_of(type) == WORKGROUP for type in types) or any(
        op.name in (BARRIER, *COLLECTIVES) or op.attributes.get(_SHARED_COUNT) for op in ops
    )
    asked = axes_asked_for(ops, False), set(AXES) if is_team else axes_asked_for(ops, True)
    rows = [[*zip(AXES, sizes, strict=True)] for sizes in (grid.blocks, grid.threads)]
    blocks, threads = (
        tuple(size if axis in axes else ONE for axis, size in row)
        for row, axes in zip(rows, asked, strict=True)
    )
    has_twins = ~same_index((*blocks, *threads), (*grid.blocks, *grid.threads))
    return replace(grid, blocks=blocks, threads=threads), has_twins
