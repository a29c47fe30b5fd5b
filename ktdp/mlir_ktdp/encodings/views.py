"""Memory views: where each coordinate lives, and which coordinates exist."""

from collections.abc import Sequence
from dataclasses import replace

from mlir_encodings.errors import Unsupported
from mlir_encodings.ir import DYNAMIC, AffineSet, Op, ScalarType, Value
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.terms import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    conjuncts,
    fresh_variable,
    integer,
    maximum,
    minimum,
    total,
)
from mlir_encodings.values import Data, MemRef, Place
from mlir_encodings.values.typing_rules import result_type
from mlir_encodings.values.windows import Index, Window, within
from mlir_ktdp.encodings.banks import Bank, bank_of
from mlir_ktdp.encodings.programs import run_time_roots
from mlir_ktdp.encodings.spaces import PointSet


def _ends(first: Term, last: Term, stride: Term) -> tuple[Term, Term]:
    """The least and the most that the coordinates from `first` to `last` add to an address."""
    ends = first * stride, last * stride
    return ends if stride.low >= 0 else (minimum(*ends), maximum(*ends))


@dataclass(frozen=True)
class View:
    bank: Bank
    element_type: ScalarType
    offset: Term
    sizes: Index
    strides: Index
    sets: tuple[tuple[Term, PointSet], ...]
    """The coordinate sets that say more than the sizes do, each with when it applies."""
    offset_roots: frozenset[Value]
    size_roots: frozenset[Value]
    stride_roots: tuple[frozenset[Value], ...]
    """The run-time values that each part depends on."""

    @property
    def is_fixed(self) -> bool:
        return not (self.offset_roots or self.size_roots or any(self.stride_roots))

    def address(self, coordinate: Sequence[Term]) -> Term:
        return self.offset + total(a * b for a, b in zip(coordinate, self.strides, strict=True))

    def require_inside(self, m: Machine, coordinate: Index) -> None:
        # One condition for each axis keeps what depends on index data apart from what doesn't.
        for part, size, step in zip(coordinate, self.sizes, self.strides, strict=True):
            if 0 <= part.low <= part.high < size.low and step.kind == "int":
                continue
            inside = within([part], [size])
            if m.is_source and step.kind != "int":
                # This follows, but a solver would need nonlinear arithmetic to see it.
                low, high = _ends(ZERO, size - 1, step)
                inside &= (low <= part * step) & (part * step <= high)
            m.require(inside, "the coordinate {} is outside the sizes {}", coordinate, self.sizes)
        outside = any_of(guard & ~points.contains(coordinate) for guard, points in self.sets)
        m.require(~outside, "the coordinate {} is outside the view's set", coordinate)

    def reach(self, first: Sequence[Term], last: Sequence[Term]) -> tuple[Term, Term]:
        """The lowest and the highest address of a box of coordinates that is not empty."""
        ends = [_ends(*axis) for axis in zip(first, last, self.strides, strict=True)]
        low, high = (total(pair[side] for pair in ends) for side in (0, 1))
        return self.offset + low, self.offset + high

    @property
    def whole_reach(self) -> tuple[Term, Term]:
        return self.reach([ZERO] * len(self.sizes), [size - 1 for size in self.sizes])

    def _nested_axes(self) -> list[int] | None:
        """The axes from the largest stride down, if each stride steps over all that follow."""
        axes = [axis for axis, size in enumerate(self.sizes) if size.high > 1]
        if any(self.strides[axis].kind != "int" for axis in axes):
            return None
        axes.sort(key=lambda axis: self.strides[axis].low)
        reach = 0
        for axis in axes:
            if self.strides[axis].low <= reach:
                return None
            reach += self.strides[axis].low * (self.sizes[axis].high - 1)
        return axes[::-1]

    @property
    def is_invertible(self) -> bool:
        return self._nested_axes() is not None

    def coordinate_at(self, address: Term) -> tuple[Term, Index]:
        """Whether `address` has a coordinate, which may be outside the sizes, and which one."""
        coordinate, rest = [ZERO] * len(self.sizes), address - self.offset
        for axis in self._nested_axes() or ():
            coordinate[axis], rest = rest // self.strides[axis], rest % self.strides[axis]
        return rest.eq(0), tuple(coordinate)


def _only_through_tiles(_: Index) -> Index:
    raise Unsupported("an access to a KTDP view that is not through a tile is not supported")


@dataclass(frozen=True)
class _ViewWindow(Window):
    """Carries the view through the ops that pass memrefs on."""

    view: View


def _mixed(op: Op, name: str, operands: Sequence[Value]) -> list[int | Value]:
    static, supply = op.integers(name), iter(operands)
    if static.count(DYNAMIC) != len(operands):
        raise op.invalid(f"needs one operand for each dynamic entry of '{name}'")
    return [next(supply) if entry == DYNAMIC else entry for entry in static]


def _restricts(op: Op, points: PointSet, sizes: Index) -> bool:
    """Whether the set may leave out a coordinate that the sizes allow."""
    if any(ends and maximum(*ends) is not ZERO for ends in points.bounds()[0]):
        raise op.unsupported("with a coordinate set that does not start at zero")
    point = [fresh_variable("c", 0, size.high - 1) for size in sizes]
    return not set(conjuncts(points.contains(point))) <= set(conjuncts(within(point, sizes)))


def construct_view(m: Machine, op: Op) -> MemRef:
    def term(part: int | Value) -> Term:
        return integer(part) if isinstance(part, int) else m.index(m.values[part])

    def roots(*parts: int | Value) -> frozenset[Value]:
        return run_time_roots(m, [part for part in parts if isinstance(part, Value)])

    [offset], dynamic_sizes, dynamic_strides = op.segments(op.operands, 3)
    steps = _mixed(op, "static_strides", dynamic_strides)
    sizes, strides = (
        tuple(map(term, _mixed(op, "static_sizes", dynamic_sizes))),
        tuple(map(term, steps)),
    )
    points = PointSet(op.attribute("coordinate_set", AffineSet), tuple(map(term, dynamic_sizes)))
    if points.points.dims != len(sizes) or points.points.symbols > len(dynamic_sizes):
        raise op.unsupported("with a coordinate set that does not fit its sizes")
    m.require(all_of(size >= 0 for size in sizes), "one of the sizes {} is negative", sizes)
    view = View(
        bank_of(m, op),
        result_type(op),
        term(offset),
        sizes,
        strides,
        ((TRUE, points),) if _restricts(op, points, sizes) else (),
        roots(offset),
        roots(*dynamic_sizes),
        tuple(map(roots, steps)),
    )
    place = Place(view.bank, _ViewWindow(sizes, _only_through_tiles, None, view))
    memref = MemRef(sizes, view.element_type, (place,), view.offset, strides)
    return view.bank.views.setdefault(view, memref)


def view_behind(op: Op, value: Data) -> View:
    """The view that a memref operand stands for. Control flow may have merged several."""
    if not isinstance(value, MemRef):
        raise op.unsupported("of a tensor")
    views = [(p.guard, p.window.view) for p in value.places if isinstance(p.window, _ViewWindow)]
    if not views or len(views) < len(value.places):
        raise op.unsupported("of a memref that no construct_memory_view made")
    if len({view.bank for _, view in views}) > 1:
        raise op.unsupported("of a choice between memory spaces")
    each = [view for _, view in views]
    sets = [(guard & when, points) for guard, view in views for when, points in view.sets]
    strides = zip(*(view.stride_roots for view in each), strict=True)
    return replace(
        each[0],
        offset=value.offset,
        sizes=value.shape,
        strides=value.strides,
        sets=tuple(pair for pair in sets if pair[0] is not FALSE),
        offset_roots=frozenset().union(*(view.offset_roots for view in each)),
        size_roots=frozenset().union(*(view.size_roots for view in each)),
        stride_roots=tuple(frozenset().union(*roots) for roots in strides),
    )
