"""Just enough of ktdf and ktdf_arch to carry a device and a loop's type along, unread."""

from typing import Self

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Data
from xdsl.irdl import IRDLOperation, irdl_attr_definition, irdl_op_definition, prop_def
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer
from xdsl.utils.mlir_lexer import MLIRTokenKind


@irdl_attr_definition
class LoopTypeAttr(Data[str]):
    name = "ktdf.loop_type"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> str:
        with parser.in_angle_brackets():
            return parser.parse_identifier()

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{self.data}>")


@irdl_op_definition
class DeviceOp(IRDLOperation):
    """Keeps its definition as text. An imported file is never opened."""

    name = "ktdf_arch.device"

    sym_name = prop_def(StringAttr)
    definition = prop_def(StringAttr)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        name = parser.parse_symbol_name()
        start = parser.pos
        if parser.parse_optional_keyword("attributes"):
            _skip_braces(parser)
        if parser.parse_optional_keyword("import"):
            parser.parse_punctuation("(")
            parser.parse_str_literal()
            end = parser.pos + 1
            parser.parse_punctuation(")")
        else:
            end = _skip_braces(parser)
        definition = StringAttr(parser.lexer.input.content[start:end])
        return cls.create(properties={"sym_name": name, "definition": definition})

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_symbol_name(self.sym_name)
        printer.print_string(f" {self.definition.data}", indent=0)


def _skip_braces(parser: Parser) -> int:
    """Returns the position after the closing brace."""
    start, depth = parser.pos, 1
    parser.parse_punctuation("{")
    while True:
        token = parser._consume_token()
        if token.kind == MLIRTokenKind.EOF:
            parser.raise_error("this brace is never closed", start)
        depth += (token.kind == MLIRTokenKind.L_BRACE) - (token.kind == MLIRTokenKind.R_BRACE)
        if not depth:
            return token.span.end
