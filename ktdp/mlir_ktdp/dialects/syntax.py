"""Pieces of custom syntax that several ops share."""

from collections.abc import Iterable, Sequence

from xdsl.dialects.builtin import IndexType
from xdsl.ir import Attribute, AttributeInvT, Operation, SSAValue
from xdsl.parser import Parser
from xdsl.printer import Printer

from mlir_ktdp.dialects.attributes import AccessTileType


class Dictionary:
    """A parsed attribute dictionary, from which an op takes its properties."""

    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._start = parser.pos
        self.rest = parser.parse_optional_attr_dict()

    def take(self, name: str) -> Attribute:
        if name not in self.rest:
            self._parser.raise_error(f"the attribute '{name}' is required", self._start)
        return self.rest.pop(name)

    def take_a(self, kind: type[AttributeInvT], name: str) -> AttributeInvT:
        value = self.take(name)
        if not isinstance(value, kind):
            self._parser.raise_error(f"'{name}' must be of kind {kind.name}", self._start)
        return value


def print_dictionary(printer: Printer, op: Operation, properties: Iterable[str]) -> None:
    printer.print_op_attributes({name: op.properties[name] for name in properties} | op.attributes)


def parse_symbols(parser: Parser) -> list[SSAValue]:
    if not parser.parse_optional_keyword("symbols"):
        return []
    return parser.parse_comma_separated_list(
        Parser.Delimiter.PAREN, lambda: parser.parse_operand(IndexType())
    )


def print_symbols(printer: Printer, symbols: Sequence[SSAValue]) -> None:
    if symbols:
        printer.print_string(" symbols")
        printer.print_operands(symbols)


def parse_tile_type(parser: Parser) -> AccessTileType:
    """Also accepts the short spelling, `<2x?xindex>`."""
    start = parser.pos
    type = parser.parse_optional_type()
    if type is None:
        return AccessTileType.new(AccessTileType.parse_parameters(parser))
    if not isinstance(type, AccessTileType):
        parser.raise_error(f"expected an access tile type, not {type}", start)
    return type


def parse_signature(parser: Parser, operands: int) -> tuple[list[Attribute], AccessTileType]:
    """Reads `: type, ... -> tile type`."""
    parser.parse_punctuation(":")
    start = parser.pos
    types: list[Attribute] = parser.parse_comma_separated_list(
        Parser.Delimiter.NONE, parser.parse_type
    )
    if len(types) != operands:
        parser.raise_error(f"expected {operands} operand types, not {len(types)}", start)
    parser.parse_punctuation("->")
    return types, parse_tile_type(parser)


def print_signature(printer: Printer, operands: Iterable[SSAValue], result: SSAValue) -> None:
    printer.print_string(" : ")
    printer.print_list((operand.type for operand in operands), printer.print_attribute)
    printer.print_string(" -> ")
    printer.print_attribute(result.type)
