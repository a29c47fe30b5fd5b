"""Has xDSL read single ops for our parser: a plug-in's, and those that we have no form for."""

from collections.abc import Sequence
from typing import Any, cast

from xdsl.dialects.builtin import UnregisteredOp
from xdsl.ir import Attribute, AttributeInvT, Block, Dialect, Operation, Region, SSAValue
from xdsl.parser import ForwardDeclaredValue, Parser, UnresolvedOperand

from mlir_encodings import ir
from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.syntax.grammar.parser import UNNAMED, OpParser
from mlir_validator.syntax.tools import HOW_TO_GET_A_READER
from mlir_validator.syntax.xdsl_bridge.mended import MendedParser, context_with, located_errors


class _StandIn(UnregisteredOp):
    """An op that our parser read. xDSL sees only its values and regions."""


class Guest(MendedParser):
    """Our parser keeps the scopes and reads the regions, of which xDSL gets a mirror image."""

    def __init__(self, host: OpParser, dialects: Sequence[Dialect]) -> None:
        with located_errors(host.locate, lambda: host.position):
            super().__init__(context_with(dialects), host)
        self.plugin_ops = {op.name for dialect in dialects for op in dialect.operations}
        self._host = host
        self._ours: dict[SSAValue | Block | Operation, Any] = {}
        self._theirs: dict[ir.Value | ir.Block | ir.Op, Any] = {}
        self._attributes: dict[str, ir.Attribute] = {}
        self._to_verify: list[tuple[Operation, int]] = []

    def read(self, name: str, start: int, is_generic: bool) -> ir.Op:
        """The op at `start`, whose name our parser has just read."""
        host, kind = self._host, self.op_class(name)
        advice = f"the custom form of '{name}' cannot be read; {HOW_TO_GET_A_READER}"
        if issubclass(kind, UnregisteredOp):
            raise host.invalid(advice, start)
        try:
            with located_errors(host.locate, lambda: self.pos):
                self.resume(host.position)
                op = self.parse_after_name(kind, is_generic)
        except InvalidInput as error:
            if kind.name in self.plugin_ops or HOW_TO_GET_A_READER in error.message:
                raise
            raise InvalidInput(f"{error.message}: {advice}", error.location) from None
        host.position = self.pos
        if op.name in self.plugin_ops:
            self._to_verify.append((op, start))
        with located_errors(host.locate, lambda: start):
            return self._our_op(op, host.locate(start))

    def verify(self, module: ir.Op) -> None:
        """Runs the verifiers of plug-ins, which may look at what surrounds an op."""
        self._their_op(module)
        for op, start in self._to_verify:
            with located_errors(self._host.locate, lambda start=start: start):  # type: ignore[misc]
                # `verify` alone would put a message of its own in place of the op's.
                op.verify_()
                op.verify(verify_nested_ops=False)

    def resolve_operand(
        self, operand: UnresolvedOperand, type: AttributeInvT
    ) -> SSAValue[AttributeInvT]:
        name = operand.span.text + (f"#{operand.index}" if operand.index else "")
        value = self._host.operand(((name, operand.span.start), self.our_type(type)))
        return cast(SSAValue[AttributeInvT], self._their_value(value))

    def defined_value(self, operand: UnresolvedOperand) -> SSAValue:
        value = self._host.visible(f"{operand.span.text}#{operand.index}")
        if value is None:
            self.raise_error("this value is used before it is defined", operand.span)
        return self._their_value(value)

    def parse_optional_region(
        self, arguments: Sequence[Parser.Argument] | None = None
    ) -> Region | None:
        host = self._host
        host.position = self.pos
        if not host.sees("{") or host.sees("{-#"):
            return None
        named = [((x.name.text, x.name.start), self.our_type(x.type)) for x in arguments or ()]
        region = host.region(named) or (() if arguments is None else (ir.Block(),))
        self.resume(host.position)
        return self._their_region(region)

    def parse_optional_successor(self) -> Block | None:
        self._host.position = self.pos
        if not self._host.sees("^"):
            return None
        block = self._their_block(self._host.successor())
        self.resume(self._host.position)
        return block

    def _pair(self, ours: Any, theirs: Any) -> None:
        earlier = self._theirs.get(ours)
        if isinstance(earlier, ForwardDeclaredValue):
            earlier.replace_all_uses_with(theirs)
        self._ours[theirs], self._theirs[ours] = ours, theirs

    def _their_value(self, value: ir.Value) -> SSAValue:
        if value not in self._theirs:
            self._pair(value, ForwardDeclaredValue(self.xdsl_type(value.type)))
        return cast(SSAValue, self._theirs[value])

    def _their_block(self, block: ir.Block) -> Block:
        if block not in self._theirs:
            self._pair(block, Block())
        return cast(Block, self._theirs[block])

    def _their_region(self, region: ir.Region, where: Location | None = None) -> Region:
        for block in region:
            theirs = self._their_block(block)
            for at, value in enumerate(block.arguments):
                self._pair(value, theirs.insert_arg(self.xdsl_type(value.type, where), at))
            theirs.add_ops(map(self._their_op, block.ops))
        return Region([self._theirs[block] for block in region])

    def _their_op(self, op: ir.Op) -> Operation:
        if op not in self._theirs:
            stand_in = _StandIn.create(
                operands=[self._their_value(operand) for operand in op.operands],
                result_types=[self.xdsl_type(result.type, op.location) for result in op.results],
                successors=[self._their_block(block) for block in op.successors],
                regions=[self._their_region(region, op.location) for region in op.regions],
            )
            self._pair(op, stand_in)
        theirs: Operation = self._theirs[op]
        for pair in zip(op.results, theirs.results, strict=True):
            self._pair(*pair)
        return theirs

    def _our_attribute(self, attribute: Attribute) -> ir.Attribute:
        syntax = self.syntax_of(attribute)
        if syntax.text not in self._attributes:
            self._attributes[syntax.text] = syntax.attribute()
        return self._attributes[syntax.text]

    def _our_value(self, value: SSAValue) -> ir.Value:
        if value not in self._ours:
            self._pair(ir.Value(UNNAMED, self.our_type(value.type)), value)
        return cast(ir.Value, self._ours[value])

    def _our_block(self, block: Block) -> ir.Block:
        if block not in self._ours:
            self._pair(ir.Block(), block)
        return cast(ir.Block, self._ours[block])

    def _our_op(self, op: Operation, location: Location) -> ir.Op:
        """An op's own parser may have changed its regions, so what is known is read again."""
        if op not in self._ours:
            held: dict[str, Attribute] = {**op.attributes, **op.properties}
            attributes = {name: self._our_attribute(each) for name, each in held.items()}
            results = tuple(map(self._our_value, op.results))
            made = ir.Op(op.name, (), results, attributes, location=location)
            made.discardable = frozenset(op.attributes)
            self._pair(made, op)
        ours: ir.Op = self._ours[op]
        ours.operands = tuple(map(self._our_value, op.operands))
        ours.successors = tuple(map(self._our_block, op.successors))
        ours.regions = tuple(tuple(map(self._our_block, region.blocks)) for region in op.regions)
        for block in (block for region in op.regions for block in region.blocks):
            self._ours[block].arguments = tuple(map(self._our_value, block.args))
            self._ours[block].ops = [self._our_op(inner, ours.location) for inner in block.ops]
        return ours
