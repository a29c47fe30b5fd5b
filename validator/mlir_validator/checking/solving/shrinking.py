"""Making a counterexample's values few and small, while it still fails."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from mlir_encodings.machine.inputs import Cell, Contents, Inputs, Position, Special
from mlir_validator.checking.solving.budget import TimedOut

SHRINKING_SHARE = 0.5
"""Of the time that is left. The rest is for telling of the counterexample."""

Key = tuple[str, Position]
Fails = Callable[[Inputs], bool]


def _with(inputs: Inputs, changes: dict[Key, Cell]) -> Inputs:
    contents = {
        name: Contents(old.fill, dict(old.entries)) for name, old in inputs.contents.items()
    }
    for (name, position), cell in changes.items():
        contents[name].entries[position] = cell
        if repr(cell) in (repr(contents[name].fill), "0", "0.0") and cell == contents[name].fill:
            del contents[name].entries[position]
    return replace(inputs, contents=contents)


def _size(cell: Cell) -> tuple[float, bool]:
    if isinstance(cell, Special) or cell != cell:
        return math.inf, True
    return abs(cell), cell < 0 or repr(cell) == "-0.0"


def _simpler(cell: Cell) -> Iterator[Cell]:
    """Round numbers below `cell`, least first."""
    if isinstance(cell, Special):
        yield 1
        return
    size = abs(cell) if isinstance(cell, int) or math.isfinite(cell) else 4
    rounds = [1, 2, 3, 4, 5, 10, 100, 1000]
    if size >= 1:
        top = int(size).bit_length() - 1
        rounds += [1 << top // 2, 1 << max(top - 1, 0), 1 << top] + [int(size)] * (size < 2**20)
    for number in sorted(set(rounds)):
        for candidate in (number, -number):
            if _size(candidate) < _size(cell) or (size < 1 and number == 1):
                yield float(candidate) if isinstance(cell, float) else candidate


def shrink(inputs: Inputs, fails: Fails, tries: int) -> Inputs:
    """A simpler input on which `fails` still holds, found in at most `tries` calls."""

    def cells() -> dict[Key, Cell]:
        return {(n, at): cell for n, c in inputs.contents.items() for at, cell in c.entries.items()}

    def accept(changes: dict[Key, Cell]) -> bool:
        nonlocal inputs, tries
        candidate, tries = _with(inputs, changes), tries - 1
        try:
            is_accepted = tries >= 0 and fails(candidate)
        except TimedOut:  # What has been found must not be lost to making it prettier.
            is_accepted, tries = False, 0
        inputs = candidate if is_accepted else inputs
        return is_accepted

    def flatten(keys: list[Key], to: int | None) -> None:
        """Set as many of `keys` as can be to one value, or to their array's fill, by halves."""
        changes = {key: inputs.contents[key[0]].fill if to is None else to for key in keys}
        if keys and tries > 0 and not accept(changes) and len(keys) > 1:
            flatten(keys[len(keys) // 2 :], to)
            flatten(keys[: len(keys) // 2], to)

    inputs = _with(inputs, cells())
    for _ in range(2):
        before = cells()
        flatten(list(cells()), None)
        flatten([key for key, cell in cells().items() if _size(cell) > (1, False)], 1)
        for key, cell in cells().items():
            any(accept({key: candidate}) for candidate in _simpler(cell) if tries > 0)
        if cells() == before:
            break
    return inputs
