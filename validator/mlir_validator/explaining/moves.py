"""The places that both programs worked out for the data behind a wrong element."""

from collections.abc import Iterator

from mlir_encodings.inputs import InputElement
from mlir_encodings.origins import Moved
from mlir_encodings.values import Scalar
from mlir_encodings.windows import Index
from mlir_validator.engines.replay.machines import Computed
from mlir_validator.engines.replay.whole import Replayed

_MOST_TOLD = 4


def _origins(scalar: Scalar) -> Iterator[object]:
    pending, seen = [scalar.origin], set()
    while pending:
        if id(origin := pending.pop()) not in seen:
            seen.add(id(origin))
            yield origin
            if isinstance(origin, Moved):
                pending.append(origin.value.origin)
            elif isinstance(origin, Computed):
                pending += [operand.origin for operand in reversed(origin.operands)]


def _moves(scalar: Scalar) -> list[Moved]:
    return [origin for origin in _origins(scalar) if isinstance(origin, Moved)]


def _inputs(scalar: Scalar) -> frozenset[InputElement]:
    return frozenset(origin for origin in _origins(scalar) if isinstance(origin, InputElement))


def _stray_write(replayed: Replayed) -> tuple[list[Moved], list[Moved]] | None:
    """One value that the two sides write to different places, of which one ends up wrong."""
    if replayed.source is None or replayed.target is None:
        return None
    ours: dict[frozenset[InputElement], dict[Index, Moved]] = {}
    for move in [move for move in replayed.source.machine.moves if move.writes]:
        ours.setdefault(_inputs(move.value), {})[move.place] = move
    wrong = {element.index for element in replayed.failure.elements}
    strays = [
        (own, move)
        for move in list(replayed.target.machine.moves)
        if move.writes and move.place not in (places := ours.get(_inputs(move.value), {}))
        for own in places.values()
        if len(places) == 1 and not wrong.isdisjoint((own.place, move.place))
    ]
    # A value other than the usual zero is the likelier one to have shown.
    strays.sort(
        key=lambda pair: pair[0].value.value is Scalar.constant(pair[0].value.type, 0).value
    )
    return ([strays[0][0]], [strays[0][1]]) if strays else None


def _printed(detail: object) -> str:
    if isinstance(detail, tuple | list):
        return f"[{', '.join(map(_printed, detail))}]"
    return str(detail)


def move_lines(replayed: Replayed) -> list[str]:
    """Nothing, unless an encoding has marked the values with `Moved`."""
    if not replayed.failure.elements:
        return []
    first = replayed.failure.elements[0]
    best = _stray_write(replayed) or (_moves(first.source), _moves(first.target))
    return [
        f"{side}: '{move.op.name}' at line {move.op.location.line}: "
        + move.story.format(*map(_printed, move.details))
        for side, moves in zip(("source", "target"), best, strict=True)
        for move in moves[:_MOST_TOLD]
    ]
