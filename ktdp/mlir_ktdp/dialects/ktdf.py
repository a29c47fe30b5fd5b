"""Just enough of ktdf and ktdf_arch to carry a device and a loop's type along, unread."""

from typing import Self

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Data
from xdsl.irdl import IRDLOperation, irdl_attr_definition, irdl_op_definition, prop_def
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer

from mlir_validator.syntax.grammar.brackets import closing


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
    start = parser.pos
    end = closing(parser.lexer.input.content, start)
    if end is None:
        parser.raise_error("this brace is never closed", start)
    parser.lexer.pos = end
    parser.parse_punctuation("{")  # The token after this one is read from the lexer's position.
    return end
