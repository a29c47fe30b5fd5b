"""Reads a text in a chosen way, and lists a module's structure for comparison."""

from unittest import mock

from mlir_validator.syntax import Text, read_programs


def read_without_mlir(*texts):
    with mock.patch("mlir_validator.syntax.readers.normalisers", lambda *_: iter(())):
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
