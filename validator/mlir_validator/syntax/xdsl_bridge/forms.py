"""Lets xDSL's parser use our custom forms, for the ops that it would read wrongly."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from xdsl.context import Context
from xdsl.dialects.builtin import DictionaryAttr
from xdsl.dialects.linalg.abstract_ops import ConvOperation, PoolingOperation
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.parser import Parser

from mlir_encodings import ir
from mlir_validator.syntax.dialects.registry import form, is_misread_by_xdsl
from mlir_validator.syntax.grammar.operations import Argument, Draft, OpSyntax
from mlir_validator.syntax.printer import attribute_text
from mlir_validator.syntax.source import Source
from mlir_validator.syntax.xdsl_bridge.mended import MendedParser

_PROPERTIES = {
    *("cast", "dilations", "dimensions", "doc", "indexing_maps", "iterator_types", "kind"),
    *("library_call", "operandSegmentSizes", "strides"),
}


class _Syntax(OpSyntax):
    """Leaves regions to xDSL, which gets the one that was read last."""

    parser: "ModuleParser"
    body: Region
    dictionaries: dict[tuple[str, int], tuple[ir.Attribute, int, int]]
    """By an entry's key and its value's identity: that value, and where its dictionary is."""

    def region(self, arguments: Sequence[Argument] | None = None) -> ir.Region:
        parser = self.parser
        entry = [
            Parser.Argument(parser.unresolved(use).span, parser.xdsl_type(type))
            for use, type in arguments or ()
        ]
        parser.resume(self.position)
        self.body, self.position = parser.parse_region(entry or None), parser.pos
        return ()

    def successor(self) -> ir.Block:
        raise self.invalid("this op has no successors")

    def dictionary(self) -> dict[str, ir.Attribute]:
        start, found = self.position, super().dictionary()
        for key, value in found.items():
            self.dictionaries[key, id(value)] = value, start, self.position
        return found


class ModuleParser(MendedParser):
    def __init__(self, context: Context, source: Source) -> None:
        syntax = self._syntax = _Syntax(source.without_schedules(), source.location)
        syntax.parser, syntax.dictionaries = self, {}
        super().__init__(context, syntax)
        self._read = cache(self.attribute_of)

    def own_form(self, name: str) -> Callable[[Parser], Operation] | None:
        return partial(self._by_form, name) if is_misread_by_xdsl.of(name) else None

    def _by_form(self, name: str, _: Parser) -> Operation:
        syntax, draft, kind = self._syntax, Draft(name), self.op_class(name)
        syntax.position = self.pos
        where = syntax.locate(self.pos)
        form[name](syntax, draft)
        self.resume(syntax.position)
        operands = [operand for group in draft.groups for operand in group]
        if draft.finish:
            values = tuple(ir.Value("", type) for _, type in operands)
            draft.finish(ours := ir.Op(name, values, (), draft.attributes, location=where))
            syntax.body = self._hidden_region(ours.body())
        attributes = {key: self._attribute(key, each) for key, each in draft.attributes.items()}
        if issubclass(kind, ConvOperation | PoolingOperation):
            ones = self._read("dense<1> : tensor<2xi64>")
            attributes = {"strides": ones, "dilations": ones} | attributes
        return kind.create(
            operands=[
                self.resolve_operand(self.unresolved(use), self.xdsl_type(type))
                for use, type in operands
            ],
            result_types=[self.xdsl_type(type) for type in draft.results],
            properties={key: each for key, each in attributes.items() if key in _PROPERTIES},
            attributes={key: each for key, each in attributes.items() if key not in _PROPERTIES},
            regions=[syntax.body],
        )

    def _attribute(self, key: str, value: ir.Attribute) -> Attribute:
        """Our IR has no types for the entries of an array, so the user's own are read again."""
        written = self._syntax.dictionaries.get((key, id(value)))
        if key in _PROPERTIES or not written:
            return self._read(attribute_text(value, key))
        dictionary = self._read(self._syntax.expanded(self._syntax.text[written[1] : written[2]]))
        assert isinstance(dictionary, DictionaryAttr)
        return dictionary.data[key]

    def _hidden_region(self, body: ir.Block) -> Region:
        block = Block(arg_types=[self.xdsl_type(each.type) for each in body.arguments])
        values: dict[ir.Value, SSAValue] = dict(zip(body.arguments, block.args, strict=True))
        for op in body.ops:
            made = self.ctx.get_op(op.name).create(
                operands=[values[each] for each in op.operands],
                result_types=[self.xdsl_type(each.type) for each in op.results],
                properties={key: self._attribute(key, x) for key, x in op.attributes.items()},
            )
            block.add_op(made)
            values.update(zip(op.results, made.results, strict=True))
        return Region(block)
