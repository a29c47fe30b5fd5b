"""Types and attributes, straight into our IR's form."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeVar, cast

from mlir_encodings.errors import LocatedError, Location
from mlir_encodings.ir import (
    BF16,
    F16,
    F32,
    F64,
    FLOAT_TYPES,
    INDEX,
    AffineMap,
    AffineSet,
    Attribute,
    ComplexType,
    DialectAttribute,
    Dictionary,
    FloatBits,
    FloatType,
    FunctionType,
    IntegerType,
    MemRefType,
    OpaqueType,
    Scalable,
    ScalarType,
    ShapedType,
    StridedLayout,
    SymbolRef,
    TensorType,
    Type,
    VectorType,
)
from mlir_encodings.ir.attributes import UNIT, DenseArray, TypedInteger
from mlir_encodings.ir.types import LLVM_PREFIX, QuantizedType, UnrankedType
from mlir_validator.syntax import limits
from mlir_validator.syntax.grammar import affine, constants, llvm_types
from mlir_validator.syntax.grammar.brackets import STRING
from mlir_validator.syntax.grammar.scanner import SUFFIX, WORD, Scanner
from mlir_validator.syntax.printer import VERBATIM, attribute_text

T = TypeVar("T")

PREFIXED = re.compile(rf"[#!]{SUFFIX}")
ALIAS_USE = re.compile(rf"{STRING}?|([#!][\w$-]++)(?![.<])")
_INTEGER_TYPE = re.compile(r"([su]?i)([0-9]+)")
_OTHER_TYPE = re.compile(r"none|tf32|f80|f128|f[468]E[0-9]M[0-9]\w*")
_STORAGE = re.compile(r"\s*(u|ui|i|si)([1-9][0-9]?)\b")
_EXTENT = re.compile(r"(\?|\*|[0-9]{1,19}|\[[0-9]{1,19}\])\s*x")
_ENUM_START = re.compile(r"\s*([A-Za-z_]\w*)(.*)", re.DOTALL)
_SHORT_TYPE = re.compile(
    r"\w++(?:<[^<>]{0,200}+(?:<[^<>]{0,200}+>[^<>]{0,200}+)?>|(?![\w$.]|\s*<))"
)
_SIMPLE_MAP = re.compile(r"<(\([\w, ()\[\]]{0,500}+-> [\w, ()+*-]{0,500}+)>")


@lru_cache(maxsize=1 << 14)
def _simple_map(text: str) -> AffineMap | None:
    """A map is read several times: as it was written, and as a normaliser prints it."""
    scanner = Scanner(text, lambda _: Location())
    with suppress(LocatedError):
        found = affine.map_or_set(scanner)
        return found if isinstance(found, AffineMap) and scanner.position == len(text) else None
    return None


class Alias(NamedTuple):
    value: Attribute
    start: int
    end: int


def _with_type(value: Attribute, type: Type) -> DialectAttribute:
    return DialectAttribute(VERBATIM, f"{attribute_text(value)} : {attribute_text(type)}")


class AttributeSyntax(Scanner):
    def __init__(
        self,
        text: str,
        locate: Callable[[int], Location],
        resources: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(text, locate)
        self.aliases: dict[str, Alias] = {}
        self._resources = resources or {}
        self._known: dict[str, Any] = {}

    def cached(self, extent: re.Pattern[str], parse: Callable[[], T]) -> T:
        """`parse()`, remembered by its text whenever `extent` guesses that text right."""
        guess = extent.match(self.text, self.position)
        if guess is None:
            return parse()
        if guess[0] in self._known:
            self.seek(guess.end())
            return cast(T, self._known[guess[0]])
        value, end = parse(), self.position
        self.seek(guess.end())
        if self.position == end:
            self._known[guess[0]] = value
        self.position = end
        return value

    def define_alias(self) -> str:
        name = self.require(PREFIXED, "an alias")
        if name in self.aliases:
            raise self.invalid(f"the alias '{name}' is defined twice")
        self.expect("=")
        start = self.position
        value = self.type() if name[0] == "!" else self._entry()
        self.aliases[name] = Alias(value, start, self.position)
        return name

    def type(self) -> Type:
        return self.cached(_SHORT_TYPE, self._type)

    def types(self) -> list[Type]:
        return self.separated(self.type)

    def result_types(self) -> list[Type]:
        """One type, or any number in parentheses."""
        return self.listed("()", self.type) if self.sees("(") else [self.type()]

    def function_type(self) -> FunctionType:
        inputs = self.listed("()", self.type)
        self.expect("->")
        return FunctionType(tuple(inputs), tuple(self.result_types()))

    def _type(self) -> Type:
        if self.sees("("):
            return self.function_type()
        start = self.position
        if self.accept(LLVM_PREFIX):
            return llvm_types.llvm_type(self)
        if self.sees("!"):
            name, body = self._prefixed()
            if body is None and "." not in name:
                return cast(Type, self._alias(name, start))
            if name == "!quant.uniform" and (stored := _STORAGE.match(body or "")):
                sign: Literal["i", "ui"] = "ui" if stored[1].startswith("u") else "i"
                return QuantizedType(int(stored[2]), sign, f"{name}<{body}>")
            return OpaqueType(name if body is None else f"{name}<{body}>")
        word = self.require(WORD, "a type")
        if word in ("tensor", "memref", "vector"):
            return self._shaped_type(word)
        if integer := _INTEGER_TYPE.fullmatch(word):
            width = self.to_integer(integer[2])
            if width > limits.INTEGER_BITS:
                raise self.unsupported(limits.TOO_WIDE)
            prefix = cast(Literal["i", "si", "ui"], integer[1])
            return IntegerType(width, prefix) if width else OpaqueType(word)
        if word in ("complex", "tuple"):
            members = self.listed("<>", self.type)
            if word == "complex" and members in ([F16], [BF16], [F32], [F64]):
                return ComplexType.of(cast(FloatType, members[0]))
            return OpaqueType(f"{word}<{', '.join(map(attribute_text, members))}>")
        if _OTHER_TYPE.fullmatch(word) and word not in FLOAT_TYPES:
            return OpaqueType(word)
        if word != "index" and word not in FLOAT_TYPES:
            raise self.invalid(f"expected a type, not '{word}'", start)
        return FLOAT_TYPES.get(word, INDEX)

    def _shaped_type(self, kind: str) -> Type:
        self.expect("<")
        extents = []
        while extent := self.match(_EXTENT):
            extents.append(extent[1])
        element = self.type()
        extras = self.separated(self.attribute) if self.accept(",") else []
        self.expect(">")
        if any(extent == "*" for extent in extents):
            inside = "x".join([*extents, attribute_text(element)])
            text = f"{kind}<{', '.join([inside, *map(attribute_text, extras)])}>"
            if extents == ["*"] and kind != "vector" and len(extras) <= (kind == "memref"):
                return UnrankedType(text, kind == "memref", element, *extras)
            return OpaqueType(text)
        shape = tuple(None if extent == "?" else int(extent.strip("[]")) for extent in extents)
        if any(size and size >= 2**63 for size in shape):
            raise self.invalid("an extent does not fit 64 bits")
        if kind == "vector" and all(shape) and not extras:
            lanes = (Scalable(int(x[1:-1])) if x[0] == "[" else int(x) for x in extents)
            return VectorType(tuple(lanes), element)
        if any(extent[0] == "[" for extent in extents):
            raise self.invalid(f"this is not a valid {kind} type")
        if kind == "tensor" and len(extras) <= 1:
            return TensorType(shape, element, extras[0] if extras else None)
        has_layout = extras and isinstance(extras[0], AffineMap | StridedLayout)
        layout = extras.pop(0) if has_layout else None
        rank = len(shape)
        if (
            kind != "memref"
            or len(extras) > 1
            or (isinstance(layout, AffineMap) and layout.dims != rank)
            or (isinstance(layout, StridedLayout) and len(layout.strides) != rank)
        ):
            raise self.invalid(f"this is not a valid {kind} type")
        if layout == AffineMap.projection(rank, range(rank)):
            layout = None
        return MemRefType(shape, element, layout, extras[0] if extras and extras[0] != 0 else None)

    def _prefixed(self) -> tuple[str, str | None]:
        """The name and body of `#name<body>` or `!name<body>`, with aliases written out."""
        name = self.require(PREFIXED, "a name")
        if not self.text.startswith("<", self.position) or self.text[self.position - 1].isspace():
            return name, None
        return name, self.expanded(self.bracketed_text())

    def expanded(self, text: str) -> str:
        def definition(use: re.Match[str]) -> str:
            alias = self.aliases.get(use[0])
            if alias is None or alias.end > self.position:
                return use[0]
            position, self.position = self.position, alias.start
            written = self.expanded(self.text[alias.start : alias.end].strip())
            self.position = position
            return written

        text = constants.with_resources(self, text, self._resources)
        return ALIAS_USE.sub(definition, text) if self.aliases else text

    def _alias(self, name: str, position: int) -> Attribute:
        if name not in self.aliases:
            raise self.invalid(f"the alias '{name}' is not defined", position)
        return self.aliases[name].value

    def attribute(self) -> Attribute:
        value, type = self.typed_attribute()
        return value if type is None or not isinstance(value, str) else _with_type(value, type)

    def _entry(self) -> Attribute:
        """In a list or a dictionary. Elsewhere, a colon after a dialect's attribute is the op's."""
        value = self.attribute()
        is_typed = isinstance(value, DialectAttribute) and self.accept(":")
        return _with_type(value, self.type()) if is_typed else value

    def typed_attribute(self) -> tuple[Attribute, Type | None]:
        """An attribute, and the type that is written after it or implied."""
        if self.sees("#"):
            return self._hash_attribute()
        if self.sees('"'):
            return self.string(), self.type() if self.accept(":") else None
        if number := self.match(constants.NUMBER):
            return self._number(number[0])
        if kind := self.keyword("dense", "sparse", "dense_resource"):
            inside = self.position
            self.bracketed_text()
            self.expect(":")
            type = self.type()
            return self.elements(kind, inside, type), type
        return self._untyped_attribute(), None

    def _untyped_attribute(self) -> Attribute:
        if self.sees("["):
            return tuple(self.listed("[]", self._entry))
        if self.sees("{"):
            return Dictionary(tuple(sorted(self.dictionary().items())))
        if self.sees("@"):
            return self.symbol_reference()
        match self.keyword("affine_map", "affine_set", "array", "strided", "unit", "distinct"):
            case "affine_map" | "affine_set" as kind:
                return self.affine_literal(kind)
            case "array":
                return self._array()
            case "strided":
                return self._strided()
            case "unit":
                return UNIT
            case "distinct":
                return DialectAttribute(
                    VERBATIM,
                    f"distinct[{self.bracketed_text()}]<{self.expanded(self.bracketed_text())}>",
                )
        return self.type()

    def affine_literal(self, kind: str) -> AffineMap | AffineSet:
        simple = _SIMPLE_MAP.match(self.text, self.position) if kind == "affine_map" else None
        if simple and (known := _simple_map(simple[1])):
            self.seek(simple.end())
            return known
        self.expect("<")
        found = affine.map_or_set(self)
        if isinstance(found, AffineMap) != (kind == "affine_map"):
            raise self.invalid(f"this is not an {kind}")
        self.expect(">")
        return found

    def _hash_attribute(self) -> tuple[Attribute, Type | None]:
        start = self.position
        name, body = self._prefixed()
        if body is None and "." not in name:
            self._alias(name, start)
            alias = self.aliases[name]
            if not isinstance(alias.value, int):
                return alias.value, getattr(alias.value, "type", None)
            # An int has lost its type, which only the definition knows.
            end, self.position = self.position, alias.start
            typed = self.typed_attribute()
            self.position = end
            return typed
        written = name + "<>" * (body is not None)
        if "." not in name and (enum := _ENUM_START.fullmatch(body or "")):
            name, body = f"{name}.{enum[1]}", enum[2].strip()
            written = name if not body else written
            if body.startswith("<") and body.endswith(">"):
                written, body = f"{name}<>", body[1:-1]
        return DialectAttribute(name[1:], (body or "").strip(), written), None

    def _number(self, literal: str) -> tuple[Attribute, Type]:
        type: Type = F64 if "." in literal else IntegerType(64)
        if literal in ("true", "false"):
            type = IntegerType(1)
        elif self.accept(":"):
            type = self.type()
        value = self._scalar(literal, type)
        if isinstance(value, int) and not isinstance(value, bool):
            value = TypedInteger(value)
            value.type = type
        return value, type

    def _scalar(self, literal: str, type: Type) -> Attribute:
        if not isinstance(type, ScalarType):
            if not isinstance(type, OpaqueType):
                raise self.invalid(f"a number cannot have the type {type}")
            return DialectAttribute(VERBATIM, f"{literal} : {type}")
        bits = constants.scalar_bits(self, literal, type)
        if isinstance(type, IntegerType):
            return constants.printed_integer(bits, type)
        return FloatBits(bits, type)

    def elements(self, kind: str, inside: int, type: Type) -> Attribute:
        """The constant of `type` whose `<...>` is at the position `inside`."""
        end, self.position = self.position, inside
        found = self._elements(kind, type)
        self.position = end
        return found

    def _elements(self, kind: str, type: Type) -> Attribute:
        if not isinstance(type, ShapedType | OpaqueType):
            raise self.invalid(f"a {kind} constant cannot have the type {type}")
        if kind == "dense_resource":
            name = self.bracketed_text().strip().strip('"')
            return constants.resource(self, name, self._resources.get(name), type)
        if isinstance(type, OpaqueType) or not isinstance(type.element, ScalarType):
            return DialectAttribute(kind, f"{self.bracketed_text()} : {type}")
        wanted = 1 if kind == "dense" else 2
        parts = self.listed("<>", lambda: constants.literal(self))
        parts = parts or [constants.Literal(None)] * wanted
        if len(parts) != wanted:
            raise self.invalid(f"this is not a valid {kind} constant")
        if kind == "dense":
            return constants.dense(self, parts[0], type)
        return constants.sparse(self, parts[0], parts[1], type)

    def _array(self) -> Attribute:
        self.expect("<")
        type = self.type()

        def entry() -> Attribute:
            return self._scalar(self.require(constants.NUMBER, "a number"), type)

        entries = DenseArray(self.separated(entry) if self.accept(":") else [])
        entries.type = type
        self.expect(">")
        return entries

    def _strided(self) -> StridedLayout:
        def size() -> int | None:
            return None if self.accept("?") else self.integer()

        self.expect("<")
        strides = tuple(self.listed("[]", size))
        offset: int | None = 0
        if self.accept(","):
            self.expect("offset", ":")
            offset = size()
        self.expect(">")
        return StridedLayout(strides, offset)

    def name(self) -> str:
        return self.string() if self.sees('"') else self.word()

    def symbol(self) -> str:
        self.expect("@")
        return self.name()

    def symbol_reference(self) -> SymbolRef:
        path = [self.symbol()]
        while self.accept("::"):
            path.append(self.symbol())
        return SymbolRef(tuple(path))

    def dictionary(self) -> dict[str, Attribute]:
        entries = self.listed(
            "{}", lambda: (self.name(), self._entry() if self.accept("=") else UNIT)
        )
        found = dict(entries)
        if len(found) != len(entries):
            raise self.invalid("a key appears twice in this dictionary")
        return found
