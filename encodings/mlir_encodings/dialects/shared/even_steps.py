"""Windows in which each axis takes even steps, its *move*, through the indices of a whole."""

from mlir_encodings.dialects.shared.layouts import distance
from mlir_encodings.terms import ONE, TRUE, ZERO, Term, all_of, maximum, minimum, total
from mlir_encodings.values.windows import Index, Window, permuted, sliced, within


def unwrapped(term: Term) -> Term:
    return term.args[0] if term.kind == "wrap" and term.data[0] == 64 else term


def ends(start: Term, shape: Index, steps: Index) -> tuple[Term, Term]:
    """The least and the greatest of `start` plus an index of `shape` times `steps`."""
    reaches = [(size - 1) * step for size, step in zip(shape, steps, strict=True)]
    signs = list(zip(reaches, steps, strict=True))
    low = total(ZERO if step.low >= 0 else minimum(reach, 0) for reach, step in signs)
    high = total(reach if step.low >= 0 else maximum(reach, 0) for reach, step in signs)
    return start + low, start + high


def _as_slice(origin: Index, shape: Index, moves: list[Index]) -> Window | None:
    """The same window with an inverse, if each of its axes runs along a different one."""
    along = [[axis for axis, step in enumerate(move) if step is not ZERO] for move in moves]
    idle = [axis for axis in range(len(origin)) if [axis] not in along]
    for axes, size in zip(along, shape, strict=True):
        if size is ONE and idle:
            axes.append(idle.pop(0))
    kept = [axes[0] for axes in along if len(axes) == 1]
    if len(set(kept)) != len(shape):
        return None
    sizes, steps = [ONE] * len(origin), [ONE] * len(origin)
    for axis, size, move in zip(kept, shape, moves, strict=True):
        sizes[axis], steps[axis] = size, move[axis]
        if size is not ONE and (move[axis] > 0) is not TRUE:
            return None
    part = sliced(origin, sizes, steps, idle)
    return permuted(part.shape, [sorted(kept).index(axis) for axis in kept]).inside(part)


def _columns(moves: list[Index], rank: int) -> list[Index]:
    return [tuple(move[axis] for move in moves) for axis in range(rank)]


def stays_inside(origin: Index, shape: Index, moves: list[Index], whole: Index) -> Term:
    """For a `shape` that has elements."""
    axes = zip(origin, _columns(moves, len(whole)), whole, strict=True)
    return all_of(within(ends(start, shape, steps), (size, size)) for start, steps, size in axes)


def stepping(origin: Index, shape: Index, moves: list[Index]) -> Window:
    columns = _columns(moves, len(origin))

    def forward(point: Index) -> Index:
        return tuple(at + distance(point, steps) for at, steps in zip(origin, columns, strict=True))

    return _as_slice(origin, shape, moves) or Window(shape, forward, None)
