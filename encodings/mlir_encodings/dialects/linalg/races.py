"""Loops of a `linalg.generic` that are marked `parallel`, yet put different values in one element.

Such an op has the usual result as a sequential nest, and a race once it is lowered to parallel
loops. Test suites are full of them, so this is an open result rather than UB, which would make
their proofs vacuous.
"""

from collections.abc import Sequence
from functools import lru_cache, partial

from mlir_encodings.affine_maps import apply_map
from mlir_encodings.dialects.linalg.extents import linear_form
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
from mlir_encodings.layouts import has_elements
from mlir_encodings.machine import Machine
from mlir_encodings.terms import any_of
from mlir_encodings.windows import Index, same_index

_RACE = "iterations of a 'parallel' loop of 'linalg.generic' write different values to one element"


def _loops_in(*expressions: AffineExpr) -> set[int]:
    found: set[int] = set()
    for each in expressions:
        if isinstance(each, AffineBinary):
            found |= _loops_in(each.left, each.right)
        elif isinstance(each, Dim):
            found.add(each.position)
    return found


def _told_apart(map: AffineMap) -> set[int]:
    """The loops that some axis of `map` follows alone."""
    forms = [linear_form(axis) or {} for axis in map.results]
    moving = [[loop for loop, factor in form.items() if factor and loop >= 0] for form in forms]
    return {loops[0] for loops in moving if len(loops) == 1}


def _varying(op: Op, maps: Sequence[AffineMap], inputs: int) -> list[set[int]]:
    """For each output, the loops along which the value that is yielded for it may change."""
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
        found |= {x.attribute("dim", int) for x in top.walk() if x.name == "linalg.index"}
        found |= (
            every if any(value in written for x in top.walk() for value in x.operands) else set()
        )
        loops.update(dict.fromkeys(top.results, found))
    pairs = zip(body.ops[-1].operands, body.arguments[inputs:], strict=True)
    return [set() if new is held else loops.get(new, set()) for new, held in pairs]


@lru_cache(maxsize=1024)
def _suspects(op: Op, maps: tuple[AffineMap, ...], inputs: int) -> list[tuple[AffineMap, set[int]]]:
    """Each output's map, with the parallel loops that may race on it."""
    kinds = enumerate(op.attribute("iterator_types", tuple, ()))
    parallel = {
        loop
        for loop, kind in kinds
        if (kind.body.strip() if isinstance(kind, DialectAttribute) else kind) == "parallel"
    }
    unsure = [parallel - _told_apart(map) for map in maps[inputs:]]
    if not any(unsure):
        return []
    rows = zip(maps[inputs:], unsure, _varying(op, maps, inputs), strict=True)
    return [(map, loops & varying) for map, loops, varying in rows if loops & varying]


def _note_collision(m: Machine, map: AffineMap, loops: set[int], points: Index) -> None:
    first, second = points[: map.dims], points[map.dims :]
    collide = same_index(apply_map(m, map, first), apply_map(m, map, second))
    m.unprovable_if(collide & any_of(first[loop].ne(second[loop]) for loop in sorted(loops)), _RACE)


def note_races(
    m: Machine, op: Op, maps: tuple[AffineMap, ...], inputs: int, extents: Index
) -> None:
    for map, loops in _suspects(op, maps, inputs):
        if absent := sorted(loops - _loops_in(*map.results)):
            repeats = any_of(extents[loop] > 1 for loop in absent)
            m.unprovable_if(has_elements(extents) & repeats, _RACE)
        if compound := loops.difference(absent):
            m.for_each(extents * 2, partial(_note_collision, m, map, compound))
