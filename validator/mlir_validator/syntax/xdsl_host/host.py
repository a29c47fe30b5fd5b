"""xDSL's parser as the host of our syntax: it keeps the scopes, blocks and regions."""

from collections.abc import Callable, Mapping, Sequence
from typing import cast

from xdsl.context import Context
from xdsl.dialects.builtin import UnregisteredOp
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.parser import Parser
from xdsl.utils.lexer import Span

from mlir_encodings import ir
from mlir_encodings.errors import Location
from mlir_validator.syntax.grammar.operations import Argument, Draft, OpSyntax
from mlir_validator.syntax.xdsl_host.mended import MendedParser, located_errors


class DraftedOp(UnregisteredOp):
    """An op that our syntax read. xDSL sees only its values and regions."""

    draft: Draft


class _Syntax(OpSyntax):
    host: "HostParser"

    def region(self, arguments: Sequence[Argument] | None = None) -> Region:
        host = self.host
        entry = None
        if arguments:
            entry = [
                Parser.Argument(host.unresolved(use).span, host.xdsl_type(type))
                for use, type in arguments
            ]
        host.resume()
        region = host.parse_region(entry)
        self.position = host.pos
        return region

    def empty_region(self) -> Region:
        return Region()

    def successor(self) -> Block:
        self.host.resume()
        block = self.host.parse_successor()
        self.position = self.host.pos
        return block


class HostParser(MendedParser):
    """Reads generic form with every op unregistered."""

    def __init__(
        self,
        context: Context,
        text: str,
        locate: Callable[[int], Location],
        resources: Mapping[str, str],
    ) -> None:
        super().__init__(context, text, locate)
        self.syntax = _Syntax(text, locate, resources)
        self.syntax.host = self
        self.names: dict[SSAValue, str] = {}
        self.offsets: dict[Operation, int] = {}
        self._xdsl_types: dict[ir.Type, Attribute] = {}
        self._our_types: dict[int, tuple[Attribute, ir.Type]] = {}
        self._first_uses: dict[str, int] = {}

    def resume(self) -> None:
        """Has xDSL go on from where our syntax stopped."""
        self._resume_from(self.syntax.position)

    def read(self) -> list[Operation]:
        """The top-level ops."""
        syntax = self.syntax
        with located_errors(syntax.locate, lambda: max(self.pos, syntax.position)):
            ops = list(syntax.top_level(self._operation))
        for name in self.forward_ssa_references:
            raise syntax.invalid(
                f"use of the undefined value '%{name}'", self._first_uses.get(name)
            )
        if self.forward_block_references:
            raise syntax.invalid("reference to an undefined block")
        return ops

    def xdsl_type(self, type: ir.Type) -> Attribute:
        found = self._xdsl_types.get(type)
        if found is None:
            found = self._xdsl_types[type] = self._make_type(type)
            self._our_types[id(found)] = found, type
        return found

    def _make_type(self, type: ir.Type) -> Attribute:
        where = self.syntax.locate(self.syntax.position)
        with located_errors(lambda _: where, lambda: 0):
            return MendedParser(self.ctx, str(type), lambda _: where).parse_type()

    def our_type(self, type: Attribute) -> ir.Type:
        if id(type) not in self._our_types:
            self._our_types[id(type)] = type, self.syntax_of(type).type()
        return self._our_types[id(type)][1]

    def _parse_block_body(self, block: Block) -> None:
        self.syntax.position = self.pos
        while not self.syntax.sees(("}", "^")):
            block.add_op(self._operation())
        self.resume()

    def _parse_optional_block_arg_list(self, block: Block) -> None:
        def argument() -> None:
            use, type = self.syntax.argument()
            value = block.insert_arg(self.xdsl_type(type), len(block.args))
            self._register_ssa_definition(use[0][1:], (value,), self.unresolved(use).span)

        self.syntax.position = self.pos
        if self.syntax.sees("("):
            self.syntax.listed("()", argument)
            self.resume()

    def _register_ssa_definition(
        self, name: str, values: Sequence[SSAValue], span: Span[str]
    ) -> None:
        super()._register_ssa_definition(name, values, span)
        for index, value in enumerate(values):
            self.names[value] = f"%{name}#{index}" if len(values) > 1 else f"%{name}"

    def _operation(self) -> Operation:
        syntax = self.syntax
        results = syntax.result_names()
        start = syntax.position
        op = self._unnamed_operation()
        self.offsets[op] = start
        counts = [int(result[2] or 1) for result in results]
        if results and (sum(counts) != len(op.results) or 0 in counts):
            problem = f"the op has {len(op.results)} results, but {sum(counts)} are named"
            raise syntax.invalid(problem, start)
        first = 0
        for result, count in zip(results, counts, strict=True):
            span = Span(result.start(), result.end(1), self.lexer.input)
            self._register_ssa_definition(result[1][1:], op.results[first : first + count], span)
            first += count
        return op

    def _unnamed_operation(self) -> Operation:
        return self.drafted(self.syntax.generic_op())

    def drafted(self, draft: Draft) -> Operation:
        op = DraftedOp.__new__(DraftedOp)
        Operation.__init__(
            op,
            operands=[self._operand(operand) for group in draft.groups for operand in group],
            result_types=[self.xdsl_type(type) for type in draft.results],
            successors=cast(list[Block], draft.successors),
            regions=cast(list[Region], draft.regions),
        )
        op.draft = draft
        return op

    def _operand(self, operand: Argument) -> SSAValue:
        (name, position), type = operand
        base, _, index = name[1:].partition("#")
        values = self.ssa_values.get(base)
        if values is None or int(index or 0) >= len(values):
            self._first_uses.setdefault(base, position)
            return self.resolve_operand(self.unresolved(operand[0]), self.xdsl_type(type))
        value = values[int(index or 0)]
        defined = self.our_type(value.type)
        if defined is not type and defined != type and value.type != self.xdsl_type(type):
            raise self.syntax.invalid(f"'{name}' is used as {type}, but it is {defined}", position)
        return value

    def describe(self, op: Operation) -> Draft:
        """The name and attributes of an op that this parser read."""
        assert isinstance(op, DraftedOp)
        return op.draft
