"""The `parallel` loops of a structured op, and the races of their points on one output."""

from collections.abc import Sequence
from functools import lru_cache, partial

from mlir_encodings.dialects.linalg.extents import linear_form
from mlir_encodings.dialects.shared.affine_maps import apply_map
from mlir_encodings.dialects.shared.layouts import has_elements
from mlir_encodings.ir import (
    AffineBinary,
    AffineExpr,
    AffineMap,
    DialectAttribute,
    Dim,
    MemRefType,
    Op,
    Value,
)
from mlir_encodings.machine import Machine
from mlir_encodings.terms import any_of
from mlir_encodings.values.windows import Index, same_index

_DETERMINISTIC = (
    "affine.apply", "affine.load", "arith.", "index.", "linalg.index", "math.", "memref.dim",
    "memref.get_global", "memref.load", "scf.if", "scf.yield", "tensor.dim", "tensor.extract",
)  # fmt: skip
_RACE = "iterations of a 'parallel' loop of 'linalg.generic' write to one element"


def _loops_in(*expressions: AffineExpr) -> set[int]:
    found: set[int] = set()
    for each in expressions:
        if isinstance(each, AffineBinary):
            found |= _loops_in(each.left, each.right)
        elif isinstance(each, Dim):
            found.add(each.position)
    return found


def told_apart(map: AffineMap) -> set[int]:
    """The loops that some axis of `map` follows alone."""
    forms = [linear_form(axis) or {} for axis in map.results]
    moving = [[loop for loop, factor in form.items() if factor and loop >= 0] for form in forms]
    return {loops[0] for loops in moving if len(loops) == 1}


def may_choose(op: Op) -> bool:
    return any(
        not x.name.startswith(_DETERMINISTIC) or x.flags("fastmath") or x.name.endswith("numf")
        for x in op.walk()
    )


def _varying(op: Op, maps: Sequence[AffineMap], inputs: int) -> list[set[int]]:
    """For each output, the loops along which writes to one element conflict.

    A tensor is a value, so there it takes different values.
    """
    body, every = op.body(), set(range(maps[0].dims))
    written = [each for each in op.operands[inputs:] if isinstance(each.type, MemRefType)]
    loops: dict[Value, set[int]] = {
        value: _loops_in(*map.results) if position < inputs and operand not in written else every
        for position, (value, operand, map) in enumerate(
            zip(body.arguments, op.operands, maps, strict=True)
        )
    }
    for top in body.ops:
        found = {loop for x in top.walk() for value in x.operands for loop in loops.get(value, ())}
        found |= every if top.results and may_choose(top) else set()
        found |= {x.attribute("dim", int) for x in top.walk() if x.name == "linalg.index"}
        found |= (
            every if any(value in written for x in top.walk() for value in x.operands) else set()
        )
        loops.update(dict.fromkeys(top.results, found))
    rows = zip(body.ops[-1].operands, body.arguments[inputs:], op.operands[inputs:], strict=True)
    return [
        every if output in written else set() if new is held else loops.get(new, set())
        for new, held, output in rows
    ]


def parallel_loops(op: Op, outputs: Sequence[AffineMap]) -> set[int]:
    """A named op has those that its outputs follow."""
    if "iterator_types" not in op.attributes:
        return _loops_in(*(axis for map in outputs for axis in map.results))
    return {
        loop
        for loop, kind in enumerate(op.attribute("iterator_types", tuple))
        if (kind.body.strip() if isinstance(kind, DialectAttribute) else kind) == "parallel"
    }


@lru_cache(maxsize=1024)
def _suspects(op: Op, maps: tuple[AffineMap, ...], inputs: int) -> list[tuple[AffineMap, set[int]]]:
    """Each output's map, with the parallel loops that may race on it."""
    parallel = parallel_loops(op, maps[inputs:])
    unsure = [parallel - told_apart(map) for map in maps[inputs:]]
    if not any(unsure):
        return []
    rows = zip(maps[inputs:], unsure, _varying(op, maps, inputs), strict=True)
    return [(map, loops & varying) for map, loops, varying in rows if loops & varying]


def _note_collision(m: Machine, map: AffineMap, loops: set[int], points: Index) -> None:
    first, second = points[: map.dims], points[map.dims :]
    collide = same_index(apply_map(m, map, first), apply_map(m, map, second))
    m.require(~(collide & any_of(first[loop].ne(second[loop]) for loop in sorted(loops))), _RACE)


def require_no_races(
    m: Machine, op: Op, maps: tuple[AffineMap, ...], inputs: int, extents: Index
) -> None:
    for map, loops in _suspects(op, maps, inputs):
        if absent := sorted(loops - _loops_in(*map.results)):
            repeats = any_of(extents[loop] > 1 for loop in absent)
            m.require(~(has_elements(extents) & repeats), _RACE)
        if compound := loops.difference(absent):
            m.for_each(extents * 2, partial(_note_collision, m, map, compound))
