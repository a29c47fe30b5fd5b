"""Where a function stands in a text that cannot be parsed, and what can take its place."""

import re
from collections.abc import Iterator

from mlir_encodings.ir import Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.syntax.grammar.brackets import STRING, closing

_NAME = rf"(?:[\w$.-]++|{STRING})"
_VISIBILITY = "(?P<visibility>private|nested|public)"
_START = re.compile(
    rf'(?P<generic>"func\.func")\s*+(?=\()|{STRING}'
    rf"|(?<![\w$.%@-])func\.func\s++{_VISIBILITY}?\s*+@(?P<name>{_NAME})\s*+(?=\()"
)
_RESULTS = re.compile(r"\s*+->\s*+[!\w$.-]*+([(<])?")
_ATTRIBUTES = re.compile(r"\s*+attributes\s*+(\{)")
_NO_BODY = re.compile(r"\(\{\s*+\}\)")
_BODY = re.compile(r"\s*+(?=\{)")
_GENERIC_PART = re.compile(r"\s*+(?=[(<{])")
_GENERIC_END = re.compile(r"\s*+:\s*+\(\s*+\)\s*+->\s*+\(\s*+\)")
_GENERIC_NAME = re.compile(rf"sym_name\s*+=\s*+({STRING})")
_GENERIC_VISIBILITY = re.compile(rf'sym_visibility\s*+=\s*+"{_VISIBILITY}"')
_REFERENCE = re.compile(rf"{STRING}|(@{_NAME}(?:::@{_NAME})*+)")
_BODY_OP = "unread.body"


@dataclass(frozen=True)
class WrittenFunction:
    start: int
    end: int
    name: str
    """As it is spelled after the `@`."""
    visibility: str
    references: tuple[str, ...]

    def names(self, other: "WrittenFunction") -> bool:
        """It may err towards yes, since it does not tell modules apart."""
        last = (reference.rpartition("@")[2].strip('"') for reference in self.references)
        return other.name.strip('"') in last

    def stub(self, digest: str) -> str:
        """One opaque op, which names all that the function did and equals no other text's."""
        attributes = (
            f'start = {self.start}, text = "{digest}", uses = [{", ".join(self.references)}]'
        )
        body = f'"{_BODY_OP}"() {{{attributes}}} : () -> ()'
        return f"func.func {self.visibility} @{self.name}() {{{body}}}"


def stubs_in(module: Op) -> Iterator[tuple[int, Op]]:
    """Each stub, and the `start` of the function that it stands for."""
    for op in module.walk():
        for block in (block for region in op.regions for block in region):
            if len(block.ops) == 1 and block.ops[0].name == _BODY_OP:
                yield block.ops[0].attribute("start", int), op


def written_functions(code: str) -> Iterator[WrittenFunction]:
    """Those with a body. `code` has no comments."""
    position = 0
    while found := _START.search(code, position):
        position = found.end()
        if found["name"] and (end := _custom_end(code, position)):
            name, visibility = found["name"], found["visibility"]
        elif found["generic"] and (end := _generic_end(code, position)):
            named = _GENERIC_NAME.search(code, position, end)
            shown = _GENERIC_VISIBILITY.search(code, position, end)
            name, visibility = named[1] if named else '""', shown and shown[1]
        else:
            continue
        references = dict.fromkeys(filter(None, _REFERENCE.findall(code, position, end)))
        yield WrittenFunction(found.start(), end, name, visibility or "", tuple(references))
        position = end


def _custom_end(code: str, arguments: int) -> int | None:
    position = closing(code, arguments)
    for part in (_RESULTS, _ATTRIBUTES):
        if position and (found := part.match(code, position)):
            position = closing(code, found.start(1)) if found[1] else found.end()
    body = position and _BODY.match(code, position)
    return closing(code, body.end()) if body else None


def _generic_end(code: str, operands: int) -> int | None:
    position: int | None = operands
    while position and (part := _GENERIC_PART.match(code, position)):
        start = part.end() + code.startswith("<", part.end())
        position = closing(code, start)
        position = position and position + start - part.end()
    end = position and _GENERIC_END.match(code, position)
    return end.end() if end and not _NO_BODY.search(code, operands, end.end()) else None
