"""Reads what a normaliser printed, and follows its locations back to the user's lines and names.

The text is verified and in generic form, so it needs none of xDSL, which is slow to import.
"""

import re
from contextlib import suppress
from functools import cached_property

from mlir_encodings.errors import LocatedError, Location
from mlir_encodings.ir import Block, Op, Value
from mlir_validator.syntax.dialects.builtin import module_of
from mlir_validator.syntax.grammar.attributes import ALIAS_USE, AttributeSyntax
from mlir_validator.syntax.grammar.brackets import STRING
from mlir_validator.syntax.grammar.constants import with_resources
from mlir_validator.syntax.grammar.operations import RESULT, Argument
from mlir_validator.syntax.grammar.parser import OpParser, names_of
from mlir_validator.syntax.grammar.scanner import VALUE
from mlir_validator.syntax.source import Source

_PLACE = re.compile(r'loc\("(?:within split at <stdin>:(\d+) offset |<stdin>)":(\d+):(\d+)\)')
_LINE = re.compile(
    r'(?:(?P<result>%\w++) = )?"(?P<name>[\w.]++)"\((?P<uses>[%\w#, ]*+)\) (?P<rest>[^\n]{0,4000}) '
    rf"(?:{_PLACE.pattern}|loc\(unknown\))\n\s*+(?!/)"
)
_ALIAS = re.compile(rf"{STRING}|([#!][\w$-]++)\s*+=(?!=)")
_NOWHERE = Location()
_RESULT_CHARACTERS = re.compile(r"=[\w$.%:,\s-]*+")


def read_printed(printed: str, source: Source, first_line: int) -> Op:
    """The module that a normaliser printed for `source`, which began at its `first_line`."""
    return _PrintedParser(printed, source, first_line).module()


class _PrintedParser(OpParser):
    def __init__(self, printed: str, source: Source, first_line: int) -> None:
        super().__init__(printed, self._next_place, source.resources())
        self._source, self._first_line = source, first_line
        self._backwards = source.content[::-1]
        self._offsets: dict[Op, int | None] = {}
        self._earlier: dict[tuple[str, str], Op] = {}

    def module(self) -> Op:
        ops = self.top_level()
        for op in ops:
            self._trace(op, None, Location(self._source.name))
        return module_of(ops, self._source.name)

    def expanded(self, text: str) -> str:
        """A tool prints what it has no dialect for as it was written, with the user's aliases."""
        has_alias = ("#" in text or "!" in text) and any(ALIAS_USE.findall(text))
        text = self._written.expanded(text) if has_alias else text
        return with_resources(self, text, self._resources)

    @cached_property
    def _written(self) -> AttributeSyntax:
        syntax = AttributeSyntax(self._source.content, self._source.location)
        for found in filter(lambda each: each[1], _ALIAS.finditer(syntax.text)):
            syntax.seek(found.start())
            with suppress(LocatedError):
                syntax.define_alias()
        syntax.seek(len(syntax.text))
        return syntax

    def block_argument(self, argument: Argument) -> Value:
        value, offset = super().block_argument(argument), self._place()
        if offset is not None and (written := VALUE.match(self._source.content, offset)):
            value.name = written[0]
        return value

    def body(self, block: Block) -> Block:
        """Most ops fit on a line, and differ from an earlier one only in their values and place."""
        while not self.sees(("}", "^")):
            line = _LINE.match(self.text, self.position)
            if not line or (op := self._like_an_earlier_op(line)) is None:
                op = self.op()
                if line and self.position == line.end() and not (op.regions or op.successors):
                    self._earlier[line["name"], line["rest"]] = op
            block.ops.append(op)
        return block

    def _like_an_earlier_op(self, line: re.Match[str]) -> Op | None:
        like, result = self._earlier.get((line["name"], line["rest"])), line["result"]
        if like is None or len(like.results) != bool(result):
            return None
        values = [self.visible(use) for use in line["uses"].split(", ") if use]
        if [value and value.type for value in values] != [each.type for each in like.operands]:
            return None
        self.look_at_memory()
        op = Op(
            like.name,
            tuple(filter(None, values)),
            tuple(
                [self._define(Value(result, x.type), result, line.start()) for x in like.results]
            ),
            dict(like.attributes),
            location=_NOWHERE,
            discardable=like.discardable,
        )
        chunk, row, column = line.groups()[-3:]
        self._offsets[op] = self._offset_of(chunk, row, column) if row else None
        self.position = line.end()
        return op

    def unnamed_op(self) -> Op:
        op = self.built(self.generic_op(), _NOWHERE)
        self._offsets[op] = self._place()
        return op

    def _place(self) -> int | None:
        """Reads a `loc(...)`, and gives the offset in the user's text that it names."""
        if place := self.match(_PLACE):
            return self._offset_of(*place.groups())
        if self.sees("loc(") and self.keyword("loc"):
            self.bracketed_text()
        return None

    def _offset_of(self, chunk: str | None, line: str, column: str) -> int | None:
        # Older tools count lines from the start of each chunk of a batch.
        return self._source.offset(int(chunk or 1) + int(line) - self._first_line, int(column))

    def _next_place(self, position: int) -> Location:
        """Blames a place in the printed text on the user's line that the next location names."""
        place = _PLACE.search(self.text, position)
        offset = self._offset_of(*place.groups()) if place else None
        return Location(self._source.name) if offset is None else self._source.location(offset)

    def _trace(self, op: Op, parent_offset: int | None, parent_location: Location) -> None:
        """Gives `op`, and the ops inside it, the user's lines and names."""
        offset = self._offsets[op]
        op.location = parent_location if offset is None else self._source.location(offset)
        # The ops of a hidden region share their parent's location, but not its names.
        if op.results and offset and offset != parent_offset:
            for result, name in zip(op.results, self._written_names(offset), strict=False):
                result.name = name
        for region in op.regions:
            for block in region:
                for inner in block.ops:
                    self._trace(inner, offset, op.location)

    def _written_names(self, offset: int) -> list[str]:
        """The names in the `%a, %b:2 =` that ends at `offset`."""
        content = self._source.content
        while offset and content[offset - 1].isspace():
            offset -= 1
        before = _RESULT_CHARACTERS.match(self._backwards, len(content) - offset)
        names: list[str] = []
        for part in reversed(before[0][:0:-1].split(",") if before else []):
            start = max(part.rfind("%"), 0)
            if not (result := RESULT.fullmatch(part.rstrip(), start)):
                break
            names[:0] = names_of(result)
            if part[:start].strip():
                break
        return names
