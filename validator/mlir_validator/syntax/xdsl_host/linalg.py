"""Linalg ops in xDSL's IR. Its own syntax for them misses forms and invents wrong bodies."""

from dataclasses import dataclass
from typing import Any, cast

from xdsl.context import Context
from xdsl.dialects.builtin import (
    ArrayAttr,
    DenseArrayBase,
    DictionaryAttr,
    StringAttr,
    TensorType,
    i32,
    i64,
)
from xdsl.dialects.linalg.abstract_ops import ConvOperation, PoolingOperation
from xdsl.dialects.linalg.attrs import IteratorType, IteratorTypeAttr
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.parser import Parser
from xdsl.utils.hints import isa

from mlir_encodings import ir
from mlir_validator.syntax.dialects import linalg_bodies
from mlir_validator.syntax.source import Source
from mlir_validator.syntax.xdsl_host.mended import MendedParser

_GENERIC, _REDUCE = "linalg.generic", "linalg.reduce"
_PROPERTIES = {
    *("cast", "dilations", "dimensions", "doc", "indexing_maps", "iterator_types", "kind"),
    *("library_call", "operandSegmentSizes", "strides"),
}


@dataclass(frozen=True)
class _WithOurSyntax:
    """Stands in for an op's class while xDSL's parser reads one op."""

    kind: type[Operation]
    spelling: str

    def __getattr__(self, name: str) -> Any:
        return getattr(self.kind, name)

    def parse(self, parser: "LinalgParser") -> Operation:
        return parser.structured_op(self.kind, self.spelling)


class LinalgParser(MendedParser):
    def __init__(self, context: Context, source: Source) -> None:
        super().__init__(context, source.without_schedules(), source.location)
        self._source = source

    def _get_op_by_name(self, name: str) -> type[Operation]:
        kind = super()._get_op_by_name(name)
        is_custom = self._current_token.text != "("
        if is_custom and (name in (_GENERIC, _REDUCE) or name in linalg_bodies.BODIES):
            return cast(type[Operation], _WithOurSyntax(kind, name))
        return kind

    def structured_op(self, kind: type[Operation], name: str) -> Operation:
        start = self.pos
        payload = self._payload() if name == _REDUCE else None
        attributes = self._leading_attributes(name)
        inputs, outputs = self._operands("ins"), self._operands("outs")
        operands = [*inputs, *outputs]
        if name == _REDUCE:
            self.parse_keyword("dimensions")
            self.parse_punctuation("=")
            dimensions = self.parse_comma_separated_list(self.Delimiter.SQUARE, self.parse_integer)
            attributes["dimensions"] = DenseArrayBase.from_list(i64, dimensions)
        else:
            sizes = [len(inputs), len(outputs)]
            attributes["operandSegmentSizes"] = DenseArrayBase.from_list(i32, sizes)
        if name != _GENERIC or (
            self.parse_optional_keyword("attrs") and self.parse_punctuation("=")
        ):
            attributes |= self.parse_optional_attr_dict()
        if issubclass(kind, ConvOperation | PoolingOperation):
            ones = self._read("dense<1> : tensor<2xi64>")
            attributes = {"strides": ones, "dilations": ones} | attributes

        if name == _GENERIC:
            body = self.parse_region()
        elif name != _REDUCE or payload:
            body = self._hidden_body(name, operands, attributes, payload, start)
        else:
            arguments = self.parse_comma_separated_list(self.Delimiter.PAREN, self.parse_argument)
            body = self.parse_region(arguments)
        tensors = [each.type for each in outputs if isinstance(each.type, TensorType)]
        return kind.create(
            operands=operands,
            result_types=tensors if name == _REDUCE else self._result_types(),
            properties={key: each for key, each in attributes.items() if key in _PROPERTIES},
            attributes={key: each for key, each in attributes.items() if key not in _PROPERTIES},
            regions=[body],
        )

    def _payload(self) -> tuple[str, dict[str, Attribute]] | None:
        """The op of a short form such as `linalg.reduce { arith.addi }`."""
        if not self.parse_optional_punctuation("{"):
            return None
        payload = self.parse_identifier(), self.parse_optional_attr_dict()
        self.parse_punctuation("}")
        return payload

    def _leading_attributes(self, name: str) -> dict[str, Attribute]:
        attributes: dict[str, Attribute] = {}
        if name == _GENERIC:
            traits = self.parse_attribute()
            if not isinstance(traits, DictionaryAttr):
                self.raise_error("expected a dictionary with indexing_maps and iterator_types")
            attributes |= traits.data
            if isa(iterators := attributes.get("iterator_types"), ArrayAttr[StringAttr]):
                kinds = [IteratorTypeAttr(IteratorType(each.data)) for each in iterators]
                attributes["iterator_types"] = ArrayAttr(kinds)
        for keyword in "kind", "indexing_maps":
            if self.parse_optional_keyword(keyword):
                self.parse_punctuation("=")
                attributes[keyword] = self.parse_attribute()
        return attributes | self.parse_optional_properties_dict() | self.parse_optional_attr_dict()

    def _operands(self, keyword: str) -> list[SSAValue]:
        if not self.parse_optional_keyword(keyword):
            return []
        self.parse_punctuation("(")
        if self.parse_optional_punctuation(")"):
            return []
        start, bare = self.pos, self.Delimiter.NONE
        names = self.parse_comma_separated_list(bare, self.parse_unresolved_operand)
        self.parse_punctuation(":")
        types = self.parse_comma_separated_list(bare, self.parse_type)
        self.parse_punctuation(")")
        return list(self.resolve_operands(names, types, start))

    def _result_types(self) -> list[Attribute]:
        if not self.parse_optional_punctuation("->"):
            return []
        delimiter = self.Delimiter.PAREN if self._current_token.text == "(" else self.Delimiter.NONE
        return list(self.parse_comma_separated_list(delimiter, self.parse_type))

    def _hidden_body(
        self,
        name: str,
        operands: list[SSAValue],
        attributes: dict[str, Attribute],
        payload: tuple[str, dict[str, Attribute]] | None,
        start: int,
    ) -> Region:
        """The body that MLIR would build, by way of the reader's."""
        where = self._source.location(start)
        ours = ir.Op(
            name,
            tuple(ir.Value("", self.syntax_of(operand.type).type()) for operand in operands),
            attributes={
                key: self.syntax_of(attributes[key]).attribute()
                for key in attributes.keys() & {"cast", "kind"}
            },
            location=where,
        )
        if payload:
            linalg_bodies.add_payload_body(payload[0], {}, ours)
        else:
            linalg_bodies.add_named_body(ours)
        block = Block(arg_types=[self._read(each.type) for each in ours.body().arguments])
        values: dict[ir.Value, SSAValue] = dict(zip(ours.body().arguments, block.args, strict=True))
        for op in ours.body().ops:
            properties = payload[1] if payload and op.results else {}
            if isinstance(value := op.attributes.get("value"), ir.FloatBits):
                properties = {"value": self._read(f"{value.bits:#x} : {value.type}")}
            made = self.ctx.get_op(op.name).create(
                operands=[values[each] for each in op.operands],
                result_types=[self._read(each.type) for each in op.results],
                properties=properties,
            )
            block.add_op(made)
            values.update(zip(op.results, made.results, strict=True))
        return Region(block)

    def _read(self, printed: object) -> Attribute:
        return Parser(self.ctx, str(printed)).parse_attribute()
