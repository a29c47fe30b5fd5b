"""Where each op lies in a program's text.

Edits are made to the text, guided by the IR. That keeps the user's names, and the syntax of
whichever release or dialect they wrote for.
"""

import re
import textwrap
from collections.abc import Iterator
from functools import cached_property

from mlir_encodings.ir import Block, Op, Value
from mlir_encodings.ir.symbols import definitions
from mlir_validator.syntax import Program, Text
from mlir_validator.syntax.grammar.brackets import STRING
from mlir_validator.syntax.source import Source
from mlir_validator.workflows.triage.brackets import Change, Span, closer, depths

NAME = r"[\w$.-]+"
_RESULTS = rf"%{NAME}(?::\d+)?(?:\s*,\s*%{NAME}(?::\d+)?)*\s*=\s*"
RESULTS = re.compile(_RESULTS)
_RESULTS_BEFORE = re.compile(rf"{_RESULTS}\Z")
_OP_NAME = re.compile(r'"?([\w$.]+)')
_ALIAS = re.compile(r"^[ \t]*([#!][\w$-]+)[ \t]*=[ \t]*(\S.*)$", re.MULTILINE)
_ALIAS_USE = re.compile(rf"{STRING}|[#!][\w$-]++(?![.<])")
_PLAIN_MODULE = re.compile(r"\s*(?:builtin\.)?module\s*\{")
_LONGEST_RESULTS = 2000


def without_blank_lines(content: str) -> str:
    return "".join(f"{line.rstrip()}\n" for line in content.split("\n") if line.strip())


def tidy(text: Text) -> Text:
    """`text` without comments, locations, blank lines, aliases or a needless outer module."""
    content = Source(text).content
    while alias := _ALIAS.search(content):
        end = alias.end()
        if alias[2].endswith(("[", "{", "(")):
            end = closer(content, end) + 1
        content = content[: alias.start()] + _inlined(
            content[end:], alias[1], content[alias.start(2) : end].strip()
        )
    if module := _PLAIN_MODULE.match(content):
        end = closer(content, module.end())
        if not content[end + 1 :].strip():
            content = content[module.end() : end]
    return Text(text.name, textwrap.dedent(without_blank_lines(content)))


def _inlined(content: str, alias: str, definition: str) -> str:
    return _ALIAS_USE.sub(lambda use: definition if use[0] == alias else use[0], content)


def blocks_of(op: Op) -> list[Block]:
    return [block for region in op.regions for block in region]


def function_named(module: Op, name: str) -> Op | None:
    """The function that a report calls `name`."""
    functions = [(path, op) for path, op in definitions(module) if op.name == "func.func"]
    path, _, repeat = name.partition("#")
    found = [op for parts, op in functions if "::".join(parts) == path and any(op.regions)]
    position = int(repeat) - 1 if repeat.isdigit() else 0
    return found[position] if position < len(found) else None


class Layout:
    def __init__(self, program: Program) -> None:
        self.module = program.module
        self._source = Source(program.text)
        self.content = self._source.content
        self.parents: dict[Op, tuple[Op, Block]] = {
            inner: (op, block)
            for op in self.module.walk()
            for block in blocks_of(op)
            for inner in block.ops
        }

    @cached_property
    def users(self) -> dict[Value, list[Op]]:
        found: dict[Value, list[Op]] = {}
        for op in self.module.walk():
            for operand in op.operands:
                found.setdefault(operand, []).append(op)
        return found

    @cached_property
    def spans(self) -> dict[Op, Span]:
        """Of the ops that are written out, unlike implicit terminators and named ops' bodies."""
        found: dict[Op, Span] = {}
        for op in self.module.walk():
            for block in blocks_of(op):
                starts = [(inner, at) for inner in block.ops if (at := self._start(inner)) >= 0]
                limits = [*(at for _, at in starts[1:]), len(self.content)]
                for (inner, start), limit in zip(starts, limits, strict=False):
                    found[inner] = start, self._end(start, limit)
        return found

    def _start(self, op: Op) -> int:
        at = self._source.offset(op.location.line, op.location.column)
        if at is None:
            return -1
        results = RESULTS.match(self.content, at)
        word = _OP_NAME.match(self.content, results.end() if results else at)
        if not word or word[1] not in (op.name, op.name.partition(".")[2]):
            return -1
        if results or not op.results:
            return at
        results = _RESULTS_BEFORE.search(self.content, max(at - _LONGEST_RESULTS, 0), at)
        return results.start() if results else -1

    def _end(self, start: int, limit: int) -> int:
        for at, token, depth in depths(self.content, start):
            is_label = token == "^" and depth == 0 and self.starts_line(at)
            if at >= limit or depth < 0 or is_label:
                limit = min(at, limit)
                break
        return start + len(self.content[start:limit].partition("{-#")[0].rstrip())

    def starts_line(self, offset: int) -> bool:
        return not self.content[self.content.rfind("\n", 0, offset) + 1 : offset].strip()

    def text(self, op: Op) -> str:
        return self.content[slice(*self.spans[op])]

    def ancestors(self, op: Op) -> Iterator[Op]:
        while op in self.parents:
            op = self.parents[op][0]
            yield op

    def written(self, op: Op) -> Op:
        """`op`, or the nearest op around it that has text of its own."""
        return next((each for each in (op, *self.ancestors(op)) if each in self.spans), op)

    def before(self, op: Op, statement: str) -> Change:
        start = self.spans[op][0]
        return (start, start), f"{statement}\n{self.indent(op)}"

    def indent(self, op: Op) -> str:
        start = self.spans[op][0]
        return " " * (start - self.content.rfind("\n", 0, start) - 1)

    def renamed(self, value: Value, new: str, within: Span) -> list[Change]:
        """Changes that put `new` for each mention of `value` in a span."""
        name = re.escape(value.name.removesuffix("#0"))
        pattern = re.compile(rf"{name}{'' if '#' in name else '(?:#0)?'}(?![\w$.#-])")
        return [(use.span(), new) for use in pattern.finditer(self.content, *within)]

    def after(self, op: Op) -> Span:
        """The text in which the results of `op` can be used."""
        end = self.spans[op][1]
        return end, closer(self.content, end)

    def fresh_name(self, stem: str) -> str:
        names = (f"%{stem}{number or ''}" for number in range(len(self.content) + 1))
        return next(name for name in names if not re.search(rf"{name}\b", self.content))


def symbol(name: str) -> str:
    """`@name`, quoted if it must be."""
    return f"@{name}" if re.fullmatch(r"[A-Za-z_][\w$.]*", name, re.ASCII) else f"@{quoted(name)}"


def quoted(text: str) -> str:
    plain = {byte for byte in range(32, 127) if chr(byte) not in '"\\'}
    data = text.encode(errors="replace")
    return '"' + "".join(chr(byte) if byte in plain else f"\\{byte:02X}" for byte in data) + '"'
