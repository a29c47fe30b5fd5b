"""What all threads of a block do alike, from the text of a stretch.

Threads that run one store with the same operands leave the same in any order, so they do not race.
Kernels rely on that to store the result of a reduction. No specification promises it, so it holds
only for a pair that shows such reliance.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from mlir_encodings.dialects.gpu.ids import IDS, OF_THE_THREAD
from mlir_encodings.dialects.gpu.phases import ANY_VALUE, inputs_of
from mlir_encodings.ir import Op, SymbolRef, Value
from mlir_encodings.ir.symbols import symbol_table
from mlir_encodings.ir.traits import (
    Accesses,
    Constant,
    GetsGlobal,
    Launches,
    Pure,
    Terminator,
    View,
)

_SEQUENTIAL = ("scf.if", "scf.for", "scf.while", "scf.execute_region", "affine.if", "affine.for")


def _inside(op: Op) -> list[Op]:
    return [each for region in op.regions for block in region for each in block.ops]


def _in_order(ops: Sequence[Op]) -> Iterator[Op]:
    for op in ops:
        yield from _in_order(_inside(op) if op.name in _SEQUENTIAL else ())
        yield op


def _follows_its_inputs(op: Op) -> bool:
    """A load does, since a cell that one thread writes while another loads it is a race."""
    if op.regions:
        inside = (x for x in _inside(op) if not (x.has(Terminator) or x.successors))
        return op.name in _SEQUENTIAL and all(map(_follows_its_inputs, inside))
    if op.name in OF_THE_THREAD or op.name in ANY_VALUE:
        return False
    if access := op.trait(Accesses):
        return not (access.reads and access.writes)
    return op.name in IDS or any(map(op.has, (Pure, View, Constant, GetsGlobal)))


def alike_ops(ops: Sequence[Op], is_alike: Callable[[Value], bool]) -> set[Op]:
    """Those that do the same in each thread that runs them. `is_alike` tells of earlier values."""
    found, made, counts = set[Op](), dict[Value, bool](), Counter(_in_order(ops))
    for op in _in_order(ops):
        inputs = (made[x] if x in made else is_alike(x) for x in inputs_of(op))
        is_same = all(inputs) and _follows_its_inputs(op)
        made |= dict.fromkeys(op.results, is_same)
        found.update(op.walk() if is_same else ())
    # Code that was made from branches may hold an op twice, with other operands.
    return {op for op in found if counts[op] == 1}


def _stores_alike(kernel: Op) -> bool:
    """Whether its own code has a store that all threads run alike."""
    entry = kernel.regions[0][0]
    varying = entry.arguments[3:6] if kernel.has(Launches) else ()
    alike = alike_ops(entry.ops, lambda value: value not in varying)
    inside = (op for outer in entry.ops if outer in alike for op in outer.walk())
    return any((access := op.trait(Accesses)) and access.writes for op in inside)


def _kernels_of_several_threads(module: Op) -> Iterator[Op]:
    """A block of one thread relies on nothing."""
    ops = list(module.walk())
    ones = {
        x for op in ops if op.has(Constant) and op.attributes.get("value") == 1 for x in op.results
    }
    alone = dict[Op | None, bool]()
    table = symbol_table(module)
    for user in table.symbol_users():
        for op in (op for op in user.walk() if op.has(Launches)):
            kernel = op if op.regions else table.resolve(op.attribute("kernel", SymbolRef), user)
            sizes = op.segments(op.operands, 11 if op.regions else 13)[4:7]
            alone[kernel] = alone.get(kernel, True) and all(map(ones.issuperset, sizes))
    kernels = (op for op in ops if op.has(Launches) or op.name == "gpu.func")
    return (op for op in kernels if op.regions and op.regions[0] and not alone.get(op))


@lru_cache(maxsize=4)
def may_store_alike(*modules: Op) -> bool:
    """Whether either program reduces over a block, or the first, the source, stores alike."""
    reduces = any(op.name == "gpu.all_reduce" for module in modules for op in module.walk())
    return reduces or any(map(_stores_alike, _kernels_of_several_threads(modules[0])))
