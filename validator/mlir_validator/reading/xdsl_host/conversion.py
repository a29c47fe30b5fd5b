"""From what the host parser built to our IR."""

import re
from collections.abc import Callable

from xdsl.context import Context
from xdsl.ir import Block, Operation, SSAValue

from mlir_encodings import ir
from mlir_encodings.errors import Location
from mlir_validator.reading.source import Source
from mlir_validator.reading.syntax.scanner import SUFFIX, VALUE
from mlir_validator.reading.xdsl_host.host import PLACE, GenericParser, place_of

_RESULT = re.compile(rf"(%{SUFFIX})\s*(?::\s*([0-9]+)\s*)?")
_RESULT_CHARACTERS = re.compile(r"=[\w$.%:,\s-]*+")


class Conversion:
    def __init__(self, parser: GenericParser, source: Source) -> None:
        self._parser = parser
        self._source = source
        self._values: dict[SSAValue, ir.Value] = {}
        self._blocks: dict[Block, ir.Block] = {}

    def module(self) -> ir.Op:
        ops = [self._op(op) for op in self._parser.read()]
        if len(ops) == 1 and ops[0].name == "builtin.module":
            return ops[0]
        body = (ir.Block((), ops),)
        return ir.Op("builtin.module", regions=(body,), location=Location(self._source.name))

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


class _NormalisedConversion(Conversion):
    """Follows the printed locations back to the user's lines and names."""

    def __init__(self, parser: GenericParser, source: Source, first_line: int) -> None:
        super().__init__(parser, source)
        self._lines_before = first_line - 1
        self._backwards = source.content[::-1]

    def _offset(self, owner: Operation | SSAValue) -> int | None:
        line, column = self._parser.places.get(owner, (0, 0))
        return self._source.offset(line - self._lines_before, column)

    def _location(self, op: Operation) -> Location:
        if (offset := self._offset(op)) is not None:
            return self._source.location(offset)
        parent = op.parent_op()
        return self._location(parent) if parent else Location(self._source.name)

    def _filled_block(self, block: Block) -> ir.Block:
        for argument in block.args:
            offset = self._offset(argument)
            if offset is not None and (name := VALUE.match(self._source.content, offset)):
                self._value(argument).name = name[0]
        return super()._filled_block(block)

    def _op(self, op: Operation) -> ir.Op:
        converted = super()._op(op)
        offset, parent = self._offset(op), op.parent_op()
        # The ops of a hidden region share their parent's location, but not its names.
        if op.results and offset and not (parent and self._offset(parent) == offset):
            for result, name in zip(converted.results, self._names(offset), strict=False):
                result.name = name
        return converted

    def _names(self, offset: int) -> list[str]:
        """The names in the `%a, %b:2 =` that ends at `offset`."""
        content = self._source.content
        while offset and content[offset - 1].isspace():
            offset -= 1
        before = _RESULT_CHARACTERS.match(self._backwards, len(content) - offset)
        names: list[str] = []
        for part in reversed(before[0][:0:-1].split(",") if before else []):
            start = max(part.rfind("%"), 0)
            if not (result := _RESULT.fullmatch(part, start)):
                break
            count = int(result[2] or 1)
            names[:0] = [f"{result[1]}#{at}" for at in range(count)] if count > 1 else [result[1]]
            if part[:start].strip():
                break
        return names


def read_normalised(printed: str, source: Source, first_line: int) -> ir.Op:
    """The module that a normaliser printed for `source`, which began at its `first_line`."""
    parser = GenericParser(
        Context(), printed, _locator(printed, source, first_line), source.resources()
    )
    return _NormalisedConversion(parser, source, first_line).module()


def _locator(printed: str, source: Source, first_line: int) -> Callable[[int], Location]:
    """Blames a place in `printed` on the user's line that the next location names."""

    def locate(position: int) -> Location:
        found = PLACE.search(printed, position)
        line, column = place_of(found) if found else (0, 0)
        offset = source.offset(line - first_line + 1, column)
        return Location(source.name) if offset is None else source.location(offset)

    return locate
