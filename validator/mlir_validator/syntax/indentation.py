"""Finds symbols in a printer's output by its indentation, whatever the syntax of their dialects."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mlir_encodings.errors import InvalidInput, LocatedError
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.syntax.dialects.builtin import MODULE
from mlir_validator.syntax.grammar.attributes import ALIAS_USE
from mlir_validator.syntax.grammar.brackets import STRING
from mlir_validator.syntax.limits import FILE_BYTES
from mlir_validator.syntax.source import Source
from mlir_validator.syntax.texts import Text, without_blank_lines

REFERENCE = re.compile(rf"@([\w$.-]+|{STRING})")
_CUSTOM = re.compile(rf' *([\w.]+)(?:(?: [\w"]+(?:\(\d+\))?)* {REFERENCE.pattern})?')
_GENERIC = re.compile(r' *"([\w.]+)"\(')
_NAME = re.compile(rf"\bsym_name = ({STRING})")
_ALIAS = re.compile(r"^([#!][\w$.-]+) = (.*)", re.MULTILINE)
_INDENTED = re.compile(r"\n( *)[^\s^]")


class Key(NamedTuple):
    op: str
    name: str
    """Empty if it has none."""

    def __str__(self) -> str:
        return f"@{self.name}" if self.name else f"'{self.op}'"


@dataclass(frozen=True)
class Symbol:
    key: Key
    parents: tuple[Key, ...]
    start: int
    end: int
    """Its lines, in the text that it was found in."""
    indent: str

    def text_in(self, printed: str) -> str:
        return without_blank_lines(printed[self.start : self.end])


def key_of(printed: str) -> Key:
    """That of the first op, which may follow aliases."""
    return next((each.key for each in symbols(printed)), Key("", ""))


def symbols(printed: str) -> Iterator[Symbol]:
    """The modules and the named ops, each before those inside it."""
    return _symbols(printed, 0, len(printed), "", ())


def _symbols(
    printed: str, start: int, end: int, indent: str, parents: tuple[Key, ...]
) -> Iterator[Symbol]:
    op = re.compile(rf'^{indent}[\w"].*\n(?:(?:{indent}[ ^}}].*)?\n)*+', re.MULTILINE)
    for found in op.finditer(printed, start, end):
        key = _key(found[0])
        if key.name or key.op == MODULE:
            yield Symbol(key, parents, *found.span(), indent)
            inner = _INDENTED.search(printed, *found.span())
            if inner and len(inner[1]) > len(indent) and not key.op.endswith("func"):
                yield from _symbols(printed, inner.start(), found.end(), inner[1], (*parents, key))


def _key(op: str) -> Key:
    first, last = op.partition("\n")[0], op.rstrip().rpartition("\n")[2]
    if generic := _GENERIC.match(first):
        name = _NAME.search(first) or _NAME.search(last)
        return Key(generic[1], name[1].strip('"') if name else "")
    custom = _CUSTOM.match(first)
    word, symbol = custom.groups("") if custom else ("", "")
    return Key(MODULE if word == "module" else word, symbol.strip('"'))


def spliced(printed: str, replacements: Mapping[Symbol, str]) -> str:
    """`printed` with other texts for some of its symbols, of which none is inside another."""
    pieces, position = [], 0
    for symbol in sorted(replacements, key=lambda each: each.start):
        indented = textwrap.indent(replacements[symbol], symbol.indent)
        pieces += [printed[position : symbol.start], indented]
        position = symbol.end
    return "".join([*pieces, printed[position:]])


def without_aliases(printed: str) -> str:
    """As MLIR prints an op inside another, but with no locations. A broken text stays as it is."""
    aliases: dict[str, str] = {}

    def expanded(text: str) -> str:
        if sum(len(aliases.get(use[0], "")) for use in ALIAS_USE.finditer(text)) > FILE_BYTES:
            raise InvalidInput("its aliases stand for too much")
        return ALIAS_USE.sub(lambda use: aliases.get(use[0], use[0]), text) if aliases else text

    try:
        code = (
            Source(Text("", printed)).content if "loc(" in printed or "//" in printed else printed
        )
        for name, value in _ALIAS.findall(code):
            aliases[name] = expanded(value.rstrip())
        lines = expanded(_ALIAS.sub("", code)).split("\n")
    except LocatedError:
        return printed
    return "".join(f"{line.rstrip()}\n" for line in lines if line.strip())
