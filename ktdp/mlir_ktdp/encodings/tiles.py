"""Access tiles: an address for each position, and what an access to them requires."""

from collections.abc import Callable, Sequence
from functools import cache

from mlir_encodings.dialects.shared.layouts import has_elements
from mlir_encodings.errors import Unsupported
from mlir_encodings.ir import AffineMap, Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.machine.memory import view_of
from mlir_encodings.origins import Moved
from mlir_encodings.terms import TRUE, Term
from mlir_encodings.values import Opaque, Scalar, Tensor
from mlir_encodings.values.windows import Index, Window, within
from mlir_ktdp.encodings.banks import ADDRESSES, reinterpreted
from mlir_ktdp.encodings.expressions import pure_value
from mlir_ktdp.encodings.overlaps import assume_aligned, note_access
from mlir_ktdp.encodings.programs import iab_unit
from mlir_ktdp.encodings.spaces import Layout
from mlir_ktdp.encodings.views import View

Subscripts = Callable[[Index], Index]
"""From a tile position to a coordinate."""


@dataclass(frozen=True)
class Tile(Opaque):
    view: View
    window: Window
    """From positions to addresses."""
    check: Callable[[Machine, bool], None]
    """States what a read, or a write, requires."""
    in_view: Callable[[Index], Term] = lambda _: TRUE
    """Part of what `check` requires, at one position."""
    indices: tuple[tuple[str, Tensor], ...] = ()
    """What each position's address was looked up with, and what such a value is called."""

    def traced(self, m: Machine, values: Tensor, writes: bool) -> Tensor:
        """`values`, which in a replay also tell their position, its indices and its address."""
        if not self.indices or not m.inputs.concrete:
            return values
        op, indices = m.op, ", ".join(f"{name} {{}}" for name, _ in self.indices)
        story = (
            f"tile position {{}} has {indices}, and {'writes' if writes else 'reads'} address {{}}"
        )

        def at(position: Index) -> Scalar:
            found = [each.at(position).signed for _, each in self.indices]
            place = self.window.forward(position)
            details = (position, *found, *place)
            return m.moved(Moved(op, writes, values.at(position), place, story, details))

        return Tensor(values.shape, values.element_type, at)

    def chosen(self, condition: Term, otherwise: Opaque) -> Opaque:
        raise Unsupported("a choice between access tiles is not supported")


def _require_addressable(m: Machine, *addresses: Term) -> None:
    for address in addresses:
        if address.low < 0 or address.high >= ADDRESSES:
            m.require((address >= 0) & (address < ADDRESSES), "{} is not an address", address)


def _plus(first: Sequence[Term], second: Sequence[Term], sign: int = 1) -> Index:
    return tuple(a + b * sign for a, b in zip(first, second, strict=True))


def direct_tile(view: View, anchor: Index, layout: Layout) -> Tile:
    def coordinate(position: Index) -> Index:
        return _plus(anchor, layout.point_at(position))

    def backward(address: Index) -> tuple[Term, Index]:
        exists, found = view.coordinate_at(address[0])
        position = layout.position_of(_plus(found, anchor, -1))
        parts = zip(position, layout.shape, strict=True)
        # Naming the only position of a unit axis keeps loop counters out of the stored element.
        plain = tuple(size - 1 if size.constant == 1 else part for part, size in parts)
        return exists & within(position, layout.shape), plain

    def check(m: Machine, writes: bool) -> None:
        corners = _plus(anchor, layout.first), _plus(anchor, layout.last)
        reach = view.reach(*corners)
        with m.under(has_elements(layout.shape)):
            note_access(m, view, reach, writes)
            for corner in corners:
                view.require_inside(m, corner)
            _require_addressable(m, *reach)
        if view.sets:
            m.for_each(layout.shape, lambda at: view.require_inside(m, coordinate(at)))

    inverse = backward if view.is_invertible else None
    window = Window(layout.shape, lambda at: (view.address(coordinate(at)),), inverse)
    return Tile(view, window, check)


def subscripts(op: Op, map: AffineMap, captured: Index, layout: Layout) -> Subscripts:
    if map.dims != len(captured) + len(layout.shape) or map.symbols:
        raise op.invalid("has a subscript map that does not fit its variables")

    @cache
    def at(position: Index) -> Index:
        unified = (*captured, *layout.point_at(position))
        return tuple(pure_value(result, unified) for result in map.results)

    return at


def _window(view: View, shape: Index, coordinate: Subscripts) -> Window:
    address = cache(view.address)
    return Window(shape, lambda at: (address(coordinate(at)),), None)


def looked_up(m: Machine, view: View, shape: Index, coordinate: Subscripts) -> Tensor:
    """For each tile position, the integer that `view` holds now at its coordinate."""
    with m.under(has_elements(shape)):
        note_access(m, view, view.whole_reach, False)
    window = _window(view, shape, coordinate)
    stored = m.memory.read(view_of(view.bank), window)
    found = Tensor(
        shape, view.element_type, lambda at: reinterpreted(stored.at(at), view.element_type)
    )
    fault = "was never written, or is poison" if view.bank.is_address_buffer else "is poison"

    seen: set[Index] = set()

    def check(at: Index) -> None:
        if coordinate(at) in seen:
            return
        seen.add(coordinate(at))
        view.require_inside(m, coordinate(at))
        _require_addressable(m, *window.forward(at))
        reason = "the entry {} that tile position {} reads {}"
        m.require(~found.at(at).poison, reason, coordinate(at), at, fault)

    m.for_each(shape, check)
    return found


def indirect_tile(
    m: Machine, view: View, shape: Index, dimensions: Sequence[Subscripts | Tensor]
) -> Tile:
    """Each dimension's coordinate is computed, or has been looked up."""
    indices = {axis: each for axis, each in enumerate(dimensions) if isinstance(each, Tensor)}
    for axis in indices:
        assume_aligned(m, view, axis)

    @cache
    def coordinate(at: Index) -> Index:
        return tuple(d.at(at).signed if isinstance(d, Tensor) else d(at)[0] for d in dimensions)

    def check(m: Machine, writes: bool) -> None:
        with m.under(has_elements(shape)):
            note_access(m, view, view.whole_reach, writes)
        _check_each(m, view, window, coordinate)

    window = _window(view, shape, coordinate)
    named = tuple(("index", each) for each in indices.values())
    return Tile(view, window, check, lambda at: within(coordinate(at), view.sizes), named)


def lowered_tile(m: Machine, view: View, entries: Tensor, coordinate: Subscripts) -> Tile:
    """The final address normally leaves the view, so only the direct coordinates are checked."""
    unit = iab_unit(m)

    @cache
    def address(at: Index) -> Index:
        return (view.address(coordinate(at)) + entries.at(at).signed * unit,)

    def check(m: Machine, writes: bool) -> None:
        _check_each(m, view, window, coordinate)

    window = Window(entries.shape, address, None)
    return Tile(view, window, check, indices=(("IAB entry", entries),))


def _check_each(m: Machine, view: View, window: Window, coordinate: Subscripts) -> None:
    def check(at: Index) -> None:
        view.require_inside(m, coordinate(at))
        _require_addressable(m, *window.forward(at))

    m.for_each(window.shape, check)
