"""Reading the few transform ops that the embedded compiler carries out. Others are refused."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from xdsl.context import Context
from xdsl.dialects.builtin import ArrayAttr, Builtin, DictionaryAttr, StringAttr
from xdsl.ir import Attribute
from xdsl.parser import Parser
from xdsl.utils.exceptions import ParseError
from xdsl.utils.hints import isa
from xdsl.utils.mlir_lexer import MLIRTokenKind

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.syntax import Text
from mlir_validator.syntax.dialects.transform import ENTRY_POINT, sequence_spans
from mlir_validator.syntax.source import Source

MATCH = "transform.structured.match"
TILE = "transform.structured.tile_using_for"
TILE_REDUCTION = "transform.structured.tile_reduction_using_for"
SPLIT_HANDLE = "transform.split_handle"
_TYPE_ALIAS = re.compile(r"^[ \t]*(![\w$]+)\s*=", re.MULTILINE)


@dataclass
class Step:
    """One op of a schedule. Handles are named as in `%loops#0`."""

    name: str
    location: Location
    results: list[str]
    target: str = ""
    result_ops: list[str | None] = field(default_factory=list)
    """For each result, the op name that its handle's type demands."""
    ops: list[str] | None = None
    interface: str | None = None
    attributes: dict[str, Attribute] = field(default_factory=dict)
    result_type: Attribute | None = None
    tile_sizes: list[int] = field(default_factory=list)
    interchange: list[int] = field(default_factory=list)
    reduction_dims: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Schedule:
    root: str
    steps: list[Step]


def read_schedule(text: Text) -> Schedule:
    """The entry point of the schedule that `text` holds."""
    text = Text(text.name, Source(text).content)
    aliases = {found[1]: found.end() for found in _TYPE_ALIAS.finditer(text.content)}
    for start, end in sequence_spans(text.content):
        try:
            if schedule := _Reader(text, start, end, aliases).entry_point():
                return schedule
        except ParseError as error:
            place = error.span.get_location()
            raise InvalidInput(error.msg, Location(text.name, place.line, place.col)) from None
    raise InvalidInput(
        f"the schedule has no 'transform.named_sequence @{ENTRY_POINT}'", Location(text.name)
    )


class _Reader(Parser):
    """Reads from `start` to `end`. `aliases` has the place where each type alias is defined."""

    def __init__(self, text: Text, start: int, end: int, aliases: dict[str, int]) -> None:
        context = Context(allow_unregistered=True)
        context.load_dialect(Builtin)
        # Padding keeps the user's lines and columns.
        line = text.content.count("\n", 0, start)
        column = start - text.content.rfind("\n", 0, start) - 1
        super().__init__(context, "\n" * line + " " * column + text.content[start:end], text.name)
        self._text, self._start, self._aliases = text, start, aliases

    def entry_point(self) -> Schedule | None:
        self.parse_keyword("transform.named_sequence", ": schedules must be in custom form")
        self.parse_optional_visibility_keyword()
        if self.parse_symbol_name().data != ENTRY_POINT:
            return None
        self.parse_punctuation("(")
        root = self._handle()
        self.parse_punctuation(":")
        self._handle_type()
        self.parse_optional_attr_dict()
        self.parse_punctuation(")", " after the entry point's one argument")
        self.parse_optional_attr_dict_with_keyword()
        self.parse_punctuation("{")
        steps = []
        while not self.parse_optional_keyword(
            "transform.yield"
        ) and not self.parse_optional_keyword("yield"):
            if self._current_token.kind == MLIRTokenKind.R_BRACE:
                break
            steps.append(self._step())
        self.parse_punctuation("}", " after 'transform.yield'")
        return Schedule(root, steps)

    def _step(self) -> Step:
        results = []
        if self._current_token.kind == MLIRTokenKind.PERCENT_IDENT:
            groups = self.parse_comma_separated_list(self.Delimiter.NONE, self._result_group)
            results = [handle for group in groups for handle in group]
            self.parse_punctuation("=")
        token = self._consume_token()
        name = (
            token.text if token.text.startswith(("transform.", '"')) else f"transform.{token.text}"
        )
        place = token.span.get_location()
        step = Step(name, Location(self._text.name, place.line, place.col), results)
        syntax: dict[str, Callable[[Step], None]] = {
            MATCH: self._match,
            TILE: self._tile,
            TILE_REDUCTION: self._tile_reduction,
            SPLIT_HANDLE: self._target,
        }
        if name not in syntax:
            known = ", ".join(each.rpartition(".")[2] for each in syntax)
            raise InvalidInput(
                f"'{name}' needs an mlir-opt. Without one, a schedule may use only {known}",
                step.location,
            )
        syntax[name](step)
        if extra := self.parse_optional_attr_dict():
            raise InvalidInput(
                f"'{next(iter(extra))}' on '{name}' needs an mlir-opt", step.location
            )
        self.parse_punctuation(":")
        self._handle_types()
        self.parse_punctuation("->")
        step.result_ops = self._handle_types()
        if results and len(results) != len(step.result_ops):
            counts = f"{len(results)} results and {len(step.result_ops)} result types"
            raise InvalidInput(f"'{name}' has {counts}", step.location)
        return step

    def _match(self, step: Step) -> None:
        if self.parse_optional_keyword("ops"):
            with self.in_braces():
                names = self.parse_attribute()
            if not isa(names, ArrayAttr[StringAttr]):
                self.raise_error("expected a list of op names")
            step.ops = [name.data for name in names]
        if self.parse_optional_keyword("interface"):
            with self.in_braces():
                step.interface = self.parse_identifier()
        if self.parse_optional_keyword("attributes"):
            attributes = self.parse_attribute()
            if not isinstance(attributes, DictionaryAttr):
                self.raise_error("expected a dictionary of attributes")
            step.attributes = dict(attributes.data)
        if self._option("filter_result_type"):
            step.result_type = self._at_type().parse_type()
        if self._option("filter_operand_types"):
            raise InvalidInput("'filter_operand_types' needs an mlir-opt", step.location)
        self.parse_keyword("in")
        self._target(step)

    def _tile(self, step: Step) -> None:
        self._target(step)
        self.parse_keyword("tile_sizes")
        step.tile_sizes = self._integers()
        if self._option("interchange"):
            step.interchange = self._integers()

    def _tile_reduction(self, step: Step) -> None:
        self._target(step)
        if self._option("reduction_dims"):
            step.reduction_dims = self._integers()
        self.parse_keyword("by")
        self.parse_keyword("tile_sizes")
        self.parse_punctuation("=")
        step.tile_sizes = self._integers()

    def _target(self, step: Step) -> None:
        step.target = self._handle()

    def _option(self, name: str) -> bool:
        return bool(self.parse_optional_keyword(name) and self.parse_punctuation("="))

    def _integers(self) -> list[int]:
        why = ": sizes that are handles or scalable need an mlir-opt"
        return self.parse_comma_separated_list(
            self.Delimiter.SQUARE, lambda: self.parse_integer(allow_boolean=False, context_msg=why)
        )

    def _name(self) -> str:
        return self._parse_token(MLIRTokenKind.PERCENT_IDENT, "expected a handle").text

    def _handle(self) -> str:
        name = self._name()
        number = self._parse_optional_token(MLIRTokenKind.HASH_IDENT)
        return name + (number.text if number else "#0")

    def _result_group(self) -> list[str]:
        name = self._name()
        count = self.parse_integer() if self.parse_optional_punctuation(":") else 1
        if not 0 < count < 1 << 16:
            self.raise_error("expected a plausible number of results")
        return [f"{name}#{number}" for number in range(count)]

    def _handle_types(self) -> list[str | None]:
        types = self.parse_optional_comma_separated_list(self.Delimiter.PAREN, self._handle_type)
        return [self._handle_type()] if types is None else types

    def _at_type(self) -> "_Reader":
        """The reader to take the next type from: at its definition, if it is an alias."""
        reader = self
        # A definition must come before its use, so no chain of aliases is a circle.
        while self._aliases.get(reader._current_token.text, reader._start) < reader._start:
            start = self._aliases[reader._consume_token().text]
            reader = _Reader(self._text, start, reader._start, self._aliases)
        return reader

    def _handle_type(self) -> str | None:
        if (definition := self._at_type()) is not self:
            return definition._handle_type()
        token = self._consume_token()
        if token.text == "!transform.any_op":
            return None
        if token.text != "!transform.op":
            self.raise_error("expected '!transform.any_op' or '!transform.op<...>'", token.span)
        with self.in_angle_brackets():
            return self.parse_str_literal()
