"""MLIR's attributes, as plain Python values where one fits.

| MLIR                                 | here                                    |
| ------------------------------------ | --------------------------------------- |
| integer                              | `int`, as printed; `true`/`false`: bool |
| unit                                 | `UNIT`, which equals `True`             |
| string                               | `str`                                   |
| `[...]`, `array<i64: ...>`           | `tuple`                                 |
| `{...}`                              | `Dictionary`                            |
| a type                               | that `Type`                             |
| `#dialect.name<body>`, anything else | `DialectAttribute`                      |
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import field

from mlir_encodings.ir.affine import AffineMap, AffineSet
from mlir_encodings.ir.types import (
    FunctionType,
    MemRefType,
    ShapedType,
    StridedLayout,
    TensorType,
    Type,
    VectorType,
)
from mlir_encodings.lazy_dataclasses import dataclass

DYNAMIC = -(2**63)
"""Marks an entry of `static_sizes` and its kin that an operand supplies."""


class TypedInteger(int):
    """An integer that knows its type, which matters only to an op that has no model."""

    type: Type


class DenseArray(tuple["Attribute", ...]):
    """`array<i8: 1>`, which only such an op tells from `array<i32: 1>` or `[1]`."""

    type: Type


class Unit(int):
    """Only such an op tells it from `true`."""

    def __repr__(self) -> str:
        return "True"


UNIT = Unit(1)


@dataclass(frozen=True, slots=True)
class FloatBits:
    """A float constant as its bit pattern, which keeps `-0.0` apart from `0.0`."""

    bits: int
    type: Type


@dataclass(frozen=True, slots=True)
class Elements:
    """A `dense`, `sparse` or `dense_resource` constant.

    `values` is row-major, or a single value for a splat. Each is the unsigned bit pattern of
    its element, for floats too. `exceptions` holds (flat position, value) pairs that override
    a splat, which is how a sparse constant stays small. Many values are `Packed`.
    """

    type: ShapedType
    values: Sequence[int]
    exceptions: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, slots=True)
class SymbolRef:
    """`@a::@b` is `("a", "b")`."""

    path: tuple[str, ...]

    def __str__(self) -> str:
        return "::".join(f"@{name}" for name in self.path)


@dataclass(frozen=True, slots=True)
class DialectAttribute:
    """`#arith.overflow<nsw, nuw>` has the name `arith.overflow` and the body `nsw, nuw`.

    `#vector<kind add>` is read as `#vector.kind<add>`.
    """

    name: str
    body: str = ""
    written: str = field(default="", compare=False, repr=False)
    """What came before the body: only its dialect knows which spellings mean the same."""

    def __str__(self) -> str:
        return f"#{self.name}<{self.body}>" if self.body else f"#{self.name}"


@dataclass(frozen=True, slots=True)
class Dictionary:
    entries: tuple[tuple[str, Attribute], ...]


Attribute = (
    int
    | str
    | tuple["Attribute", ...]
    | FloatBits
    | Elements
    | SymbolRef
    | DialectAttribute
    | Dictionary
    | AffineMap
    | AffineSet
    | StridedLayout
    | Type
)


def nested(attributes: Iterable[object]) -> Iterator[object]:
    """Those of `attributes` that are no array or dictionary, and all such inside the others."""
    for attribute in attributes:
        if isinstance(attribute, tuple):
            yield from nested(attribute)
        elif isinstance(attribute, Dictionary):
            yield from nested(attribute.entries)
        else:
            yield attribute


def parts(attributes: Iterable[object]) -> Iterator[object]:
    """Each of `attributes`, and all the attributes and types that it is made of."""
    for attribute in attributes:
        yield attribute
        if isinstance(attribute, int | str):
            continue
        match attribute:
            case tuple():
                yield from parts(attribute)
            case Dictionary():
                yield from parts(value for _, value in attribute.entries)
            case Elements():
                yield from parts([attribute.type])
            case FunctionType():
                yield from parts((*attribute.inputs, *attribute.results))
            case TensorType():
                yield from parts((attribute.element, attribute.encoding))
            case VectorType():
                yield attribute.element
            case MemRefType():
                yield from parts((attribute.element, attribute.space))


def fine_print(attributes: Iterable[object]) -> list[str]:
    """What tells apart attributes or types that are equal here, and are not in MLIR."""
    return [
        each.written
        if isinstance(each, DialectAttribute)
        else str(getattr(each, "type", type(each).__name__))
        for each in parts(attributes)
        if isinstance(each, int | tuple | DialectAttribute)
    ]


def is_elided(attribute: object) -> bool:
    """Whether it has a constant whose values are not in the file."""
    found = (x for x in parts([attribute]) if isinstance(x, DialectAttribute))
    return any(x.name == "dense_resource" or "dense_resource<" in x.body for x in found)


ELIDED = (
    "a constant's values are not in the file: print it without "
    "--mlir-elide-elementsattrs-if-larger and --mlir-elide-resource-strings-if-larger"
)
