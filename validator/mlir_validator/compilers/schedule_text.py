"""Finding the transform schedule in a text, without knowing the syntax of the other ops."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

ENTRY_POINT = "__transform_main"
_SEQUENCE = "transform.named_sequence"
_MODULES = {"module", "builtin.module", '"builtin.module"'}
_TOKEN = re.compile(r'//[^\n]*|@?"(?:\\.|[^"\\\n])*"|->|[%@!#^]?[\w.$]+|\S')
_MARK = re.compile(r"(?<=module) attributes \{transform\.with_named_sequence\}")
_DECLARATION_WORDS = {"private", "public", "nested", "(", "->", "attributes", "<", ">"}
Span = tuple[int, int]


@dataclass
class _Token:
    """A word, or an opening bracket together with all that it encloses."""

    text: str
    start: int
    end: int
    inside: list["_Token"] = field(default_factory=list)


def has_schedule(content: str) -> bool:
    return bool(sequence_spans(content))


def sequence_spans(content: str) -> list[Span]:
    """Where each named sequence lies."""
    return list(_spans(_tokens(content), False)) if _SEQUENCE in content else []


def only_schedule(content: str) -> str:
    """The sequences of `content` as a module of their own; nothing if it has none."""
    sequences = "".join(f"  {content[start:end]}\n" for start, end in sequence_spans(content))
    return sequences and f"module attributes {{transform.with_named_sequence}} {{\n{sequences}}}\n"


def without_schedule(content: str, keep_lines: bool) -> str:
    """`content` less its sequences, and the modules that hold nothing else."""
    if _SEQUENCE not in content:
        return content
    for start, end in reversed(list(_spans(_tokens(content), True))):
        before, after = content[:start], content[end:]
        if keep_lines:
            content = before + re.sub(r"[^\n]", " ", content[start:end]) + after
        else:
            content = before.rstrip() + after
    return content if keep_lines else _MARK.sub("", content)


def _tokens(content: str) -> list[_Token]:
    open_brackets = [_Token("", 0, 0)]
    for match in _TOKEN.finditer(content):
        token = _Token(match[0], match.start(), match.end())
        if token.text in (")", "]", "}") and len(open_brackets) > 1:
            open_brackets.pop().end = token.end
        elif not token.text.startswith("//"):
            open_brackets[-1].inside.append(token)
            if token.text in ("(", "[", "{"):
                open_brackets.append(token)
    return open_brackets[0].inside


def _spans(tokens: Sequence[_Token], with_modules: bool) -> Iterator[Span]:
    position = 0
    while position < len(tokens):
        token = tokens[position]
        if _starts_sequence(tokens, position) or (
            with_modules and token.text in _MODULES and _holds_only_sequences(tokens, position)
        ):
            position = _op_end(tokens, position)
            yield token.start, tokens[position - 1].end
        else:
            yield from _spans(token.inside, with_modules)
            position += 1


def _starts_sequence(tokens: Sequence[_Token], position: int) -> bool:
    following = tokens[position + 1].text if position + 1 < len(tokens) else ""
    text = tokens[position].text
    return (text == _SEQUENCE and bool(following)) or (text, following) == (f'"{_SEQUENCE}"', "(")


def _op_end(tokens: Sequence[_Token], start: int) -> int:
    """The position just past the module or sequence that begins at `start`."""
    generic = tokens[start].text.startswith('"')
    end = start + 1
    while end < len(tokens):
        text, previous = tokens[end].text, tokens[end - 1].text
        if not generic and text not in {"{", *_DECLARATION_WORDS}:
            is_part = text[0] in "@!" or previous == "<"
            if not is_part:
                break
        end += 1
        if previous == "->" if generic else text == "{" and previous != "attributes":
            break
    return end + 2 if [token.text for token in tokens[end : end + 2]] == ["loc", "("] else end


def _holds_only_sequences(tokens: Sequence[_Token], start: int) -> bool:
    parts = tokens[start : _op_end(tokens, start)]
    if tokens[start].text.startswith('"'):
        parts = [inner for part in parts if part.text == "(" for inner in part.inside]
    body = next((part.inside for part in reversed(parts) if part.text == "{"), [])
    position = 0
    while position < len(body) and _starts_sequence(body, position):
        position = _op_end(body, position)
    return bool(body) and position == len(body)
