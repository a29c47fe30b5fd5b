"""Modules in xDSL's own dialects, for its passes to work on."""

from io import StringIO

from xdsl.dialects.builtin import ModuleOp
from xdsl.printer import Printer

from mlir_validator.reading.dialects import plugin_dialects
from mlir_validator.reading.source import Source
from mlir_validator.reading.texts import Text
from mlir_validator.reading.xdsl_host.mended import MendedParser, context_with, located_errors


def parse_module(text: Text) -> ModuleOp:
    source = Source(text)
    context = context_with(plugin_dialects(source))
    with located_errors(source.location, lambda: 0):
        parser = MendedParser(context, source.without_schedules(), source.location)
    with located_errors(source.location, lambda: parser.pos):
        return parser.parse_module()


def print_module(module: ModuleOp) -> str:
    """In generic form, since xDSL's custom forms drop attributes and differ from MLIR's."""
    stream = StringIO()
    printer = Printer(stream, print_generic_format=True)
    printer.print_op(module)
    return stream.getvalue() + "\n"
