"""Every way in which the buffers that come from outside can overlap."""

from collections.abc import Hashable
from functools import cache
from itertools import product

from .syntax import PUBLIC

Cell = tuple[Hashable, int]
Cells = tuple[Cell, ...]


def block(name: Hashable, size: int) -> Cells:
    return tuple((name, at) for at in range(size))


@cache
def placements(count: int, size: int, has_global: bool) -> list[tuple[Cells, ...]]:
    """The cells of `count` buffers, from no overlap to the most.

    A line of `count * size` cells has room for every pattern. A buffer cannot stick out of the
    global, which has the same size, so it is either all of that or none of it.
    """
    starts: list[int | None] = [*range((count - 1) * size + 1), *[None] * has_global]
    found: dict[tuple[Cells, ...], None] = {}
    for chosen in product(starts, repeat=count):
        numbers: dict[int, int] = {}
        pattern = tuple(
            block(PUBLIC, size)
            if start is None
            else tuple(
                ("outside", numbers.setdefault(start + at, len(numbers))) for at in range(size)
            )
            for start in chosen
        )
        found[pattern] = None
    return sorted(
        found, key=lambda each: -len({c for cells in each for c in cells if c[0] != PUBLIC})
    )
