"""The parser of ops. It keeps the scopes of values and blocks, and builds our IR."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import chain, repeat

from mlir_encodings.errors import Location
from mlir_encodings.ir import Block, Op, Region, Type, Value
from mlir_validator.syntax.grammar.operations import RESULT, Argument, Draft, OpSyntax
from mlir_validator.syntax.grammar.scanner import SUFFIX
from mlir_validator.system.memory import check_memory

UNNAMED = "%_"
_LABEL = re.compile(rf"\^{SUFFIX}")
_CHARACTERS_PER_LOOK = 1 << 18


def names_of(result: re.Match[str]) -> list[str]:
    count = int(result[2] or 1)
    return [f"{result[1]}#{at}" for at in range(count)] if count > 1 else [result[1]]


class OpParser(OpSyntax):
    """Reads generic form. A subclass adds custom forms in `unnamed_op`."""

    def __init__(
        self, text: str, locate: Callable[[int], Location], resources: Mapping[str, str] | None
    ) -> None:
        super().__init__(text, locate, resources)
        self._visible: dict[str, Value] = {}
        """By name, with no `#0`."""
        self._undefined: dict[str, tuple[Value, int]] = {}
        """The values that are used before the text defines them, and where."""
        self._blocks: dict[str, Block] = {}
        self._next_look = _CHARACTERS_PER_LOOK

    def top_level(self) -> list[Op]:
        ops = []
        while self.position < len(self.text):
            if self.sees(("#", "!")):
                self.define_alias()
            elif self.sees("{-#"):
                self.bracketed_text()
            else:
                ops.append(self.op())
        self.check_definitions()
        return ops

    def check_definitions(self) -> None:
        for value, position in self._undefined.values():
            raise self.invalid(f"use of the undefined value '{value.name}'", position)
        if self._blocks:
            raise self.invalid("reference to an undefined block")

    def look_at_memory(self) -> None:
        if self.position > self._next_look:
            self._next_look = self.position + _CHARACTERS_PER_LOOK
            check_memory()

    def op(self) -> Op:
        self.look_at_memory()
        if not self.sees("%"):
            return self.unnamed_op()
        first, named = self.position, self.separated(self._result_name)
        self.expect("=")
        start, op = self.position, self.unnamed_op()
        counts = [int(result[2] or 1) for result in named]
        if sum(counts) != len(op.results) or 0 in counts:
            problem = f"the op has {len(op.results)} results, but {sum(counts)} are named"
            raise self.invalid(problem, start)
        names = chain.from_iterable(map(names_of, named))
        op.results = tuple(map(self._define, op.results, names, repeat(first)))
        return op

    def unnamed_op(self) -> Op:
        """What follows the names of an op's results."""
        location = self.locate(self.position)
        return self.built(self.generic_op(), location)

    def built(self, draft: Draft, location: Location) -> Op:
        op = Op(
            draft.name,
            tuple(map(self.operand, chain.from_iterable(draft.groups))),
            tuple(map(Value, repeat(UNNAMED), draft.results)),
            draft.attributes,
            tuple(draft.regions),
            tuple(draft.successors),
            location,
            frozenset(draft.discardable),
        )
        if draft.finish:
            draft.finish(op)
        return op

    def region(self, arguments: Sequence[Argument] | None = None) -> Region:
        visible, labels, self._blocks = len(self._visible), self._blocks, {}
        blocks: dict[Block, None] = {}
        self.expect("{")
        if arguments:
            if self.sees("^"):
                raise self.invalid("a block whose arguments are named already takes no label")
            blocks[self.body(Block(tuple(map(self.block_argument, arguments))))] = None
        while not self.accept("}"):
            block = self.successor() if self.sees("^") else None
            if block in blocks:
                raise self.invalid("this block is defined twice")
            blocks[self.body(self._header(block) if block else Block())] = None
        for label, block in self._blocks.items():
            if block not in blocks:
                raise self.invalid(f"reference to the undefined block '{label}'")
        while len(self._visible) > visible:
            self._visible.popitem()
        self._blocks = labels
        return tuple(blocks)

    def successor(self) -> Block:
        return self._blocks.setdefault(self.require(_LABEL, "a block"), Block())

    def block_argument(self, argument: Argument) -> Value:
        (name, position), type = argument
        return self._define(Value(name, type), name, position)

    def operand(self, operand: Argument) -> Value:
        (name, position), type = operand
        key = name.removesuffix("#0")
        value = self._visible.get(key)
        if value is None:
            value, _ = self._undefined.setdefault(key, (Value(name, type), position))
        if value.type is not type:
            self._check_use(name, type, value.type, position)
        return value

    def visible(self, name: str) -> Value | None:
        return self._visible.get(name.removesuffix("#0"))

    def is_same_type(self, first: Type, second: Type) -> bool:
        return first == second

    def _check_use(self, name: str, used: Type, defined: Type, position: int) -> None:
        if not self.is_same_type(used, defined):
            raise self.invalid(f"'{name}' is used as {used}, but it has type {defined}", position)

    def _define(self, value: Value, name: str, position: int) -> Value:
        """`value`, or the one that has stood for it in earlier uses."""
        key = name.removesuffix("#0")
        if key in self._visible:
            raise self.invalid(f"the value '{key}' is defined twice", position)
        if key in self._undefined:
            used, position = self._undefined.pop(key)
            self._check_use(name, used.type, value.type, position)
            used.type, value = value.type, used
        value.name = name
        self._visible[key] = value
        return value

    def _result_name(self) -> re.Match[str]:
        if not (found := self.match(RESULT)):
            raise self.invalid("expected a name for the result")
        return found

    def _header(self, block: Block) -> Block:
        if self.sees("("):
            block.arguments = tuple(self.listed("()", lambda: self.block_argument(self.argument())))
        self.expect(":")
        return block

    def body(self, block: Block) -> Block:
        while not self.sees(("}", "^")):
            block.ops.append(self.op())
        return block
