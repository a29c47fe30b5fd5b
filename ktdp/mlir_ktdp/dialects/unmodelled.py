"""KTDP ops and types that have no encoding.

Where their syntax is known, they are read and verified all the same,
so that only the functions that use them are unsupported.
"""

from collections.abc import Sequence
from typing import Self

from xdsl.dialects.builtin import IndexType, IntAttr, MemRefType, NoneAttr, StringAttr
from xdsl.ir import Attribute, Operation, ParametrizedAttribute, TypeAttribute
from xdsl.irdl import (
    IRDLOperation,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import AttrParser, Parser
from xdsl.printer import Printer

from mlir_encodings.errors import Location, Unsupported
from mlir_ktdp.dialects import syntax
from mlir_ktdp.dialects.attributes import require

_LIMITS = ("granularity", "upperbound")


@irdl_attr_definition
class RuntimeArgType(ParametrizedAttribute, TypeAttribute):
    name = "ktdp.runtime_arg"

    value: Attribute
    granularity: IntAttr | NoneAttr
    upperbound: IntAttr | NoneAttr

    @property
    def limits(self) -> dict[str, int]:
        pairs = zip(_LIMITS, (self.granularity, self.upperbound), strict=True)
        return {name: limit.data for name, limit in pairs if isinstance(limit, IntAttr)}

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        limits: dict[str, Attribute] = {}
        with parser.in_angle_brackets():
            value = parser.parse_type()
            while parser.parse_optional_punctuation(","):
                start = parser.pos
                name = parser.parse_identifier()
                if name not in _LIMITS or name in limits:
                    parser.raise_error("expected granularity or upperbound, each once", start)
                parser.parse_punctuation("=")
                limit = parser.parse_integer(allow_boolean=False)
                if limit <= 0:
                    parser.raise_error(f"runtime_arg {name} must be positive", start)
                limits[name] = IntAttr(limit)
        return value, *(limits.get(name, NoneAttr()) for name in _LIMITS)

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_attribute(self.value)
            for name, limit in self.limits.items():
                printer.print_string(f", {name}={limit}")


@irdl_op_definition
class RuntimeArgExtractOp(IRDLOperation):
    name = "ktdp.runtime_arg_extract"

    argument = operand_def(RuntimeArgType)
    field = prop_def(StringAttr)
    result = result_def()

    def verify_(self) -> None:
        type, field, found = self.argument.type, self.field.data, self.result.type
        assert isinstance(type, RuntimeArgType)
        if field == "value":
            require(found == type.value, f"result type ({found}) must be {type.value}")
            return
        require(
            field in type.limits, f"cannot extract {field} from runtime_arg that doesn't have one"
        )
        require(found == IndexType(), f"result type must be index when extracting {field}")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        field = parser.parse_identifier()
        parser.parse_keyword("from")
        argument = parser.parse_unresolved_operand()
        attributes = parser.parse_optional_attr_dict()
        parser.parse_punctuation(":")
        operand = parser.resolve_operand(argument, parser.parse_type())
        parser.parse_punctuation("->")
        return cls.create(
            operands=[operand],
            result_types=[parser.parse_type()],
            properties={"field": StringAttr(field)},
            attributes=attributes,
        )

    def print(self, printer: Printer) -> None:
        printer.print_string(f" {self.field.data} from ")
        printer.print_operand(self.argument)
        printer.print_op_attributes(self.attributes)
        syntax.print_signature(printer, [self.argument], self.result)


@irdl_op_definition
class DistributedViewOp(IRDLOperation):
    name = "ktdp.construct_distributed_memory_view"

    views = var_operand_def(MemRefType)
    result = result_def(MemRefType[Attribute])

    assembly_format = "` ` `(` $views `:` type($views) `)` attr-dict `:` type($result)"

    def verify_(self) -> None:
        for view in self.views:
            assert isinstance(view.type, MemRefType)
            require(
                view.type.element_type == self.result.type.element_type,
                "all input memrefs must have the same element type as the result",
            )
            require(
                view.type.get_num_dims() == self.result.type.get_num_dims(),
                "all input memrefs must have the same rank as the result",
            )


class _UnreadableOp(Operation):
    """Any generic form is accepted. The custom form is unknown, so reading has to stop there."""

    traits = traits_def()

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        text = parser.lexer.input.content
        line = text.count("\n", 0, text.rfind(cls.name, 0, parser.pos)) + 1
        raise Unsupported(f"'{cls.name}' is not supported", Location(line=line), cls.name)


def unreadable_ops(dialect: str, *names: str) -> list[type[Operation]]:
    return [type(name, (_UnreadableOp,), {"name": f"{dialect}.{name}"}) for name in names]
