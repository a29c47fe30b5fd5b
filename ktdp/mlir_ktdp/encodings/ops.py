"""The encodings of ktdp, ktdp_lowering and spyreop."""

from mlir_encodings.dialects.shared.affine_maps import apply_map
from mlir_encodings.dialects.shared.nans import bits_of
from mlir_encodings.ir import (
    INDEX,
    AffineMap,
    AffineSet,
    FloatType,
    IntegerType,
    Op,
    ScalarType,
    TensorType,
    Value,
)
from mlir_encodings.ir.traits import Terminator
from mlir_encodings.machine import Machine
from mlir_encodings.machine.memory import view_of
from mlir_encodings.registry import declare, encodes, encodes_elementwise, opaque_types
from mlir_encodings.terms import Term
from mlir_encodings.values import Data, MemRef, Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import declared_type, is_unsigned, result_type
from mlir_encodings.values.windows import Index, same_index
from mlir_ktdp.encodings import programs, tiles
from mlir_ktdp.encodings.banks import VIEW_OPS, reinterpreted
from mlir_ktdp.encodings.spaces import TILE_TYPE, Layout, PointSet, layout_of
from mlir_ktdp.encodings.tiles import Tile
from mlir_ktdp.encodings.views import View, construct_view, view_behind

ONE_CORE = "cores do not race, so one core stands for all"
_INDIRECT = {"per_dim_subscript_maps", "variables_space_set", "variables_space_order"}

opaque_types(TILE_TYPE)
declare("ktdp.region_terminator", traits={Terminator})


@encodes(*VIEW_OPS, attributes={"static_sizes", "static_strides", "coordinate_set", "memory_space"})
def memory_view(m: Machine, op: Op, *_: Data) -> MemRef:
    return construct_view(m, op)


def _layout(op: Op, prefix: str, symbols: Index) -> Layout:
    points = op.attribute(f"{prefix}_set", AffineSet)
    if points.symbols != len(symbols):
        raise op.unsupported("with a set whose symbols have no operands")
    if op.regions and len(op.body().arguments) != points.dims:
        raise op.unsupported("with variables that are not the dimensions of its set")
    return layout_of(op, PointSet(points, symbols), op.attribute(f"{prefix}_order", AffineMap))


@encodes(
    "ktdp.construct_access_tile", attributes={"base_map", "access_tile_set", "access_tile_order"}
)
def access_tile(m: Machine, op: Op, *operands: Data) -> Tile:
    [base], indices, symbols = op.segments(operands, 3)
    view, layout = view_behind(op, base), _layout(op, "access_tile", m.indices(symbols))
    if len(view.sizes) != len(layout.shape):
        raise op.unsupported("whose rank is not its base's")
    anchor = apply_map(m, op.attribute("base_map", AffineMap), m.indices(indices))
    return tiles.direct_tile(view, anchor, layout)


def _index_view(op: Op, value: Data, operand: Value) -> View:
    view, type = view_behind(op, value), operand.type
    if not isinstance(view.element_type, IntegerType) or is_unsigned(type):
        raise op.unsupported(f"with indices of type {declared_type(type)}")
    return view


@encodes("ktdp.construct_indirect_access_tile", attributes={*_INDIRECT, "per_dim_subscript_kinds"})
def indirect_access_tile(m: Machine, op: Op, *operands: Data) -> Tile:
    [base], index_views, captured, symbols = op.segments(operands, 4)
    view, layout = view_behind(op, base), _layout(op, "variables_space", m.indices(symbols))
    values, supply = (
        m.indices(captured),
        zip(index_views, op.segments(op.operands, 4)[1], strict=True),
    )
    kinds, maps = (
        op.integers("per_dim_subscript_kinds"),
        op.array("per_dim_subscript_maps", AffineMap),
    )
    dimensions: list[tiles.Subscripts | Tensor] = []
    for indirect, map in zip(kinds, maps, strict=True):
        at = tiles.subscripts(op, map, values, layout)
        source = _index_view(op, *next(supply)) if indirect else None
        dimensions.append(tiles.looked_up(m, source, layout.shape, at) if source else at)
    return tiles.indirect_tile(m, view, layout.shape, dimensions)


@encodes(programs.LOWERED_TILE, attributes={*_INDIRECT, "ind_addr_buf_dim_positions"})
def lowered_access_tile(m: Machine, op: Op, base: Data, iab: Data, *captured: Data) -> Tile:
    view, layout = view_behind(op, base), _layout(op, "variables_space", ())
    values, maps = m.indices(captured), op.array("per_dim_subscript_maps", AffineMap)
    if any(len(map.results) != 1 or map.symbols for map in maps):
        raise op.unsupported("with a subscript that is not one expression without symbols")
    dims, buffer = len(values) + len(layout.shape), view_behind(op, iab)
    if buffer.element_type != INDEX:
        raise op.unsupported(f"with an address buffer of {buffer.element_type}")
    positions = AffineMap.projection(dims, op.integers("ind_addr_buf_dim_positions"))
    entry = tiles.subscripts(op, positions, values, layout)
    direct = AffineMap(dims, 0, tuple(map.results[0] for map in maps))
    entries = tiles.looked_up(m, buffer, layout.shape, entry)
    return tiles.lowered_tile(m, view, entries, tiles.subscripts(op, direct, values, layout))


def _require_compatible(op: Op, source: ScalarType, target: ScalarType) -> None:
    integers = isinstance(source, IntegerType) and isinstance(target, IntegerType)
    widens = source.width == 32 and target == INDEX and op.name == "ktdp.load"
    if source != target and not (integers and (source.width == target.width or widens)):
        raise op.unsupported(f"of {source} as {target}")


def _converted(tensor: Tensor, type: ScalarType) -> Tensor:
    return Tensor(tensor.shape, type, lambda at: reinterpreted(tensor.at(at), type))


@encodes("ktdp.load")
def load(m: Machine, op: Op, tile: Tile) -> Tensor:
    if not isinstance(op.results[0].type, TensorType):
        raise op.unsupported("of anything but a tensor")
    _require_compatible(op, tile.view.element_type, result_type(op))
    tile.check(m, False)
    loaded = _converted(m.memory.read(view_of(tile.view.bank), tile.window), result_type(op))
    loaded = tile.traced(m, loaded, writes=False)
    if tile.view.bank.is_address_buffer:
        reason = "the entry that tile position {} reads was never written, or is poison"
        m.for_each(loaded.shape, lambda at: m.require(~loaded.at(at).poison, reason, at))
    if not m.is_source or not m.memory.loop_depth:
        return loaded
    # Outside the view there is UB anyway. Saying so shows which writes a gather cannot meet.
    undefined = Scalar.poisoned(loaded.element_type)
    return Tensor(
        loaded.shape, undefined.type, lambda at: choose(tile.in_view(at), loaded.at(at), undefined)
    )


@encodes("ktdp.store")
def store(m: Machine, op: Op, data: Tensor, tile: Tile) -> None:
    _require_compatible(op, data.element_type, tile.view.element_type)
    shape, bank = tile.window.shape, tile.view.bank
    m.require(same_index(data.shape, shape), "the shapes {} and {} differ", data.shape, shape)
    tile.check(m, True)
    if isinstance(data.element_type, FloatType) and bank.type != data.element_type:
        # Memory that also holds other types keeps bits, and those of a NaN are our pick.
        m.for_each(shape, lambda at: bits_of(m, data.at(at).value))
    values = tile.traced(m, _converted(data, bank.type), writes=True)
    m.memory.write(view_of(bank), values, tile.window, any_order=True)


def _grid(function: Op) -> tuple[int, ...]:
    return function.integers("grid", ())


@encodes(programs.CORE_ID)
def compute_tile_id(m: Machine, op: Op) -> list[Scalar]:
    grid = _grid(m.calls[-1])
    if len(grid) < len(op.results) or min(grid, default=0) < 1:
        raise op.unsupported("without a grid that has its dimensions")
    for module in programs.modules(m):
        functions = programs.ops_named(module, "func.func")
        asking = [function for function in functions if programs.ops_named(function, op.name)]
        if grid not in map(_grid, functions) or any(_grid(each) != grid for each in asking):
            raise op.unsupported("in programs with different grids")
    m.assumptions.add(ONE_CORE)

    def along(axis: int) -> Term:
        return m.inputs.size(f"core.{axis}", 0, grid[axis] - 1)

    return [Scalar.index(along(axis)) for axis in range(len(op.results))]


@encodes_elementwise("spyreop.idx32toaddr")
def index_to_address(m: Machine, op: Op, index: Scalar, base: Scalar, stride: Scalar) -> Scalar:
    poison = index.poison | base.poison | stride.poison
    return Scalar.wrapping(index.type, base.signed + stride.signed * index.signed, poison)
