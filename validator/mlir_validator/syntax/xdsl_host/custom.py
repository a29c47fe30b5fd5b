"""Reads custom syntax with no MLIR installed: by our own forms, else by xDSL's dialects."""

from collections.abc import Sequence

from xdsl.dialects.builtin import UnregisteredOp
from xdsl.ir import Attribute, Dialect, Operation

from mlir_encodings import ir
from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.syntax.checks import check
from mlir_validator.syntax.dialects import affine, control, linalg, scalars, shaped, vector  # noqa: F401
from mlir_validator.syntax.dialects.registry import FORMS
from mlir_validator.syntax.grammar.operations import Draft
from mlir_validator.syntax.source import Source
from mlir_validator.syntax.tools import HOW_TO_GET_A_READER
from mlir_validator.syntax.upgrades import upgrade
from mlir_validator.syntax.xdsl_host.conversion import Conversion
from mlir_validator.syntax.xdsl_host.host import DraftedOp, HostParser
from mlir_validator.syntax.xdsl_host.mended import context_with, located_errors

_DEFAULT_DIALECTS = ("builtin", "func")


class _CustomParser(HostParser):
    def __init__(self, text: str, source: Source, dialects: Sequence[Dialect]) -> None:
        super().__init__(context_with(dialects), text, source.location, source.resources())
        self._plugin_ops = {op.name for dialect in dialects for op in dialect.operations}
        self._to_verify: list[Operation] = []

    def read(self) -> list[Operation]:
        ops = super().read()
        for op in self._to_verify:
            with located_errors(self.syntax.locate, lambda op=op: self.offsets[op]):  # type: ignore[misc]
                # `verify` alone would put a message of its own in place of the op's.
                op.verify_()
                op.verify(verify_nested_ops=False)
        return ops

    def _parse_extended_type_or_attribute(self, name: str, is_type: bool) -> Attribute:  # type: ignore[override]
        """xDSL gets to read an alias's definition only if one of its ops uses it."""
        key = ("!" if is_type else "#") + name
        alias = self.syntax.aliases.get(key)
        if alias and key not in self.attribute_aliases:
            position = self.pos
            self._resume_from(alias.start)
            self.attribute_aliases[key] = self.parse_attribute()
            self._resume_from(position)
        return super()._parse_extended_type_or_attribute(name, is_type)  # type: ignore[call-overload,no-any-return]

    def _unnamed_operation(self) -> Operation:
        syntax = self.syntax
        start = syntax.position
        if syntax.sees('"'):
            name = syntax.string()
            if name not in self._plugin_ops:
                syntax.position = start
                return super()._unnamed_operation()
            self.resume()
            return self._registered(self._parse_generic_operation(self._get_op_by_name(name)))
        if not syntax.next_word():
            raise syntax.invalid("expected an operation", start)
        word = syntax.word()
        for name in word, *(f"{dialect}.{word}" for dialect in _DEFAULT_DIALECTS):
            if name in FORMS:
                draft = Draft(name)
                FORMS[name](syntax, draft)
                return self.drafted(draft)
        return self._by_xdsl(word, start)

    def _by_xdsl(self, name: str, start: int) -> Operation:
        stack = self._parser_state.dialect_stack
        kind = self.ctx.get_optional_op(name, dialect_stack=stack)
        advice = f"the custom form of '{name}' cannot be read; {HOW_TO_GET_A_READER}"
        if kind is None or issubclass(kind, UnregisteredOp):
            raise self.syntax.invalid(advice, start)
        self.resume()
        stack.append(kind.dialect_name())
        try:
            with located_errors(self.syntax.locate, lambda: self.pos):
                op = kind.parse(self)
        except InvalidInput as error:
            if kind.name in self._plugin_ops or HOW_TO_GET_A_READER in error.message:
                raise
            raise InvalidInput(f"{error.message}: {advice}", error.location) from None
        stack.pop()
        return self._registered(op)

    def _registered(self, op: Operation) -> Operation:
        self.syntax.position = self.pos
        if op.name in self._plugin_ops:
            self._to_verify.append(op)
        return op

    def describe(self, op: Operation) -> Draft:
        if isinstance(op, DraftedOp):
            return super().describe(op)
        held = {**op.attributes, **op.properties}
        with located_errors(self.syntax.locate, lambda: self.offsets.get(op, 0)):
            attributes = {name: self.syntax_of(each).attribute() for name, each in held.items()}
        return Draft(op.name, attributes=attributes, discardable=set(op.attributes))


def read_directly(source: Source, dialects: Sequence[Dialect]) -> ir.Op:
    with located_errors(lambda _: Location(source.name), lambda: 0):
        parser = _CustomParser(source.without_schedules(), source, dialects)
    module = Conversion(parser, source).module()
    upgrade(module, source.content)
    check(module)
    return module
