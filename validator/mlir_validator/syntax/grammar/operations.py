"""The pieces that ops are written with, and the generic form that every op has."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import field

from mlir_encodings.ir import DYNAMIC, INDEX, Attribute, Block, Op, Region, Type
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.syntax.grammar.attributes import AttributeSyntax
from mlir_validator.syntax.grammar.scanner import SUFFIX, VALUE

Use = tuple[str, int]
"""A value's name, and its position in the text."""
Argument = tuple[Use, Type]
Finish = Callable[[Op], None]

RESULT = re.compile(rf"(%{SUFFIX})(?:\s*:\s*([0-9]{{1,9}}))?")
"""A name, and how many results it stands for."""
_SIGNATURE = re.compile(r"\([^\n]{0,1000}?(?= loc\(|\n)")
_PROPERTIES = re.compile(r"<\{[^\n]{0,4000}?\}>")


@dataclass(slots=True)
class Draft:
    """An op as it is being read."""

    name: str
    groups: list[list[Argument]] = field(default_factory=list)
    results: Sequence[Type] = ()
    attributes: dict[str, Attribute] = field(default_factory=dict)
    discardable: set[str] = field(default_factory=set)
    regions: list[Region] = field(default_factory=list)
    successors: list[Block] = field(default_factory=list)
    finish: Finish | None = None
    """Adds what the custom form leaves out, once the op is in our IR."""

    def add(self, uses: Sequence[Use], type: Type = INDEX) -> None:
        """Appends a group of operands that share a type."""
        self.groups.append([(use, type) for use in uses])

    def record_segments(self) -> None:
        self.attributes["operandSegmentSizes"] = tuple(map(len, self.groups))


class OpSyntax(AttributeSyntax, ABC):
    """All that a custom form may use. The scopes of values and blocks are left to a parser."""

    @abstractmethod
    def region(self, arguments: Sequence[Argument] | None = None) -> Region: ...

    @abstractmethod
    def successor(self) -> Block: ...

    def use(self) -> Use:
        position = self.position
        return self.require(VALUE, "a value"), position

    def uses(self) -> list[Use]:
        """Values separated by commas, perhaps none."""
        return self.separated(self.use) if self.sees("%") else []

    def pair(self, uses: Sequence[Use], types: Sequence[Type]) -> list[Argument]:
        if len(uses) != len(types):
            raise self.invalid(f"{len(uses)} values are given {len(types)} types")
        return list(zip(uses, types, strict=True))

    def typed_uses(self) -> list[Argument]:
        """`%a, %b : i8, f32`, or nothing."""
        uses = self.uses()
        return self.pair(uses, self.colon_types()) if uses else []

    def argument(self) -> Argument:
        return self.use(), self.colon_type()

    def colon_type(self) -> Type:
        self.expect(":")
        return self.type()

    def colon_types(self) -> list[Type]:
        self.expect(":")
        return self.types()

    def arrow_types(self) -> list[Type]:
        return self.result_types() if self.accept("->") else []

    def integers(self) -> tuple[int, ...]:
        return tuple(self.listed("[]", self.integer))

    def mixed(self, brackets: str = "[]") -> tuple[list[Use], tuple[int, ...]]:
        """`[%a, 4]` as its values, and its numbers with `DYNAMIC` in place of each value."""
        entries = self.listed(brackets, lambda: self.use() if self.sees("%") else self.integer())
        uses = [entry for entry in entries if isinstance(entry, tuple)]
        return uses, tuple(entry if isinstance(entry, int) else DYNAMIC for entry in entries)

    def assignments(self) -> tuple[list[Use], list[Use]]:
        """`(%a = %x, %b = %y)` as its left and right sides."""

        def assignment() -> tuple[Use, Use]:
            name = self.use()
            self.expect("=")
            return name, self.use()

        pairs = self.listed("()", assignment)
        return [name for name, _ in pairs], [value for _, value in pairs]

    def set(self, op: Draft, name: str, value: Attribute) -> None:
        if name in op.attributes:
            raise self.invalid(f"the attribute '{name}' is given twice")
        op.attributes[name] = value

    def attributes(self, op: Draft) -> None:
        """An optional `{name = value, ...}`."""
        if self.sees("{") and not self.sees("{-#"):
            for name, value in self.dictionary().items():
                self.set(op, name, value)
                op.discardable.add(name)

    def keyword_attributes(self, op: Draft) -> None:
        if self.keyword("attributes"):
            if not self.sees("{"):
                raise self.invalid("expected '{'")
            self.attributes(op)

    def generic_op(self) -> Draft:
        op = Draft(self.string())
        uses = self.listed("()", self.use)
        if self.sees("["):
            op.successors = self.listed("[]", self.successor)
        if self.sees("<"):
            op.attributes.update(self.cached(_PROPERTIES, self._properties))
        if self.accept("(") and not self.accept(")"):
            # `listed` would take two more frames of the stack for each level of nesting.
            while not op.regions or self.accept(","):
                op.regions.append(self.region())
            self.expect(")")
        self.attributes(op)
        self.expect(":")
        signature = self.cached(_SIGNATURE, self.function_type)
        op.groups.append(self.pair(uses, signature.inputs))
        op.results = signature.results
        return op

    def _properties(self) -> dict[str, Attribute]:
        self.expect("<")
        properties = self.dictionary()
        self.expect(">")
        return properties
