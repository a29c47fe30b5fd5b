"""xDSL's printer, with what it loses put back."""

from collections.abc import Callable
from io import StringIO

from xdsl.dialects.builtin import AnyFloat, Builtin, DenseIntOrFPElementsAttr, ModuleOp
from xdsl.ir import Attribute
from xdsl.printer import Printer

from mlir_encodings.errors import Location
from mlir_validator.syntax.grammar.attributes import AttributeSyntax


class _MendedPrinter(Printer):
    def print_attribute(self, attribute: Attribute) -> None:
        if isinstance(attribute, DenseIntOrFPElementsAttr) and _mixes_zeros(attribute):
            self.print_string(f'dense<"0x{attribute.data.data.hex()}"> : {attribute.type}')
        else:
            super().print_attribute(attribute)


def _mixes_zeros(constant: DenseIntOrFPElementsAttr) -> bool:
    """xDSL compares values, not bits, and so prints `[0.0, -0.0]` as a splat."""
    element, data = constant.get_element_type(), constant.data.data
    if not isinstance(element, AnyFloat):
        return False
    size = element.compile_time_size
    return data != data[:size] * (len(data) // size) and constant.is_splat()


def syntax_of(attribute: Attribute, locate: Callable[[int], Location]) -> AttributeSyntax:
    """Our syntax, about to read what xDSL prints for `attribute`."""
    stream = StringIO()
    _MendedPrinter(stream).print_attribute(attribute)
    return AttributeSyntax(stream.getvalue(), locate)


def print_module(module: ModuleOp) -> str:
    """In generic form, since xDSL's custom forms drop attributes and differ from MLIR's."""
    stream = StringIO()
    printer = _MendedPrinter(stream, print_generic_format=True)
    printer.print_op(module)
    printer.print_metadata([Builtin])
    return stream.getvalue() + "\n"
