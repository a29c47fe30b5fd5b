"""Smaller programs with smaller shapes, tiles and widths, and fewer dimensions."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

from mlir_encodings.ir import (
    AffineBinary,
    AffineExpr,
    AffineMap,
    Attribute,
    Dim,
    Elements,
    IntegerType,
    MemRefType,
    Op,
    Scalable,
    ShapedType,
    StridedLayout,
    TensorType,
    Type,
)
from mlir_encodings.ir.attributes import TypedInteger, Unit
from mlir_encodings.ir.rewriting import Edit, mapped, with_attributes
from mlir_encodings.ir.traits import Accesses, Constant, CountedLoop, StructuredOp
from mlir_encodings.ir.types import least_shape
from mlir_validator.workflows.triage import step_sizes
from mlir_validator.workflows.triage.reproducer.constants import splat
from mlir_validator.workflows.triage.step_sizes import Numbers, Rewrite

T = TypeVar("T")
Change = Callable[[Op, str, Any], Attribute]
"""What becomes of a part of an op's attribute, given its name. A value's type has the name ''."""
Axes = dict[Type, int]
"""The axis that one loop runs over, in each type of operand."""
_SMALL = 4
_NOT_SIZES = re.compile(
    r"(?i).*(segment|group|dims?$|dims_|dimension|perm).*"
    r"|predicate|reassociation|kind|reductions|roundingmode|alignment|strides|dilations"
)
"""The attributes whose numbers count or name something, or whose type is fixed."""


class Resizing(NamedTuple):
    key: str
    edit: Edit
    steps: Rewrite = str
    """What becomes of the text of each step."""


def _everywhere(module: Op, change: Change) -> Edit:
    def changed(op: Op, name: str, part: Attribute) -> Attribute:
        if not isinstance(part, Elements):
            return change(op, name, part)
        type: Any = mapped(part.type, partial(change, op, name))
        count, mask = math.prod(n or 0 for n in least_shape(type)), (1 << type.element.width) - 1
        exceptions = tuple((at, bits & mask) for at, bits in part.exceptions if at < count)
        return Elements(type, tuple(bits & mask for bits in part.values[:count]), exceptions)

    ops = {}
    for op in module.walk():
        sizes = (each for each in op.attributes.items() if not _NOT_SIZES.fullmatch(each[0]))
        new = {name: mapped(old, partial(changed, op, name)) for name, old in sizes}
        ops[op] = [with_attributes(op, new)]
    return Edit(ops, types=lambda type: mapped(type, partial(change, module, "")))


def _numbers(size: Numbers, tile: Numbers) -> Change:
    """Changes sizes in types, and the same numbers in slices, bounds and constants."""

    def sizes(shape: Sequence[int | Scalable | None]) -> Any:
        return tuple(
            Scalable(size(n.minimum)) if isinstance(n, Scalable) else n and size(n) for n in shape
        )

    def expression(old: AffineExpr) -> AffineExpr:
        if isinstance(old, AffineBinary):
            return AffineBinary(old.operator, expression(old.left), expression(old.right))
        return size(old) if isinstance(old, int) else old

    def change(op: Op, name: str, old: Any) -> Attribute:
        if isinstance(old, MemRefType) and isinstance(layout := old.layout, StridedLayout):
            old = replace(old, layout=StridedLayout(sizes(layout.strides), *sizes([layout.offset])))
        if isinstance(old, ShapedType):
            return replace(old, shape=sizes(old.shape))
        if isinstance(old, AffineMap) and (op.has(CountedLoop) or op.has(Accesses)):
            return replace(old, results=tuple(map(expression, old.results)))
        if isinstance(old, int) and not isinstance(old, bool | Unit):
            number = (tile if step_sizes.names_tiles(name) else size)(old)
            return splat(old.type, number) if isinstance(old, TypedInteger) else number
        return old  # type: ignore[no-any-return]

    return change


def _narrowed(wide: int, narrow: int) -> Change:
    def change(op: Op, name: str, old: Attribute) -> Attribute:
        if isinstance(old, TypedInteger) and op.has(Constant) and old.type == IntegerType(wide):
            return splat(IntegerType(narrow), old)
        return IntegerType(narrow) if old == IntegerType(wide) else old

    return change


def _swap(table: dict[int, int]) -> Numbers:
    return lambda number: table.get(number, number)


def _below(number: int) -> list[int]:
    near = [number - 1] if number <= 2 * _SMALL else []
    return sorted({n for n in (1, 2, 3, _SMALL, number // 2, *near) if 0 < n < number})


def _types(module: Op) -> set[Type]:
    blocks = (block for op in module.walk() for region in op.regions for block in region)
    groups = (*(block.arguments for block in blocks), *(op.results for op in module.walk()))
    return {value.type for values in groups for value in values}


def _tile_marks(op: Op) -> Iterator[tuple[str, tuple[Attribute, ...]]]:
    """Some passes take their tile sizes from attributes."""
    for name, mark in op.attributes.items():
        if step_sizes.names_tiles(name) and isinstance(mark, tuple):
            yield name, mark


def _extents(module: Op) -> list[int]:
    found = {
        n for type in _types(module) if isinstance(type, ShapedType) for n in least_shape(type) if n
    }
    return sorted(found, reverse=True)


def all_at_once(module: Op) -> Iterator[Resizing]:
    """Guesses that, when they work, spare every later trial the large shapes."""
    large = [size for size in _extents(module) if size > 2 * _SMALL]
    for size, tile in ((_SMALL, 2), (2 * _SMALL - 1, 3), (2 * _SMALL, _SMALL)) if large else ():
        change = _numbers(_swap(dict.fromkeys(large, size)), partial(min, tile))
        tiles = step_sizes.tiles(partial(min, tile))
        yield Resizing(f"all sizes to {size}", _everywhere(module, change), tiles)


def one_by_one(module: Op, steps: str) -> Iterator[Resizing]:
    def both(key: str, change: Change, rewrite: Rewrite) -> Iterator[Resizing]:
        yield Resizing(key, edit := _everywhere(module, change))
        if rewrite(steps) != steps:
            yield Resizing(f"{key} everywhere", edit, rewrite)

    elements = {getattr(type, "element", type) for type in _types(module)}
    widths = (x.width for x in elements if isinstance(x, IntegerType) and x.prefix == "i")
    for wide in sorted(widths, reverse=True):
        for narrow in (n for n in (8, 16, 32) if n < wide):
            rewrite = step_sizes.narrowed(wide, narrow)
            yield from both(f"i{wide} to i{narrow}", _narrowed(wide, narrow), rewrite)
    marks = (mark for op in module.walk() for _, mark in _tile_marks(op))
    tiles = {number for mark in marks for number in mark if isinstance(number, int)}
    for tile in sorted(tiles | step_sizes.tiles_in(steps), reverse=True):
        # Tiles of one hide the structure that a reader needs to see.
        for small in (n for n in _below(tile) if n > 1):
            edit = _everywhere(module, _numbers(int, swap := _swap({tile: small})))
            yield Resizing(f"tile {tile} to {small}", edit, step_sizes.tiles(swap))
    for size in _extents(module):
        for small in _below(size):
            swap = _swap({size: small})
            yield from both(f"size {size} to {small}", _numbers(swap, swap), step_sizes.sizes(swap))


def _loops(function: Op) -> Iterator[tuple[Op, int, Axes]]:
    """Of the structured ops that spell their loops out."""
    for op in function.walk():
        is_explicit = op.has(StructuredOp) and "iterator_types" in op.attributes
        maps = op.array("indexing_maps", AffineMap) if is_explicit else ()
        for loop in range(maps[0].dims if maps else 0):
            axes: Axes = {
                operand.type: map.results.index(Dim(loop))
                for operand, map in zip(op.operands, maps, strict=False)
                if Dim(loop) in map.results and isinstance(operand.type, TensorType | MemRefType)
            }
            if axes:
                yield op, loop, axes


def _spliced(entries: tuple[T, ...], position: int, *new: T) -> tuple[T, ...]:
    return (*entries[:position], *new, *entries[position + 1 :])


def _with_extent(axes: Axes, *extent: int) -> Change:
    def change(op: Op, name: str, old: Any) -> Any:
        is_changed = isinstance(old, ShapedType) and old in axes
        return replace(old, shape=_spliced(old.shape, axes[old], *extent)) if is_changed else old

    return change


def fewer_dimensions(module: Op, function: Op) -> Iterator[Resizing]:
    """Without one loop of a structured op, its axes and its tile size."""
    for op, loop, axes in _loops(function):
        if len(iterators := op.attribute("iterator_types", tuple)) == 1:
            continue
        edit = _everywhere(module, _with_extent(axes))
        maps = tuple(_less_loop(each, loop) for each in op.array("indexing_maps", AffineMap))
        new: dict[Op, dict[str, Attribute]] = {
            op: {"iterator_types": _spliced(iterators, loop), "indexing_maps": maps}
        }
        new[op] |= {name: _spliced(tiles, loop) for name, tiles in _tile_marks(op)}
        for inner in op.walk():  # Those that give the index of a loop.
            dim = inner.attributes.get("dim")
            if not inner.operands and isinstance(dim, int) and dim > loop:
                new[inner] = {"dim": dim - 1}
        ops = {each: [with_attributes(edit.ops[each][0], new[each])] for each in new}
        edit = replace(edit, ops={**edit.ops, **ops})
        yield Resizing(f"drop loop {loop} of {list(axes)}", edit, step_sizes.less_tile(loop))


def _less_loop(map: AffineMap, loop: int) -> AffineMap:
    def renumbered(old: AffineExpr) -> AffineExpr:
        if isinstance(old, AffineBinary):
            return AffineBinary(old.operator, renumbered(old.left), renumbered(old.right))
        if isinstance(old, Dim) and old.position >= loop:
            return Dim(old.position - 1) if old.position > loop else 0
        return old

    results = (renumbered(result) for result in map.results if result != Dim(loop))
    return AffineMap(map.dims - 1, map.symbols, tuple(results))


def shorter_loops(module: Op, function: Op) -> Iterator[Resizing]:
    """One loop of a structured op shortened, apart from others of its extent."""
    for _, loop, axes in _loops(function):
        longest = max(getattr(type, "shape", ())[axis] or 0 for type, axis in axes.items())
        for small in _below(longest):
            edit = _everywhere(module, _with_extent(axes, small))
            yield Resizing(f"loop {loop} of {list(axes)} to {small}", edit)
