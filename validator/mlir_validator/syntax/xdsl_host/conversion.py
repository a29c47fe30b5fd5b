"""From what the host parser built to our IR."""

from xdsl.ir import Block, Operation, SSAValue

from mlir_encodings import ir
from mlir_encodings.errors import Location
from mlir_validator.syntax.grammar.operations import module_of
from mlir_validator.syntax.source import Source
from mlir_validator.syntax.xdsl_host.host import HostParser


class Conversion:
    def __init__(self, parser: HostParser, source: Source) -> None:
        self._parser = parser
        self._source = source
        self._values: dict[SSAValue, ir.Value] = {}
        self._blocks: dict[Block, ir.Block] = {}

    def module(self) -> ir.Op:
        return module_of([self._op(op) for op in self._parser.read()], self._source.name)

    def _location(self, op: Operation) -> Location:
        offset = self._parser.offsets.get(op)
        if offset is None:
            parent = op.parent_op()
            return self._location(parent) if parent else Location(self._source.name)
        return self._source.location(offset)

    def _value(self, value: SSAValue) -> ir.Value:
        found = self._values.get(value)
        if found is None:
            name = self._parser.names.get(value, "%_")
            found = self._values[value] = ir.Value(name, self._parser.our_type(value.type))
        return found

    def _block(self, block: Block) -> ir.Block:
        found = self._blocks.get(block)
        if found is None:
            found = self._blocks[block] = ir.Block(tuple(map(self._value, block.args)))
        return found

    def _filled_block(self, block: Block) -> ir.Block:
        found = self._block(block)
        found.ops = [self._op(op) for op in block.ops]
        return found

    def _op(self, op: Operation) -> ir.Op:
        draft = self._parser.describe(op)
        converted = ir.Op(
            draft.name,
            tuple(map(self._value, op.operands)),
            tuple(map(self._value, op.results)),
            draft.attributes,
            tuple([tuple(map(self._filled_block, region.blocks)) for region in op.regions]),
            tuple(map(self._block, op.successors)),
            self._location(op),
            frozenset(draft.discardable),
        )
        if draft.finish:
            draft.finish(converted)
        return converted
