"""Reads a text in a chosen way, and lists a module's structure for comparison."""

import re
from unittest import mock

from mlir_validator.reading import Text, read_programs


def read_without_mlir(*texts):
    with mock.patch("mlir_validator.reading.batches.normalisers", lambda preferred: iter(())):
        return read_programs([as_text(text) for text in texts])


def as_text(text):
    return text if isinstance(text, Text) else Text("input.mlir", text)


def structure(module):
    """A row for each op, with values and blocks numbered: equal modules give equal rows."""
    numbers = {}

    def numbered(things):
        return [numbers.setdefault(thing, len(numbers)) for thing in things]

    def typed(values):
        return list(zip(numbered(values), (value.type for value in values), strict=True))

    return [
        (
            op.name,
            op.location.line,
            typed(op.operands),
            typed(op.results),
            sorted((name, repr(value)) for name, value in op.attributes.items()),
            numbered(op.successors),
            [
                [(numbered([block]), typed(block.arguments), len(block.ops)) for block in region]
                for region in op.regions
            ],
        )
        for op in module.walk()
    ]


_FRAGMENTS = ["(", ")", "{", "}", "[", "]", "<", ">", '"', "%", "#", "!", "^", "@", "-", ",", ":",
              "=", "?", "*", "0", "-1", "1e999", "9" * 30, "i0", "i9999999", "f8E5M2", "index",
              "%0#9", "loc(", "// -----", "\\", "\n", "é", "\0", "{-#", "dense<>",
              "0x"]  # fmt: skip


def mutate(content, random):
    """`content` with a few of its tokens dropped, repeated, swapped or replaced."""
    tokens = re.findall(r"[%#!@^]?[\w.]+|\s+|.", content)
    for _ in range(random.choice([1, 1, 1, 2, 4])):
        at = random.randrange(len(tokens))
        match random.randrange(5):
            case 0:
                tokens[at : at + random.randint(1, 6)] = [""]
            case 1:
                tokens[at] = random.choice(_FRAGMENTS)
            case 2:
                tokens[at:at] = tokens[at : at + random.randint(1, 12)]
            case _:
                tokens[at] = random.choice([each for each in tokens if each[:1] == tokens[at][:1]])
    return "".join(tokens)
