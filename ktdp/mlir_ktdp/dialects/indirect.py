"""`construct_indirect_access_tile`, before and after lowering.

Both ops bind their intermediate variables in a hidden block, and number their subscripts over one
unified list: the captured values, then the variables. Their builders take subscripts as trees of
values. Any values may stand for the variables there; the op binds its own in their place.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

from xdsl.dialects.builtin import (
    AffineMapAttr,
    AffineSetAttr,
    ArrayAttr,
    BoolAttr,
    DenseArrayBase,
    IndexType,
    MemRefType,
    i32,
)
from xdsl.ir import Attribute, Block, Region, SSAValue
from xdsl.ir.affine import AffineExpr, AffineMap, AffineSet
from xdsl.irdl import (
    AttrSizedOperandSegments,
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.printer import Printer
from xdsl.traits import IsTerminator, MemoryReadEffect, Pure

from mlir_ktdp.dialects import syntax
from mlir_ktdp.dialects.attributes import AccessTileType, require
from mlir_ktdp.dialects.direct import MEMREF_OR_TENSOR, shape_of, verify_space
from mlir_ktdp.dialects.subscripts import (
    SubscriptParser,
    Use,
    captures,
    from_map,
    print_subscript,
    print_subscripts,
    to_map,
)


class VariableSpace(NamedTuple):
    """The variables range over `points`, and point `p` goes to tile position `order(p)`."""

    variables: Sequence[SSAValue]
    points: AffineSet
    order: AffineMap


class Subscript(NamedTuple):
    """One base dimension: a single expression, or `ind(index_view[exprs])`."""

    exprs: Sequence[AffineExpr]
    index_view: SSAValue | None = None


@irdl_op_definition
class RegionTerminatorOp(IRDLOperation):
    name = "ktdp.region_terminator"

    assembly_format = "attr-dict"
    traits = traits_def(IsTerminator(), Pure())


class _BindsVariables(IRDLOperation):
    per_dim_subscript_maps = prop_def(ArrayAttr[AffineMapAttr])
    variables_space_set = prop_def(AffineSetAttr)
    variables_space_order = prop_def(AffineMapAttr)
    result = result_def(AccessTileType)
    hidden = region_def("single_block")

    # Indices are read here, not at the later load or store.
    traits = traits_def(MemoryReadEffect())

    @property
    def space(self) -> VariableSpace:
        return VariableSpace(
            self.hidden.block.args, self.variables_space_set.data, self.variables_space_order.data
        )

    def _verify_maps(self, base: SSAValue, captured: Sequence[SSAValue]) -> None:
        block = self.hidden.block
        require(
            [type(op) for op in block.ops] == [RegionTerminatorOp],
            "the hidden block must hold only its terminator",
        )
        require(
            all(variable.type == IndexType() for variable in block.args),
            "intermediate variables must be of type index",
        )
        rank, unified = len(shape_of(base)), len(captured) + len(block.args)
        require(
            len(self.per_dim_subscript_maps) == rank,
            f"expected one subscript per base dimension ({rank}), "
            f"not {len(self.per_dim_subscript_maps)}",
        )
        for dim, map in enumerate(self.per_dim_subscript_maps):
            require(
                (map.data.num_dims, map.data.num_symbols) == (unified, 0),
                f"subscript map {dim} must have {unified} dimensions, one per captured and "
                "intermediate variable, and no symbols",
            )

    def _verify_results(self, dim: int, expected: int) -> None:
        found = len(self.per_dim_subscript_maps.data[dim].data.results)
        require(found == expected, f"subscript map {dim} must have {expected} results, not {found}")

    def _print_variables(self, printer: Printer) -> None:
        printer.print_string(" intermediate_variables")
        printer.print_operands(self.space.variables)
        printer.print_string(" ")

    def _print_dictionary(self, printer: Printer) -> None:
        syntax.print_dictionary(printer, self, ("variables_space_order", "variables_space_set"))


@irdl_op_definition
class IndirectTileOp(_BindsVariables):
    """A tile whose coordinates may be read from index views: a gather or a scatter."""

    name = "ktdp.construct_indirect_access_tile"

    base = operand_def(MEMREF_OR_TENSOR)
    index_views = var_operand_def(MemRefType)
    captured = var_operand_def(IndexType)
    symbols = var_operand_def(IndexType)
    per_dim_subscript_kinds = prop_def(ArrayAttr[BoolAttr])

    irdl_options = (AttrSizedOperandSegments(as_property=True),)

    def __init__(
        self,
        base: SSAValue,
        subscripts: Sequence[Subscript],
        space: VariableSpace,
        result_type: AccessTileType,
        symbols: Sequence[SSAValue] = (),
    ) -> None:
        captured = captures((expr for each in subscripts for expr in each.exprs), space.variables)
        unified = [*captured, *space.variables]
        index_views = [each.index_view for each in subscripts if each.index_view is not None]
        super().__init__(
            operands=[base, index_views, captured, symbols],
            properties={
                "per_dim_subscript_kinds": ArrayAttr(
                    BoolAttr.from_bool(each.index_view is not None) for each in subscripts
                ),
                **_properties([to_map(each.exprs, unified) for each in subscripts], space),
            },
            result_types=[result_type],
            regions=[_hidden_region(space.variables)],
        )

    @property
    def subscripts(self) -> list[Subscript]:
        unified, views = [*self.captured, *self.space.variables], iter(self.index_views)
        pairs = zip(self.per_dim_subscript_kinds, self.per_dim_subscript_maps, strict=True)
        return [
            Subscript(from_map(map.data, unified), next(views) if kind.value.data else None)
            for kind, map in pairs
        ]

    def verify_(self) -> None:
        self._verify_maps(self.base, self.captured)
        variables, points, order = self.space
        require(
            len(variables) == points.num_dims,
            f"expected one intermediate variable per set dimension ({points.num_dims}), "
            f"not {len(variables)}",
        )
        verify_space(points, order, len(self.symbols), self.result)
        kinds = [bool(kind.value.data) for kind in self.per_dim_subscript_kinds]
        require(
            len(kinds) == len(self.per_dim_subscript_maps),
            "expected one subscript kind per base dimension",
        )
        require(
            sum(kinds) == len(self.index_views), "expected one index memref per indirect subscript"
        )
        for dim, (_, view) in enumerate(self.subscripts):
            self._verify_results(dim, 1 if view is None else len(shape_of(view)))

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        binders = _parse_binders(parser)
        reader = SubscriptParser(parser, binders)

        def subscript() -> tuple[list[AffineExpr], UnresolvedOperand | None]:
            indirect = parser.parse_optional_keyword("ind")
            parser.parse_punctuation("(", ": a subscript is `(expression)` or `ind(%view[...])`")
            view = parser.parse_unresolved_operand("expected an index view") if indirect else None
            exprs = reader.bracketed() if indirect else [reader.expression()]
            parser.parse_punctuation(")", " after a subscript")
            return exprs, view

        base_name = parser.parse_unresolved_operand("expected the base view")
        written = parser.parse_comma_separated_list(Parser.Delimiter.SQUARE, subscript)
        symbols = syntax.parse_symbols(parser)
        dictionary = syntax.Dictionary(parser)
        space = _take_space(dictionary, binders)
        listed, tile_type = syntax.parse_signature(parser, 1 + sum(bool(v) for _, v in written))
        types = iter(listed)
        base = parser.resolve_operand(base_name, next(types))
        subscripts = [
            Subscript(exprs, parser.resolve_operand(view, next(types)) if view else None)
            for exprs, view in written
        ]
        op = cls(base, subscripts, space, tile_type, symbols)
        op.attributes |= dictionary.rest
        return op

    def print(self, printer: Printer) -> None:
        def subscript(each: Subscript) -> None:
            printer.print_string("" if each.index_view is None else "ind")
            with printer.in_parens():
                if each.index_view is None:
                    printer.print_list(each.exprs, lambda expr: print_subscript(printer, expr))
                else:
                    printer.print_operand(each.index_view)
                    print_subscripts(printer, each.exprs)

        self._print_variables(printer)
        printer.print_operand(self.base)
        with printer.in_square_brackets():
            printer.print_list(self.subscripts, subscript)
        syntax.print_symbols(printer, self.symbols)
        self._print_dictionary(printer)
        syntax.print_signature(printer, [self.base, *self.index_views], self.result)


@irdl_op_definition
class LoweredTileOp(_BindsVariables):
    """A tile at `base.offset + unit·iab[iab_subscripts] + Σ subscripts[d]·base.strides[d]`."""

    name = "ktdp_lowering.construct_indirect_access_tile"

    base = operand_def(MemRefType)
    iab = operand_def(MemRefType)
    captured = var_operand_def(IndexType)
    ind_addr_buf_dim_positions = prop_def(DenseArrayBase.constr(i32))

    def __init__(
        self,
        base: SSAValue,
        subscripts: Sequence[AffineExpr],
        iab: SSAValue,
        iab_subscripts: Sequence[SSAValue],
        space: VariableSpace,
        result_type: AccessTileType,
    ) -> None:
        # The base's subscripts capture first, although the IAB's are written first.
        captured = captures([*subscripts, *map(Use, iab_subscripts)], space.variables)
        unified = [*captured, *space.variables]
        positions = [unified.index(value) for value in iab_subscripts]
        super().__init__(
            operands=[base, iab, captured],
            properties={
                "ind_addr_buf_dim_positions": DenseArrayBase.from_list(i32, positions),
                **_properties([to_map([expr], unified) for expr in subscripts], space),
            },
            result_types=[result_type],
            regions=[_hidden_region(space.variables)],
        )

    @property
    def _unified(self) -> list[SSAValue]:
        return [*self.captured, *self.space.variables]

    @property
    def subscripts(self) -> list[AffineExpr]:
        maps = self.per_dim_subscript_maps
        return [expr for map in maps for expr in from_map(map.data, self._unified)]

    @property
    def iab_subscripts(self) -> list[SSAValue]:
        return [self._unified[i] for i in self.ind_addr_buf_dim_positions.get_values()]

    def verify_(self) -> None:
        self._verify_maps(self.base, self.captured)
        for dim in range(len(self.per_dim_subscript_maps)):
            self._verify_results(dim, 1)
        positions, rank = self.ind_addr_buf_dim_positions.get_values(), len(shape_of(self.iab))
        require(
            len(positions) == rank,
            f"expected one position per IAB dimension ({rank}), not {len(positions)}",
        )
        for position in positions:
            require(
                0 <= position < len(self._unified),
                f"IAB position {position} is outside the {len(self._unified)} captured and "
                "intermediate variables",
            )
        variables, points, order = self.space
        require(
            points.num_dims == order.num_dims == len(order.results),
            "the set's dimensions and the order map's inputs and results must be equally many",
        )
        require(not points.num_symbols, "the variable set must have no symbols")
        # Upstream's own tests have more variables than set dimensions, so that much is valid IR.
        require(
            points.num_dims <= len(variables),
            f"the set has {points.num_dims} dimensions, but there are only {len(variables)} "
            "intermediate variables",
        )

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        binders = _parse_binders(parser)
        reader = SubscriptParser(parser, binders)
        parser.parse_keyword("base_ptr")
        parser.parse_punctuation("=")
        iab_name = parser.parse_unresolved_operand("expected the IAB view")
        entry = parser.parse_comma_separated_list(
            Parser.Delimiter.SQUARE, reader.name, " (IAB subscripts are bare names)"
        )
        base_name = parser.parse_unresolved_operand("expected the base view")
        subscripts = reader.bracketed()
        dictionary = syntax.Dictionary(parser)
        space = _take_space(dictionary, binders)
        types, tile_type = syntax.parse_signature(parser, 2)
        base, iab = parser.resolve_operands([base_name, iab_name], types, parser.pos)
        op = cls(base, subscripts, iab, entry, space, tile_type)
        op.attributes |= dictionary.rest
        return op

    def print(self, printer: Printer) -> None:
        self._print_variables(printer)
        printer.print_string("base_ptr = ")
        printer.print_operand(self.iab)
        print_subscripts(printer, map(Use, self.iab_subscripts))
        printer.print_string(" ")
        printer.print_operand(self.base)
        print_subscripts(printer, self.subscripts)
        self._print_dictionary(printer)
        syntax.print_signature(printer, [self.base, self.iab], self.result)


def _properties(maps: Sequence[AffineMap], space: VariableSpace) -> dict[str, Attribute]:
    return {
        "per_dim_subscript_maps": ArrayAttr(AffineMapAttr(map) for map in maps),
        "variables_space_set": AffineSetAttr(space.points),
        "variables_space_order": AffineMapAttr(space.order),
    }


def _hidden_region(variables: Sequence[SSAValue]) -> Region:
    block = Block([RegionTerminatorOp()], arg_types=[IndexType()] * len(variables))
    for argument, variable in zip(block.args, variables, strict=True):
        argument.name_hint = variable.name_hint
    return Region(block)


def _parse_binders(parser: Parser) -> dict[str, SSAValue]:
    binders: dict[str, SSAValue] = {}
    placeholders = Block()

    def binder() -> None:
        span = parser.parse_argument(expect_type=False).name
        name = span.text[1:]
        if name in binders:
            parser.raise_error(f"the intermediate variable %{name} is bound twice", span)
        binders[name] = placeholders.insert_arg(IndexType(), len(binders))
        if SSAValue.is_valid_name(name):
            binders[name].name_hint = name

    parser.parse_keyword("intermediate_variables")
    parser.parse_comma_separated_list(Parser.Delimiter.PAREN, binder)
    return binders


def _take_space(dictionary: syntax.Dictionary, binders: dict[str, SSAValue]) -> VariableSpace:
    return VariableSpace(
        list(binders.values()),
        dictionary.take_a(AffineSetAttr, "variables_space_set").data,
        dictionary.take_a(AffineMapAttr, "variables_space_order").data,
    )
