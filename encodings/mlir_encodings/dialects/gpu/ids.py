"""Where a thread is in its grid, and how large that is."""

from collections.abc import Callable, Sequence
from functools import partial

from mlir_encodings.dialects.gpu.subgroups import Lane, subgroup_size
from mlir_encodings.ir import Op
from mlir_encodings.ir.symbols import symbol_table
from mlir_encodings.ir.traits import FunctionLike, UsesSubgroups
from mlir_encodings.machine import Machine
from mlir_encodings.machine.threads import Grid, Thread
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ONE, Term, ceil_div, integer, minimum, product
from mlir_encodings.values import Scalar
from mlir_encodings.values.windows import Index, same_index

AXES = ("x", "y", "z")
LARGEST_SIZE = 2**32 - 1
KNOWN_SIZES = ("known_grid_size", "known_block_size", "known_cluster_size")
_LARGEST_CLUSTER = 8

_ALONG_AN_AXIS: dict[str, Callable[[Thread, int], Term]] = {
    "gpu.block_id": lambda t, axis: t.block[axis],
    "gpu.thread_id": lambda t, axis: t.index[axis],
    "gpu.global_id": lambda t, axis: t.block[axis] * t.grid.threads[axis] + t.index[axis],
    "gpu.grid_dim": lambda t, axis: t.grid.blocks[axis],
    "gpu.block_dim": lambda t, axis: t.grid.threads[axis],
    "gpu.cluster_id": lambda t, axis: t.block[axis] // t.grid.cluster[axis],
    "gpu.cluster_block_id": lambda t, axis: t.block[axis] % t.grid.cluster[axis],
    "gpu.cluster_dim": lambda t, axis: t.grid.blocks[axis] // t.grid.cluster[axis],
    "gpu.cluster_dim_blocks": lambda t, axis: t.grid.cluster[axis],
}
_OF_SUBGROUPS = ("gpu.lane_id", "gpu.subgroup_id", "gpu.subgroup_size", "gpu.num_subgroups")
IDS = frozenset({*_ALONG_AN_AXIS, *_OF_SUBGROUPS})
OF_THE_THREAD = frozenset({"gpu.thread_id", "gpu.global_id", "gpu.lane_id", "gpu.subgroup_id"})
"""The others are the same for all threads of a block."""


def _known(function: Op, name: str) -> Index | None:
    key = next((key for key in (name, f"gpu.{name}") if key in function.attributes), None)
    return None if key is None else tuple(map(integer, function.integers(key)))


def require_known_sizes(m: Machine, function: Op, grid: Grid) -> None:
    for name, sizes in zip(KNOWN_SIZES, (grid.blocks, grid.threads, grid.cluster), strict=True):
        if known := _known(function, name):
            m.require(
                same_index(known, sizes), "{} is {}, and the launch has {}", name, known, sizes
            )


def both_modules(m: Machine) -> tuple[Op, ...]:
    modules = m.semantics.settings.get("modules", (m.module,))
    assert isinstance(modules, tuple)
    return modules


def both_versions(m: Machine, entry: Op) -> list[list[Op]]:
    """The ops that the function may run, in the source and in the target."""
    path, versions = symbol_table(m.module).paths[entry], []
    for table in map(symbol_table, both_modules(m)):
        own = [op for op, at in table.paths.items() if at == path and op.has(FunctionLike)]
        functions = (function for op in own for function in table.reachable(op))
        versions.append([op for function in functions for op in function.walk()])
    return versions


def any_grid(m: Machine, entry: Op) -> Grid:
    """Its sizes are inputs, but for those that the source's function is known to have."""
    versions = both_versions(m, entry)

    def sizes(name: str, largest: int) -> Index:
        what = name.removeprefix("known_").replace("_", " ")
        given = (m.inputs.size(f"the {what} along {axis}", 1, largest) for axis in AXES)
        return _known(versions[0][0], name) or tuple(given)

    blocks, threads = (sizes(name, LARGEST_SIZE) for name in KNOWN_SIZES[:2])
    names = (name for ops in versions for op in ops for name in (op.name, *op.attributes))
    has_clusters = any("gpu.cluster" in name or KNOWN_SIZES[2] in name for name in names)
    cluster = sizes(KNOWN_SIZES[2], _LARGEST_CLUSTER) if has_clusters else (ONE,) * len(AXES)
    return Grid(blocks, threads, cluster, m.inputs.size("the bytes of shared memory", 0, 2**31 - 1))


def axes_asked_for(ops: Sequence[Op], of_threads: bool) -> set[str]:
    """Those of the grid, or of a block, along which the code may tell one place from another."""
    used = {value for op in ops for value in op.operands}
    names = ("gpu.thread_id", "gpu.block_dim") if of_threads else ("gpu.block_id", "gpu.grid_dim")
    for op in ops:
        is_known = any(_known(op, name) for name in (KNOWN_SIZES[of_threads], KNOWN_SIZES[2]))
        if is_known or op.name.startswith("gpu.cluster") or (of_threads and op.has(UsesSubgroups)):
            return set(AXES)
    asking = (op for op in ops if op.name in (*names, "gpu.global_id"))
    return {_axis(op) for op in asking if op.results[0] in used or "upper_bound" in op.attributes}


def _axis(op: Op) -> str:
    return op.keyword("dimension").split()[-1]


def _any_thread(m: Machine) -> Thread:
    """The one that calls a function which is checked on its own."""
    if m.memory.accesses is not None:
        raise m.op.unsupported("in a parallel loop that is not yet a launch")
    grid = any_grid(m, m.calls[0])

    def place(what: str, axis: str, size: Term) -> Term:
        return minimum(m.inputs.size(f"the {what} along {axis}", 0, size.high - 1), size - 1)

    block = tuple(map(partial(place, "block"), AXES, grid.blocks))
    return Thread(grid, block, tuple(map(partial(place, "thread"), AXES, grid.threads)), {})


def _running_thread(m: Machine) -> Thread:
    thread = m.thread or _any_thread(m)
    for function in m.calls:
        require_known_sizes(m, function, thread.grid)
    return thread


def _bounded(m: Machine, op: Op, value: Term, count: Term) -> Scalar:
    if "upper_bound" in op.attributes:
        bound = op.attribute("upper_bound", int) % 2**64
        m.require(count <= bound, "its upper bound is {}, and {} is needed", bound, count)
    return Scalar.index(value)


@encodes(*_ALONG_AN_AXIS, attributes={"dimension", "upper_bound"})
def along_an_axis(m: Machine, op: Op) -> Scalar:
    """Not `Pure`, which would make it a function of its operands alone."""
    thread, axis = _running_thread(m), AXES.index(_axis(op))
    value = _ALONG_AN_AXIS[op.name](thread, axis)
    count = {
        "gpu.cluster_id": _ALONG_AN_AXIS["gpu.cluster_dim"](thread, axis),
        "gpu.cluster_block_id": thread.grid.cluster[axis],
    }.get(op.name, value + 1 if op.name.endswith("_id") else value)
    return _bounded(m, op, value, count)


@encodes(*_OF_SUBGROUPS, attributes={"upper_bound"}, traits={UsesSubgroups})
def of_subgroups(m: Machine, op: Op) -> Scalar:
    thread, size = _running_thread(m), integer(subgroup_size(m))
    lane = Lane.of(m, thread.index, thread.grid.threads)
    count = ceil_div(product(thread.grid.threads), size)
    rows = (lane.number, size), (lane.subgroup, count), (size, size), (count, count)
    return _bounded(m, op, *rows[_OF_SUBGROUPS.index(op.name)])
