"""Stage 1: an indirect tile becomes an address computation, an IAB fill and the lowered op."""

from math import prod
from typing import NamedTuple

from xdsl.builder import Builder
from xdsl.dialects import func
from xdsl.dialects.builtin import DYNAMIC_INDEX, IntegerType, ModuleOp, Signedness, i32
from xdsl.ir import SSAValue
from xdsl.ir.affine import AffineConstantExpr, AffineExpr
from xdsl.rewriter import InsertPoint

from mlir_ktdp.dialects.direct import shape_of
from mlir_ktdp.dialects.indirect import IndirectTileOp, LoweredTileOp
from mlir_ktdp.dialects.subscripts import Use, captures, subscript_text, substitute
from mlir_ktdp.dialects.views import LoweredViewOp, Size, ViewOp
from mlir_ktdp.lowering import building, footprint, geometry, program
from mlir_ktdp.lowering.addresses import Addresses, compute_addresses
from mlir_ktdp.lowering.fill import emit_fill
from mlir_ktdp.lowering.program import constant_of, index_constant, ops_of, refuse
from mlir_ktdp.records import ADDRESS_LIMIT


class Site(NamedTuple):
    """A tile whose one indirect subscript reads `indices`, for dimension `dim` of `base`."""

    tile: IndirectTileOp
    base: ViewOp
    dim: int
    indices: ViewOp

    @property
    def shape(self) -> tuple[int, ...]:
        return shape_of(self.indices.result)


def split_module(module: ModuleOp, unit: int, scratch_start: int | None) -> None:
    if unit < 1:
        refuse(f"the IAB unit must be positive, not {unit}")
    sites = [_site(tile) for tile in ops_of(IndirectTileOp, module)]
    if not sites:
        return
    if any(isinstance(op, LoweredViewOp | LoweredTileOp) for op in module.walk()):
        refuse("the program is partly lowered already, so the IAB may be in use")
    size = sum(prod(site.shape) for site in sites)
    scratch = footprint.place_scratch(footprint.live_entries(module), size, scratch_start)
    footprint.record(module, scratch, unit)
    start = scratch.start
    for site in sites:
        _split(site, unit, start)
        start += prod(site.shape)


def _site(tile: IndirectTileOp) -> Site:
    views = [(d, view) for d, (_, view) in enumerate(tile.subscripts) if view is not None]
    if len(views) != 1:
        refuse(f"a tile must have exactly one ind subscript, not {len(views)}")
    if tile.symbols:
        refuse("the lowered op has no symbols, so the variable set must not use any")
    ((dim, view),) = views
    base, indices = program.view_of(tile.base, "the base"), program.view_of(view, "the index view")
    shape, element = shape_of(view), indices.result.type.element_type
    if DYNAMIC_INDEX in shape or list(map(constant_of, indices.sizes)) != list(shape):
        refuse("the index view must have static sizes, equal to those of its type")
    if element not in (i32, IntegerType(32, Signedness.SIGNED)):
        refuse(f"indices must be i32 or si32, not {element}")
    if not geometry.covers(indices.coordinate_set.data, shape):
        refuse("the index view is read whole, so its coordinate set must cover its sizes")
    if not geometry.survives_zeroing(base.coordinate_set.data, dim):
        refuse(f"the base's coordinate set must allow 0 in the indirect dimension, d{dim}")
    return Site(tile, base, dim, indices)


def _split(site: Site, unit: int, scratch: int) -> None:
    tile = site.tile
    kernel = program.function_of(tile)
    entry = iab_subscripts(site, kernel)
    offset, stride = address_terms(site)
    _require_encodable(site.base, offset, stride, unit)
    compute_addresses(Addresses(site.indices, offset, stride, unit, scratch), tile)

    builder = Builder(InsertPoint.before(tile))
    buffer = building.address_buffer(builder, index_constant(kernel, scratch), site.shape)
    iab = building.iab_view(builder, index_constant(kernel, 0), site.shape)
    emit_fill(builder, buffer, [geometry.ZERO] * len(site.shape), iab)
    base = site.base.clone()
    base.operands[0] = remaining_offset(site, kernel)
    builder.insert(base)
    direct = [
        geometry.ZERO if dim == site.dim else each.exprs[0]
        for dim, each in enumerate(tile.subscripts)
    ]
    lowered = LoweredTileOp(base.result, direct, iab, entry, tile.space, tile.result.type)
    tile.result.replace_all_uses_with(building.emit(builder, lowered, tile.result.name_hint))
    program.erase(tile)


def address_terms(site: Site) -> tuple[Size, Size]:
    """The offset and the stride that go into each IAB entry, in elements."""
    return site.base.offset, site.base.strides[site.dim]


def remaining_offset(site: Site, kernel: func.FuncOp) -> SSAValue:
    """The offset of the lowered op's base. The entries carry the original one."""
    return index_constant(kernel, 0)


def iab_subscripts(site: Site, kernel: func.FuncOp) -> list[SSAValue]:
    return [single_variable(expr, kernel) for expr in site.tile.subscripts[site.dim].exprs]


def single_variable(expr: AffineExpr, kernel: func.FuncOp) -> SSAValue:
    """The one value that `expr` equals. An IAB subscript is a name, with no arithmetic."""
    constants: dict[AffineExpr, AffineExpr] = {
        Use(value): AffineConstantExpr(number)
        for value in captures([expr])
        if (number := constant_of(value)) is not None
    }
    terms, constant = geometry.linear(substitute(expr, constants))
    if not terms and abs(constant) < 2**63:
        return index_constant(kernel, constant)
    match list(terms.items()):
        case [(Use(value), 1)] if not constant:
            return value
    refuse(
        f"'{subscript_text(expr)}' cannot be used as an address-buffer subscript: it must name "
        "exactly one variable, because the lowered op holds a position and no arithmetic"
    )


def _require_encodable(base: ViewOp, offset: Size, stride: Size, unit: int) -> None:
    """Values known only at run time are assumed to be aligned and small."""
    for what, value in (("offset", offset), ("stride", stride)):
        number = constant_of(value) or 0
        if not 0 <= number < ADDRESS_LIMIT:
            refuse(f"the base's {what}, {number}, is outside [0, 2^31)")
        if number % unit:
            refuse(f"the base's {what}, {number}, is not a multiple of the IAB unit, {unit}")
    span = footprint.elements_of(base, constant_of(offset) or 0)
    if span is not None and span.end > ADDRESS_LIMIT:
        refuse("the base's addresses don't stay below 2^31")
