"""Reads custom syntax with no MLIR installed: by our own forms, else by xDSL's dialects."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from mlir_encodings.ir import Op, Type
from mlir_validator.syntax.checks import check
from mlir_validator.syntax.dialects.builtin import module_of
from mlir_validator.syntax.dialects.registry import form
from mlir_validator.syntax.grammar.operations import Draft
from mlir_validator.syntax.grammar.parser import OpParser
from mlir_validator.syntax.source import Source
from mlir_validator.syntax.upgrades import upgrade

if TYPE_CHECKING:
    from xdsl.ir import Dialect

    from mlir_validator.syntax.xdsl_bridge.guest import Guest

_PREFIXES = ("", "builtin.", "func.")


class _CustomParser(OpParser):
    def __init__(self, source: Source, dialects: Sequence[Dialect]) -> None:
        super().__init__(source.without_schedules(), source.location, source.resources())
        self._dialects = dialects

    @cached_property
    def guest(self) -> Guest:
        """Most texts need none, and xDSL is slow to import."""
        from mlir_validator.syntax.xdsl_bridge.guest import Guest

        return Guest(self, self._dialects)

    def unnamed_op(self) -> Op:
        start = self.position
        if self.sees('"'):
            if self._dialects and (name := self.string()) in self.guest.plugin_ops:
                return self.guest.read(name, start, is_generic=True)
            self.position = start
            return super().unnamed_op()
        if not (word := self.next_word()):
            raise self.invalid("expected an operation", start)
        self.accept(word)
        for name in (prefix + word for prefix in _PREFIXES):
            if read := form.of(name):
                draft = Draft(name)
                read(self, draft)
                return self.built(draft, self.locate(start))
        return self.guest.read(word, start, is_generic=False)

    def is_same_type(self, first: Type, second: Type) -> bool:
        """Only a type's dialect knows which of its spellings mean the same."""
        if first == second or "!" not in str(first):
            return first == second
        where = self.locate(self.position)
        return self.guest.xdsl_type(first, where) == self.guest.xdsl_type(second, where)


def read_directly(source: Source, dialects: Sequence[Dialect]) -> Op:
    parser = _CustomParser(source, dialects)
    module = module_of(parser.top_level(), source.name)
    if dialects:
        parser.guest.verify(module)
    upgrade(module, source.content)
    check(module)
    return module
