"""The function that turns an index view into an address buffer, and where it is called."""

from collections.abc import Sequence
from itertools import count
from math import prod
from typing import NamedTuple

from xdsl.builder import Builder
from xdsl.dialects import arith, func
from xdsl.dialects.builtin import (
    ArrayAttr,
    IndexType,
    IntegerAttr,
    ModuleOp,
    StringAttr,
    TensorType,
    i32,
)
from xdsl.dialects.linalg.ops import GenericOp, YieldOp
from xdsl.ir import Block, Operation, SSAValue
from xdsl.rewriter import InsertPoint, Rewriter

from mlir_ktdp.dialects.attributes import GLOBAL
from mlir_ktdp.dialects.direct import ComputeTileIdOp, LoadOp, StoreOp, shape_of
from mlir_ktdp.dialects.spyreop import IndexToAddressOp
from mlir_ktdp.dialects.views import Size, ViewOp
from mlir_ktdp.lowering import building, footprint, program
from mlir_ktdp.lowering.building import emit
from mlir_ktdp.lowering.program import constant_of, index_constant, ops_of, refuse


class Addresses(NamedTuple):
    """The buffer at `scratch` gets `(offset + index·stride) / unit` for each of `indices`."""

    indices: ViewOp
    offset: Size
    stride: Size
    unit: int
    scratch: int

    @property
    def parameters(self) -> list[SSAValue]:
        needed = dict.fromkeys([*self.indices.operands, self.offset, self.stride])
        return [v for v in needed if isinstance(v, SSAValue) and constant_of(v) is None]


def compute_addresses(addresses: Addresses, tile: Operation) -> None:
    """Has the address buffer written by the time that `tile` runs."""
    kernel = program.function_of(tile)
    _require_same_on_all_cores(addresses, kernel)
    function = _address_function(addresses, kernel)
    name = function.sym_name.data
    calls = _orchestrating_calls(addresses.parameters, tile)
    if not calls:
        function.sym_visibility = StringAttr("private")
        Rewriter.insert_op(function, InsertPoint.after(kernel))
        Rewriter.insert_op(func.CallOp(name, addresses.parameters, []), InsertPoint.before(tile))
        return
    sibling = ModuleOp([function], sym_name=function.sym_name)
    Rewriter.insert_op(sibling, InsertPoint.before(next(program.ancestors(kernel))))
    for call in calls:
        passed = dict[SSAValue, SSAValue](zip(kernel.args, call.arguments, strict=True))
        arguments = [passed[parameter] for parameter in addresses.parameters]
        Rewriter.insert_op(func.CallOp(name, arguments, []), InsertPoint.before(call))
    declaration = func.FuncOp.external(name, function.function_type.inputs.data, [])
    Rewriter.insert_op(declaration, InsertPoint.after(program.function_of(calls[0])))


def _orchestrating_calls(parameters: Sequence[SSAValue], tile: Operation) -> list[func.CallOp]:
    """The calls to the tile's function from the unnamed module, if the work may precede them."""
    kernel, root = program.function_of(tile), program.root_of(tile)
    name, home = kernel.sym_name.data, next(program.ancestors(kernel))
    calls = program.calls_to(kernel)
    callers = {next(program.ancestors(program.function_of(call))) for call in calls}
    if len(callers) != 1 or program.definitions(name, root) != [kernel]:
        return []
    (caller,) = callers
    if caller is home or caller.parent is not home.parent or "sym_name" in caller.properties:
        return []
    entry = kernel.body.blocks[0]
    if tile.parent is not entry or any(value not in entry.args for value in parameters):
        return []
    earlier = list(entry.ops)[: entry.get_operation_index(tile)]
    return [] if any(map(program.may_write, earlier)) else calls


def _require_same_on_all_cores(addresses: Addresses, kernel: func.FuncOp) -> None:
    grid = kernel.attributes.get("grid")
    extents = grid.data if isinstance(grid, ArrayAttr) else ()
    if prod(n.value.data for n in extents if isinstance(n, IntegerAttr)) == 1:
        return
    reason = "the addresses may differ between cores, which share one address buffer"
    if footprint.space_of(addresses.indices) != GLOBAL:
        refuse(reason)
    pending, seen = addresses.parameters, set[SSAValue](kernel.args)
    while pending:
        value = pending.pop()
        if value in seen:
            continue
        seen.add(value)
        op = value.owner
        if isinstance(op, Block | ComputeTileIdOp | LoadOp | func.CallOp) or op.regions:
            refuse(reason)
        pending.extend(op.operands)


def _unused_name(kernel: func.FuncOp) -> str:
    root = program.root_of(kernel)
    taken = {op.get_attr_or_prop("sym_name") for op in root.walk()}
    stem = f"{kernel.sym_name.data}_idx_to_addr"
    names = (f"{stem}_{n}" if n else stem for n in count())
    return next(name for name in names if StringAttr(name) not in taken)


def _address_function(addresses: Addresses, kernel: func.FuncOp) -> func.FuncOp:
    parameters = addresses.parameters
    function = func.FuncOp(_unused_name(kernel), ([IndexType()] * len(parameters), []))
    if "grid" in kernel.attributes:
        function.attributes["grid"] = kernel.attributes["grid"]
    builder = Builder(InsertPoint.at_end(function.body.block))

    def local(value: Size, unit: int = 1) -> SSAValue:
        if (number := constant_of(value)) is not None:
            return index_constant(function, number // unit)
        assert isinstance(value, SSAValue)
        argument = function.args[parameters.index(value)]
        argument.name_hint = value.name_hint
        return argument if unit == 1 else emit(builder, arith.DivSIOp(argument, local(unit)))

    copy = addresses.indices.clone({value: local(value) for value in addresses.indices.operands})
    view = emit(builder, copy, "idx")
    shape = shape_of(view)
    indices = emit(builder, LoadOp(building.whole_tile(builder, view), TensorType(i32, shape)))
    offset = local(addresses.offset, addresses.unit)
    entries = _scale(builder, indices, offset, local(addresses.stride, addresses.unit))
    buffer = building.address_buffer(builder, local(addresses.scratch), shape)
    builder.insert(StoreOp(entries, building.whole_tile(builder, buffer)))
    builder.insert(func.ReturnOp())
    return function


def _scale(builder: Builder, indices: SSAValue, offset: SSAValue, stride: SSAValue) -> SSAValue:
    body = Block(arg_types=[i32, i32])
    inner = Builder(InsertPoint.at_end(body))
    base = emit(inner, arith.IndexCastOp(offset, i32), "base")
    step = emit(inner, arith.IndexCastOp(stride, i32), "stride")
    inner.insert(YieldOp(emit(inner, IndexToAddressOp(body.args[0], base, step), "address")))
    return building.map_elements(builder, indices, shape_of(indices), body)


def is_address_call(op: Operation) -> bool:
    """Whether `op` calls a function whose only writes are addresses that it computed."""
    if not isinstance(op, func.CallOp):
        return False
    callees = program.definitions(op.callee.root_reference.data, program.root_of(op))
    body = [each for callee in callees for each in callee.body.ops]
    writes = [e for e in body if program.may_write(e) and not isinstance(e, func.ReturnOp)]
    return bool(writes) and all(_scaling_behind(write) for write in writes)


def folded_offset(buffer: SSAValue, root: Operation) -> int | None:
    """The constant base that the entries of `buffer` were computed from, in IAB units."""
    place = constant_of(buffer.owner.offset) if isinstance(buffer.owner, ViewOp) else None
    for store in ops_of(StoreOp, root) if place is not None else ():
        scaling, tile = _scaling_behind(store), store.tile.owner
        if scaling is None or not isinstance(tile, Operation) or not tile.operands:
            continue
        view, cast = tile.operands[0].owner, scaling.base.owner
        if isinstance(view, ViewOp) and constant_of(view.offset) == place:
            if isinstance(cast, Operation) and cast.name.startswith("arith.index_cast"):
                return constant_of(cast.operands[0])
            return constant_of(scaling.base)
    return None


def _scaling_behind(write: Operation) -> IndexToAddressOp | None:
    if not isinstance(write, StoreOp) or not isinstance(write.data.owner, GenericOp):
        return None
    return next(iter(ops_of(IndexToAddressOp, write.data.owner)), None)
