"""Programs in MLIR's generic form: ops, blocks and SSA values, with the user's names and lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import field
from typing import TypeVar

from mlir_encodings.errors import InvalidInput, Location, Unsupported
from mlir_encodings.ir.attributes import Attribute, DialectAttribute, Elements
from mlir_encodings.ir.traits import Trait, kinds_of, traits_of
from mlir_encodings.ir.types import Type, fixed_shape
from mlir_encodings.lazy_dataclasses import dataclass

T = TypeVar("T")
SomeTrait = TypeVar("SomeTrait", bound=Trait)


@dataclass(eq=False, slots=True)
class Value:
    """An SSA value. `name` is as the user wrote it: `%sum`, `%0#1`."""

    name: str
    type: Type


@dataclass(eq=False, slots=True)
class Block:
    arguments: tuple[Value, ...] = ()
    ops: list[Op] = field(default_factory=list)


Region = tuple[Block, ...]


@dataclass(eq=False, slots=True)
class Op:
    """One operation. `attributes` holds its properties and its discardable attributes alike."""

    name: str
    operands: tuple[Value, ...] = ()
    results: tuple[Value, ...] = ()
    attributes: dict[str, Attribute] = field(default_factory=dict)
    regions: tuple[Region, ...] = ()
    successors: tuple[Block, ...] = ()
    location: Location = field(default_factory=Location)
    discardable: frozenset[str] = frozenset()
    """The attributes written outside `<{...}>`. One that the op does not define means nothing."""

    def __repr__(self) -> str:
        return f"<{self.name} at {self.location}>"

    def trait(self, kind: type[SomeTrait]) -> SomeTrait | None:
        for trait in traits_of(self.name):
            if isinstance(trait, kind):
                return trait
        return None

    def has(self, kind: type[Trait]) -> bool:
        return kind in kinds_of(self.name)

    def walk(self) -> Iterator[Op]:
        """This op and all nested ones, in the order of the text."""
        pending = [self]
        while pending:
            op = pending.pop()
            yield op
            if op.regions:
                inner = [each for region in op.regions for block in region for each in block.ops]
                pending.extend(reversed(inner))

    def invalid(self, problem: str) -> InvalidInput:
        return InvalidInput(f"'{self.name}' {problem}", self.location)

    def unsupported(self, feature: str) -> Unsupported:
        return Unsupported(f"'{self.name}' {feature} is not supported", self.location, self.name)

    def attribute(self, name: str, kind: type[T], default: T | None = None) -> T:
        """The attribute `name`, which must be a `kind`, and present unless it has a default."""
        found = self.attributes.get(name, default)
        if found is None:
            raise self.invalid(f"needs the attribute '{name}'")
        if not isinstance(found, kind):
            raise self.invalid(f"has the wrong kind of attribute in '{name}'")
        return found

    def array(self, name: str, kind: type[T], default: Sequence[T] | None = None) -> tuple[T, ...]:
        """The array attribute `name`, each of whose entries must be a `kind`."""
        entries = self.attribute(name, tuple, None if default is None else tuple(default))
        if not all(isinstance(entry, kind) for entry in entries):
            raise self.invalid(f"has the wrong kind of entry in '{name}'")
        return entries

    def integers(self, name: str, default: Sequence[int] | None = None) -> tuple[int, ...]:
        """A list of integers, written as an array or as a dense vector."""
        found = self.attributes.get(name)
        if isinstance(found, Elements) and len(found.type.shape) == 1 and not found.exceptions:
            length = fixed_shape(found.type)[0] or 0
            return tuple(found.values) * (1 if len(found.values) == length else length)
        return self.array(name, int, default)

    def keyword(self, name: str, default: str | None = None) -> str:
        """The body of an enum attribute: `add` for `#vector.kind<add>`."""
        fallback = None if default is None else DialectAttribute(name, default)
        return self.attribute(name, DialectAttribute, fallback).body.strip()

    def flags(self, name: str) -> frozenset[str]:
        """The members of a bit-set attribute such as `#arith.overflow<nsw, nuw>`."""
        if name not in self.attributes:
            return frozenset()
        words = self.keyword(name).replace("|", ",").split(",")
        return frozenset(word.strip() for word in words) - {"none", ""}

    def segments(self, operands: Sequence[T], count: int) -> list[Sequence[T]]:
        """`operands`, split into the `count` groups that `operandSegmentSizes` gives."""
        sizes = self.integers("operandSegmentSizes")
        if len(sizes) != count or sum(sizes) != len(operands) or min(sizes, default=0) < 0:
            raise self.invalid("has operand segments that do not fit its operands")
        starts = [sum(sizes[:position]) for position in range(count)]
        return [operands[start : start + size] for start, size in zip(starts, sizes, strict=True)]

    def body(self, region: int = 0) -> Block:
        """The only block of a region."""
        if region >= len(self.regions) or len(self.regions[region]) != 1:
            raise self.invalid("needs a region with one block")
        return self.regions[region][0]
