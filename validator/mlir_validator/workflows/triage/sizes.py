"""Smaller programs with smaller shapes, tiles and widths, and fewer dimensions."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from mlir_encodings.ir import AffineMap, Dim, MemRefType, Op, TensorType, Type
from mlir_validator.syntax.grammar.brackets import STRING
from mlir_validator.workflows.triage.brackets import changed, split_commas
from mlir_validator.workflows.triage.layout import Layout

Rewrite = Callable[[str], str]
Axes = dict[TensorType | MemRefType, int]
"""The axis that one loop runs over, in each type of operand."""
_SMALL = 4
_SHAPE = re.compile(r"(?<=[a-z]<)(?:(?:\d+|\?)x)+")
_PLAIN_NUMBER = re.compile(
    rf"{STRING}|dense<[^>]*>|affine_(?:map|set)<.*?\)>|(?<![\w$.%#@^:<-])(\d+)(?![\w.])"
)
# Only numbers that any value suits. A smaller vector size, say, would be the schedule's mistake.
_TILES = re.compile(
    r"((?:tile[_-]sizes?|num_threads|split_factor|packed_sizes|\bfactor|-factor|virtual-vector-size)"
    r"\s*=?\s*(?:\[|array<i\d+:\s*)?)(\d+(?:\s*,\s*\d+)*)"
)
_WIDTH = re.compile(
    r"(?:strides|dilations)\s*=\s*dense<[^>]*>\s*:\s*\w+<[^>]*>|array<i\d+"
    r"|(?:(?<=[\d?]x)|(?<![\w$.%@]))i(\d+)\b"
)
_ITERATORS = re.compile(r"(iterator_types\s*=\s*\[)([^\]]*)")
_MAP = re.compile(r"affine_map<\(([^)]*)\)\s*->\s*\((.*?)\)>")


@dataclass(frozen=True)
class Resizing:
    key: str
    payload: str
    steps: Rewrite = str
    """What becomes of the text of each step."""


def _numbers(new: Callable[[int], int]) -> Rewrite:
    """Changes sizes in types, and the same numbers in slices, bounds and attributes."""

    def rewrite(text: str) -> str:
        text = _PLAIN_NUMBER.sub(
            lambda found: str(new(int(found[1]))) if found[1] else found[0], text
        )
        return _SHAPE.sub(lambda shape: _each_number(shape[0], new), text)

    return rewrite


def _each_number(text: str, new: Callable[[int], int]) -> str:
    return re.sub(r"\d+", lambda number: str(new(int(number[0]))), text)


def _tiles(new: Callable[[int], int]) -> Rewrite:
    return lambda text: _TILES.sub(lambda found: found[1] + _each_number(found[2], new), text)


def _swap(table: dict[int, int]) -> Callable[[int], int]:
    return lambda number: table.get(number, number)


def _below(number: int) -> list[int]:
    near = [number - 1] if number <= 2 * _SMALL else []
    return sorted({n for n in (1, 2, 3, _SMALL, number // 2, *near) if 0 < n < number})


def _extents(payload: str) -> list[int]:
    found = {int(n) for shape in _SHAPE.findall(payload) for n in re.findall(r"\d+", shape)}
    return sorted(found, reverse=True)


def all_at_once(payload: str) -> Iterator[Resizing]:
    """Guesses that, when they work, spare every later trial the large shapes."""
    large = [size for size in _extents(payload) if size > 2 * _SMALL]
    for size, tile in ((_SMALL, 2), (2 * _SMALL - 1, 3), (2 * _SMALL, _SMALL)):
        if large:
            sizes, tiles = _numbers(_swap(dict.fromkeys(large, size))), _tiles(partial(min, tile))
            yield Resizing(f"all sizes to {size}", tiles(sizes(payload)), tiles)


def one_by_one(payload: str, steps: str) -> Iterator[Resizing]:
    for width in sorted({int(width) for width in _WIDTH.findall(payload) if width}, reverse=True):
        for narrow in (8, 16, 32):
            if narrow < width:
                rewrite = _narrowed(width, narrow)
                yield Resizing(f"i{width} to i{narrow}", rewrite(payload))
                if rewrite(steps) != steps:
                    yield Resizing(f"i{width} to i{narrow} everywhere", rewrite(payload), rewrite)
    lists = [numbers for _, numbers in _TILES.findall(payload + steps)]
    for tile in sorted({int(n) for numbers in lists for n in numbers.split(",")}, reverse=True):
        # Tiles of one hide the structure that a reader needs to see.
        for small in (n for n in _below(tile) if n > 1):
            rewrite = _tiles(_swap({tile: small}))
            yield Resizing(f"tile {tile} to {small}", rewrite(payload), rewrite)
    for size in _extents(payload):
        for small in _below(size):
            rewrite = _numbers(_swap({size: small}))
            yield Resizing(f"size {size} to {small}", rewrite(payload))
            if rewrite(steps) != steps:
                yield Resizing(f"size {size} to {small} everywhere", rewrite(payload), rewrite)


def _narrowed(width: int, narrow: int) -> Rewrite:
    return lambda text: _WIDTH.sub(lambda i: f"i{narrow}" if i[1] == str(width) else i[0], text)


def _loops(layout: Layout, function: Op) -> Iterator[tuple[Op, int, Axes]]:
    for op in function.walk():
        is_generic = op.name == "linalg.generic" and op in layout.spans
        maps = op.array("indexing_maps", AffineMap) if is_generic else ()
        for loop in range(maps[0].dims if maps else 0):
            axes = {
                operand.type: map.results.index(Dim(loop))
                for operand, map in zip(op.operands, maps, strict=False)
                if Dim(loop) in map.results and isinstance(operand.type, TensorType | MemRefType)
            }
            if axes:
                yield op, loop, axes


def fewer_dimensions(layout: Layout, function: Op) -> Iterator[Resizing]:
    """Without one loop of a `linalg.generic`, its axes and its tile size."""
    for op, loop, axes in _loops(layout, function):
        if len(op.attribute("iterator_types", tuple)) > 1:
            text = changed(layout.content, [(layout.spans[op], _less_loop(layout.text(op), loop))])
            tiles = _less_tile(loop)
            yield Resizing(
                f"drop loop {loop} of {list(axes)}", tiles(_retyped(text, axes, ())), tiles
            )


def shorter_loops(layout: Layout, function: Op) -> Iterator[Resizing]:
    """One loop of a `linalg.generic` shortened, apart from others of its extent."""
    for _, loop, axes in _loops(layout, function):
        for small in _below(max(type.shape[axis] or 0 for type, axis in axes.items())):
            text = _retyped(layout.content, axes, (small,))
            yield Resizing(f"loop {loop} of {list(axes)} to {small}", text)


def _retyped(text: str, axes: Axes, extent: tuple[int, ...]) -> str:
    new: dict[str, Type] = {
        str(type): replace(type, shape=(*type.shape[:axis], *extent, *type.shape[axis + 1 :]))
        for type, axis in axes.items()
    }
    return re.sub("|".join(map(re.escape, new)), lambda found: str(new[found[0]]), text)


def _less_entry(entries: str, position: int) -> str:
    return ", ".join(entry for at, entry in enumerate(split_commas(entries)) if at != position)


def _less_loop(text: str, loop: int) -> str:
    def less_dimension(map: re.Match[str]) -> str:
        name = split_commas(map[1])[loop : loop + 1]
        results = ", ".join(result for result in split_commas(map[2]) if [result] != name)
        return f"affine_map<({_less_entry(map[1], loop)}) -> ({results})>"

    def renumbered(index: re.Match[str]) -> str:
        return f"linalg.index {int(index[1]) - (int(index[1]) > loop)}"

    text = _ITERATORS.sub(lambda found: found[1] + _less_entry(found[2], loop), text, count=1)
    return re.sub(r"linalg\.index (\d+)", renumbered, _MAP.sub(less_dimension, text))


def _less_tile(loop: int) -> Rewrite:
    return lambda text: _TILES.sub(lambda found: found[1] + _less_entry(found[2], loop), text)
