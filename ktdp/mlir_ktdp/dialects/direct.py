"""Direct tiles, loads and stores, and the core's identity."""

from collections.abc import Sequence
from typing import Self

from xdsl.dialects.builtin import AffineMapAttr, AffineSetAttr, IndexType, MemRefType, TensorType
from xdsl.ir import Attribute, SSAValue
from xdsl.ir.affine import AffineExpr, AffineMap, AffineSet
from xdsl.irdl import (
    AttrSizedOperandSegments,
    IRDLOperation,
    base,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect, Pure

from mlir_ktdp.dialects import subscripts, syntax
from mlir_ktdp.dialects.attributes import AccessTileType, require

MEMREF_OR_TENSOR = base(MemRefType) | base(TensorType)


def shape_of(value: SSAValue) -> tuple[int, ...]:
    assert isinstance(value.type, AccessTileType | MemRefType | TensorType)
    return value.type.get_shape()


def verify_space(points: AffineSet, order: AffineMap, symbols: int, tile: SSAValue) -> None:
    """Extents are not compared: upstream's verifier doesn't, and its tests rely on that."""
    rank = len(shape_of(tile))
    require(
        points.num_dims == order.num_dims == len(order.results) == rank,
        f"the set's dimensions ({points.num_dims}), the order map's inputs ({order.num_dims}) and "
        f"results ({len(order.results)}) and the tile's rank ({rank}) must be equally many",
    )
    require(
        symbols == points.num_symbols,
        f"expected one symbol operand per set symbol ({points.num_symbols}), not {symbols}",
    )


@irdl_op_definition
class AccessTileOp(IRDLOperation):
    """Each point `p` of the set puts coordinate `anchor + p` at tile position `order(p)`."""

    name = "ktdp.construct_access_tile"

    base = operand_def(MEMREF_OR_TENSOR)
    indices = var_operand_def(IndexType)
    symbols = var_operand_def(IndexType)
    base_map = prop_def(AffineMapAttr)
    access_tile_set = prop_def(AffineSetAttr)
    access_tile_order = prop_def(AffineMapAttr)
    result = result_def(AccessTileType)

    irdl_options = (AttrSizedOperandSegments(as_property=True),)
    traits = traits_def(Pure())

    def __init__(
        self,
        base: SSAValue,
        anchor: Sequence[AffineExpr],
        points: AffineSet,
        order: AffineMap,
        result_type: AccessTileType,
        symbols: Sequence[SSAValue] = (),
    ) -> None:
        indices = subscripts.captures(anchor)
        super().__init__(
            operands=[base, indices, symbols],
            properties={
                "base_map": AffineMapAttr(subscripts.to_map(anchor, indices)),
                "access_tile_set": AffineSetAttr(points),
                "access_tile_order": AffineMapAttr(order),
            },
            result_types=[result_type],
        )

    @property
    def anchor(self) -> list[AffineExpr]:
        return subscripts.from_map(self.base_map.data, self.indices)

    @property
    def points(self) -> AffineSet:
        return self.access_tile_set.data

    @property
    def order(self) -> AffineMap:
        return self.access_tile_order.data

    def verify_(self) -> None:
        verify_space(self.points, self.order, len(self.symbols), self.result)
        base_map = self.base_map.data
        require(
            len(base_map.results) == self.points.num_dims,
            "expected one base_map result per set dimension",
        )
        require(
            len(self.indices) == base_map.num_dims + base_map.num_symbols,
            "expected one index per base_map input",
        )

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        view = parser.parse_unresolved_operand()
        anchor = subscripts.SubscriptParser(parser, {}).bracketed()
        symbols = syntax.parse_symbols(parser)
        dictionary = syntax.Dictionary(parser)
        points = dictionary.take_a(AffineSetAttr, "access_tile_set").data
        order = dictionary.take_a(AffineMapAttr, "access_tile_order").data
        (view_type,), tile_type = syntax.parse_signature(parser, 1)
        op = cls(parser.resolve_operand(view, view_type), anchor, points, order, tile_type, symbols)
        op.attributes |= dictionary.rest
        return op

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.base)
        subscripts.print_subscripts(printer, self.anchor)
        syntax.print_symbols(printer, self.symbols)
        syntax.print_dictionary(printer, self, ("access_tile_order", "access_tile_set"))
        syntax.print_signature(printer, [self.base], self.result)


@irdl_op_definition
class LoadOp(IRDLOperation):
    name = "ktdp.load"

    tile = operand_def(AccessTileType)
    result = result_def(TensorType[Attribute])

    traits = traits_def(MemoryReadEffect())

    def __init__(self, tile: SSAValue, result_type: Attribute) -> None:
        super().__init__(operands=[tile], result_types=[result_type])

    def verify_(self) -> None:
        require(
            shape_of(self.tile) == shape_of(self.result),
            "access tile shape must match result tensor shape",
        )

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        operand = parser.parse_unresolved_operand()
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        tile = parser.resolve_operand(operand, syntax.parse_tile_type(parser))
        parser.parse_punctuation("->")
        op = cls(tile, parser.parse_type())
        op.attributes |= attributes
        return op

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.tile)
        printer.print_op_attributes(self.attributes)
        syntax.print_signature(printer, [self.tile], self.result)


@irdl_op_definition
class StoreOp(IRDLOperation):
    name = "ktdp.store"

    data = operand_def(TensorType[Attribute])
    tile = operand_def(AccessTileType)

    traits = traits_def(MemoryWriteEffect())

    def __init__(self, data: SSAValue, tile: SSAValue) -> None:
        super().__init__(operands=[data, tile])

    def verify_(self) -> None:
        require(
            shape_of(self.data) == shape_of(self.tile),
            "data tile shape must match access tile shape",
        )

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        data_name = parser.parse_unresolved_operand()
        parser.parse_punctuation(",")
        tile_name = parser.parse_unresolved_operand()
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        data = parser.resolve_operand(data_name, parser.parse_type())
        parser.parse_punctuation(",")
        op = cls(data, parser.resolve_operand(tile_name, syntax.parse_tile_type(parser)))
        op.attributes |= attributes
        return op

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_list(self.operands, printer.print_operand)
        printer.print_op_attributes(self.attributes)
        printer.print_string(" : ")
        printer.print_list(self.operand_types, printer.print_attribute)


@irdl_op_definition
class ComputeTileIdOp(IRDLOperation):
    """Result `d` lies in `[0, grid[d])`, where `grid` is an attribute of the function."""

    name = "ktdp.get_compute_tile_id"

    ids = var_result_def(IndexType)

    assembly_format = "attr-dict `:` type($ids)"
    traits = traits_def(Pure())

    def __init__(self, rank: int) -> None:
        super().__init__(result_types=[[IndexType()] * rank])

    def verify_(self) -> None:
        require(self.ids, "expected at least one result")
