"""Bugs to plant in the lowering, each with a program and the first stage that it breaks."""

from typing import NamedTuple

from xdsl.dialects import arith
from xdsl.ir.affine import AffineConstantExpr

from mlir_ktdp.dialects.subscripts import Use, captures, substitute
from mlir_ktdp.lowering import footprint, loops, slicing, split
from mlir_ktdp.lowering.building import emit
from support.ktdp.samples import IDX, Z, function, renamed, transfer


class Bug(NamedTuple):
    module: object
    name: str
    faulty: object
    """Called with the right function, then with its arguments."""
    stage: int
    source: str
    unit: int = 1

    def plant(self, monkeypatch):
        right = getattr(self.module, self.name)
        monkeypatch.setattr(self.module, self.name, lambda *args: self.faulty(right, *args))


def square(subscripts="ind(%idx[%i, %j]), (%k)", **options):
    return function(transfer(subscripts, extents=(2, 2, 2), index_shape=(2, 2), **options))


def stale_positions(right, tile, along, counter):
    sliced = right(tile, along, counter)
    sliced.ind_addr_buf_dim_positions = tile.ind_addr_buf_dim_positions
    return sliced


def outer_counter(right, tile, variable, counter):
    (anchor,) = loops.find_fill(tile).anchor[:1]
    return captures([anchor]) or right(tile, variable, counter)


def inverse_order(right, tile, axis):
    results = tile.space.order.results
    return right(tile, results[results[axis].position].position)


def zero_for_variable(_, tile, variable, counter):
    return [substitute(e, {Use(variable): AffineConstantExpr(0)}) for e in tile.subscripts]


def late_fill(_, builder, loop):
    return emit(builder, arith.CmpiOp(loop.body.block.args[0], loop.lb, "ne"))


def entries_in_elements(right, addresses, tile):
    return right(addresses._replace(unit=1), tile)


def over_the_indices(_, live, size, requested):
    return footprint.Span(IDX + 1, IDX + 1 + size)


BUGS = {
    "arithmetic dropped": Bug(
        split,
        "single_variable",
        lambda _, expr, kernel: captures([expr])[0],
        0,
        square("ind(%idx[%i, %j floordiv 2]), (%k)"),
    ),
    "positions swapped": Bug(
        split, "iab_subscripts", lambda right, *args: right(*args)[::-1], 0, square()
    ),
    "positions stale": Bug(
        slicing, "slice_indirect_tile", stale_positions, 2, square("ind(%idx[%i, %k]), (%j)")
    ),
    "wrong unit": Bug(split, "compute_addresses", entries_in_elements, 0, square(), unit=2),
    "wrong dimension's stride": Bug(
        split, "address_terms", lambda right, site: right(site._replace(dim=1)), 0, square()
    ),
    "offset never counted": Bug(
        split, "address_terms", lambda right, site: (0, right(site)[1]), 0, square()
    ),
    "offset counted twice": Bug(
        split, "remaining_offset", lambda _, site, kernel: site.base.offset, 0, square()
    ),
    "wrong loop variable": Bug(slicing, "bind_iab_subscripts", outer_counter, 2, square()),
    "not refilled per window": Bug(
        loops, "window_anchor", lambda _, fill, window: fill.anchor, 1, square()
    ),
    "filled too late": Bug(loops, "fill_condition", late_fill, 2, square()),
    "buffer over live data": Bug(
        footprint,
        "place_scratch",
        over_the_indices,
        0,
        function(transfer() + renamed(transfer(y_at=Z))),
    ),
    "zero for a looped variable": Bug(
        slicing, "bind_subscripts", zero_for_variable, 1, square("ind(%idx[%i, %j]), (%i)")
    ),
    "inverse order map": Bug(loops, "follow_axis", inverse_order, 1, square(order="d1, d2, d0")),
}
