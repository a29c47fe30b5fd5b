"""Single points of sets and functions that have no parameters left."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import islpy as isl

Point = tuple[int, ...]
PointFunction = Callable[[Point], Point | None]


def coordinates(point: isl.Point, kind: isl.dim_type = isl.dim_type.set) -> Point:
    count = point.get_space().dim(kind)
    return tuple(point.get_coordinate_val(kind, at).to_python() for at in range(count))


def first_point(points: isl.Set) -> Point:
    return coordinates(points.lexmin().sample_point())


def all_points(points: isl.Set) -> list[Point]:
    found: list[isl.Point] = []
    points.foreach_point(found.append)
    return sorted(map(coordinates, found))


def points_near(points: isl.Set, centre: Point, most: int) -> list[Point]:
    """Those in a box around `centre` that has room for at most that many."""
    reach = int(most ** (1 / max(len(centre), 1)) - 1) // 2
    for axis, middle in enumerate(centre):
        low, high = (isl.Val(str(middle + side * reach), points.get_ctx()) for side in (-1, 1))
        points = points.lower_bound_val(isl.dim_type.set, axis, low)
        points = points.upper_bound_val(isl.dim_type.set, axis, high)
    return all_points(points)


def _rounded_down(value: isl.Aff) -> str:
    divisor = value.get_denominator_val()
    whole = value.scale_val(divisor)
    parts = [str(whole.get_constant_val().to_python())]
    for kind in (isl.dim_type.in_, isl.dim_type.div):
        for at in range(whole.dim(kind)):
            if factor := whole.get_coefficient_val(kind, at).to_python():
                atom = f"x[{at}]" if kind == isl.dim_type.in_ else _rounded_down(whole.get_div(at))
                parts.append(atom if factor == 1 else f"{factor} * {atom}")
    text = f"({' + '.join(parts)})"
    return text if divisor.is_one() else f"({text} // {divisor.to_python()})"


def _holds(points: isl.Set) -> str:
    def all_hold(rows: Sequence[isl.Constraint]) -> str:
        tests = (
            f"{_rounded_down(x.get_aff())} {'==' if x.is_equality() else '>='} 0" for x in rows
        )
        return " and ".join(tests) or "True"

    parts = points.compute_divs().get_basic_sets()
    return " or ".join(all_hold(part.get_constraints()) for part in parts) or "False"


def as_function(function: isl.Map, domain: isl.Set) -> PointFunction:
    """For points of `domain`. It is compiled, since asking isl costs a hundred times as much."""
    text = "None"
    pieces: list[tuple[isl.Set, isl.MultiAff]] = []
    isl.PwMultiAff.from_map(function).gist(domain).foreach_piece(lambda *x: pieces.append(x))
    for where, values in pieces:
        parts = (_rounded_down(values.get_at(at)) for at in range(values.dim(isl.dim_type.out)))
        text = f"({''.join(f'{part}, ' for part in parts)}) if {_holds(where)} else {text}"
    compiled: PointFunction = eval(f"lambda x: {text}", {})  # The text has only numbers in it.
    return compiled
