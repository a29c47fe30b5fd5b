r"""Declares a custom form with a template, much as MLIR's `assemblyFormat` does.

| in the template   | reads                                                       |
| ----------------- | ----------------------------------------------------------- |
| `%x`, `%x*`       | one operand; any number                                     |
| `T`, `T*`         | one type; several                                           |
| `FUNCTION`        | `(inputs) -> results`, which types all operands and results |
| `{}`              | an optional attribute dictionary                            |
| `name=kind`       | an attribute, read by `_ATTRIBUTES[kind]`                   |
| `name=a\|b`       | one of these words, as its position                         |
| `name=<enum>`     | `<body>` or `#enum<body>`                                   |
| `[%x/name]`       | values and numbers mixed; also in `( )`                     |
| `REGION`          | a region; with a `*`, several                               |
| `ARROW`           | an optional `-> results`, whose types are `A`               |
| `?( first ... )?` | the group, if its first item is there                       |
| anything else     | itself                                                      |

A signature such as `x:T i:index -> T.element` gives the operands in their generic order.
"""

from collections.abc import Callable, Iterator
from dataclasses import field, replace

from mlir_encodings.ir import I1, INDEX, Attribute, DialectAttribute, FunctionType, ShapedType, Type
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.syntax.dialects.registry import Form, form
from mlir_validator.syntax.grammar.affine import map_or_set
from mlir_validator.syntax.grammar.operations import Draft, Finish, OpSyntax, Use

CAST = "%a {} : T to U", "a:T -> U"
YIELD = "{} ?( %a* : T* )?", "a:T*"
_ATTRIBUTES: dict[str, Callable[[OpSyntax], Attribute]] = {
    "any": OpSyntax.attribute,
    "integer": OpSyntax.integer,
    "map": map_or_set,
    "integers": OpSyntax.integers,
    "string": OpSyntax.string,
    "symbol": OpSyntax.symbol_reference,
    "word": OpSyntax.word,
    "unit": lambda syntax: True,
}


@dataclass(slots=True)
class _Reading:
    syntax: OpSyntax
    op: Draft
    uses: dict[str, list[Use]] = field(default_factory=dict)
    types: dict[str, list[Type]] = field(default_factory=dict)
    function: FunctionType | None = None

    def items(self, tokens: Iterator[str]) -> None:
        for token in tokens:
            if token == "?(":
                group = list(iter(tokens.__next__, ")?"))
                if self._sees(group[0]):
                    self.items(iter(group))
            else:
                self._item(token)

    def _sees(self, token: str) -> bool:
        if token[0].isalpha():
            return self.syntax.next_word() in token.rpartition("=")[2].split("|")
        return self.syntax.sees("%" if token[0] == "%" else token)

    def _item(self, token: str) -> None:
        syntax, op = self.syntax, self.op
        if token[0] == "%":
            self.uses[token[1:].rstrip("*")] = syntax.uses() if token[-1] == "*" else [syntax.use()]
        elif token == "{}":
            syntax.attributes(op)
        elif token == "FUNCTION":
            self.function = syntax.function_type()
        elif token.startswith("REGION"):
            op.regions += syntax.separated(syntax.region) if token[-1] == "*" else [syntax.region()]
        elif token == "ARROW":
            self.types["A"] = syntax.arrow_types()
        elif token[0].isupper():
            self.types[token[0]] = syntax.types() if token[-1] == "*" else [syntax.type()]
        elif "/" in token:
            operand, name = token[2:-1].split("/")
            self.uses[operand], numbers = syntax.mixed(token[0] + token[-1])
            syntax.set(op, name, numbers)
        elif "=" in token[1:]:
            name, kind = token.split("=")
            if "|" in kind:
                syntax.set(op, name, choice(syntax, kind.split("|")))
            else:
                value = enum(syntax, kind[1:-1]) if kind[0] == "<" else _ATTRIBUTES[kind](syntax)
                syntax.set(op, name, value)
        else:
            syntax.expect(token)

    def types_of(self, expression: str) -> list[Type]:
        if expression in ("index", "i1"):
            return [INDEX if expression == "index" else I1]
        types = self.types.get(expression[0], [])
        if expression.endswith(".element"):
            return [shaped(self.syntax, type).element for type in types]
        if expression.endswith(".mask"):
            return [mask_of(type) for type in types]
        return types

    def assign(self, operands: list[list[str]], results: list[str]) -> None:
        op = self.op
        if self.function:
            uses = [use for operand in operands for use in self.uses.get(operand[0], [])]
            op.groups.append(self.syntax.pair(uses, self.function.inputs))
            op.results = self.function.results
            return
        for name, expression in operands:
            uses, types = self.uses.get(name, []), self.types_of(expression)
            op.groups.append(
                self.syntax.pair(uses, types if "*" in expression else types * len(uses))
            )
        op.results = [type for result in results for type in self.types_of(result)]


def shaped(syntax: OpSyntax, type: Type) -> ShapedType:
    if not isinstance(type, ShapedType):
        raise syntax.invalid(f"expected a ranked tensor, memref or vector type, not {type}")
    return type


def mask_of(type: Type) -> Type:
    return replace(type, element=I1) if isinstance(type, ShapedType) else I1


def choice(syntax: OpSyntax, choices: list[str]) -> int:
    start = syntax.position
    word = syntax.name()
    if word not in choices:
        raise syntax.invalid(f"expected one of {', '.join(choices)}", start)
    return choices.index(word)


def enum(syntax: OpSyntax, name: str) -> Attribute:
    if syntax.sees("#"):
        return syntax.attribute()
    return DialectAttribute(name, ", ".join(syntax.listed("<>", syntax.word)))


def template(
    text: str, signature: str, segments: bool = False, finish: Finish | None = None
) -> Form:
    tokens = text.split()
    inputs, _, outputs = signature.partition("->")
    operands, results = [operand.split(":") for operand in inputs.split()], outputs.split()

    def parse(syntax: OpSyntax, op: Draft) -> None:
        reading = _Reading(syntax, op)
        reading.items(iter(tokens))
        reading.assign(operands, results)
        op.finish = finish
        if segments:
            op.record_segments()

    return parse


def declare(
    names: str, text: str, signature: str, segments: bool = False, finish: Finish | None = None
) -> None:
    form(names)(template(text, signature, segments, finish))
