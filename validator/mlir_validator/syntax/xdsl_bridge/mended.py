"""xDSL's parser, with its affine expressions, constants, labels, scopes and errors mended.

No other module uses xDSL's private members, which any release may change.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, cast

from xdsl.context import Context
from xdsl.dialect_interfaces.op_asm import OpAsmDialectInterface
from xdsl.dialects.builtin import (
    AnyDenseElement,
    BytesAttr,
    DenseIntOrFPElementsAttr,
    IndexType,
    RankedStructure,
)
from xdsl.ir import Attribute, Dialect, Operation, Region, SSAValue, affine
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Span
from xdsl.utils.mlir_lexer import MLIRToken, MLIRTokenKind

from mlir_encodings import ir
from mlir_encodings.errors import InvalidInput, LocatedError, Location
from mlir_validator.syntax import limits
from mlir_validator.syntax.grammar.affine import InlineMap, map_or_set
from mlir_validator.syntax.grammar.attributes import AttributeSyntax
from mlir_validator.syntax.grammar.operations import Use
from mlir_validator.syntax.xdsl_bridge.printing import syntax_of
from mlir_validator.system.failures import is_our_fault

_KINDS = {
    "+": affine.AffineBinaryOpKind.Add,
    "*": affine.AffineBinaryOpKind.Mul,
    "mod": affine.AffineBinaryOpKind.Mod,
    "floordiv": affine.AffineBinaryOpKind.FloorDiv,
    "ceildiv": affine.AffineBinaryOpKind.CeilDiv,
}


def _whole_arith() -> Dialect:
    from mlir_validator.syntax.dialects.arith_for_xdsl import ARITH

    return ARITH


def context_with(plugin_dialects: Sequence[Dialect]) -> Context:
    """A context that imports each of xDSL's dialects when it is first named."""
    from xdsl.dialects import get_all_dialects

    context = Context(allow_unregistered=True)
    own = {dialect.name: dialect for dialect in plugin_dialects}
    for dialect in own.values():
        context.load_dialect(dialect)
    for name, factory in get_all_dialects().items():
        if name not in own:
            context.register_dialect(name, _whole_arith if name == "arith" else factory)
    return context


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


@contextmanager
def located_errors(
    locate: Callable[[int], Location], position: Callable[[], int]
) -> Iterator[None]:
    """xDSL meets bad input with assertions and errors of every kind, not just `ParseError`."""
    try:
        yield
    except (LocatedError, MemoryError):
        raise
    except ParseError as error:
        raise InvalidInput(error.msg, locate(error.span.start)) from None
    except RecursionError:
        raise InvalidInput(limits.TOO_DEEP, locate(position())) from None
    except Exception as error:
        if is_our_fault(error):
            raise
        raise InvalidInput(first_line(error), locate(position())) from error


class _Scope(dict[str, Any]):
    """xDSL copies all visible names for each region, which takes quadratic time."""

    def copy(self) -> "_Scope":
        return self


class _Label(Span[str]):
    """xDSL refuses a block whose name is a number, so it is shown another name."""

    @property
    def text(self) -> str:
        return f"^numbered.{super().text[1:]}"


class MendedParser(Parser):
    """Reads the text of `scanner`, which reads the parts that xDSL gets wrong."""

    def __init__(self, context: Context, scanner: AttributeSyntax) -> None:
        super().__init__(context, scanner.text)
        self.ssa_values = _Scope()
        self._scanner = scanner
        self._resource_keys: dict[tuple[str, str], str] = {}
        self._xdsl_types: dict[ir.Type, Attribute] = {}
        self._our_types: dict[int, tuple[Attribute, ir.Type]] = {}

    def resume(self, position: int) -> None:
        self._resume_from(position)

    def op_class(self, name: str) -> type[Operation]:
        return super()._get_op_by_name(name)

    def parse_after_name(self, kind: type[Operation], is_generic: bool) -> Operation:
        self._parser_state.dialect_stack.append(kind.dialect_name())
        op = self._parse_generic_operation(kind) if is_generic else kind.parse(self)
        self._parser_state.dialect_stack.pop()
        return op

    def own_form(self, name: str) -> Callable[[Parser], Operation] | None:
        """What is to read the custom form of an op in place of its class."""
        return None

    def _get_op_by_name(self, name: str) -> type[Operation]:
        kind = self.op_class(name)
        if self._current_token.text == "(" or not (parse := self.own_form(name)):
            return kind
        return cast(type[Operation], SimpleNamespace(parse=parse, dialect_name=kind.dialect_name))

    def defined_value(self, operand: UnresolvedOperand) -> SSAValue:
        """For an op that reads an operand without its type."""
        values: Sequence[SSAValue] = self.ssa_values.get(operand.operand_name, ())
        if operand.index >= len(values):
            self.raise_error("this value is used before it is defined", operand.span)
        return values[operand.index]

    def _parse_optional_operand_without_type(self) -> SSAValue | None:
        operand = self.parse_optional_unresolved_operand()
        return self.defined_value(operand) if operand else None

    def _parse_extended_type_or_attribute(self, name: str, is_type: bool) -> Attribute:  # type: ignore[override]
        """xDSL gets to read an alias that the scanner knows only if one of its ops uses it."""
        key = ("!" if is_type else "#") + name
        alias = self._scanner.aliases.get(key)
        if alias and key not in self.attribute_aliases:
            position = self.pos
            self.resume(alias.start)
            self.attribute_aliases[key] = self.parse_attribute()
            self.resume(position)
        return super()._parse_extended_type_or_attribute(name, is_type)  # type: ignore[call-overload,no-any-return]

    def _parse_alias_def(self) -> None:
        start = self.pos
        super()._parse_alias_def()  # type: ignore[no-untyped-call]
        self._scanner.position = start
        # If only xDSL can read it, that matters only where one of our forms uses it.
        with suppress(LocatedError):
            self._scanner.define_alias()

    def attribute_of(self, text: str, where: Location | None = None) -> Attribute:
        """The type or attribute that `text` spells."""

        def locate(_: int) -> Location:
            return where or self._scanner.locate(self.pos)

        with located_errors(locate, lambda: 0):
            return MendedParser(self.ctx, AttributeSyntax(text, locate)).parse_attribute()

    def xdsl_type(self, type: ir.Type, where: Location | None = None) -> Attribute:
        found = self._xdsl_types.get(type)
        if found is None:
            found = self._xdsl_types[type] = self.attribute_of(str(type), where)
            self._our_types[id(found)] = found, type
        return found

    def our_type(self, type: Attribute) -> ir.Type:
        if id(type) not in self._our_types:
            self._our_types[id(type)] = type, self.syntax_of(type).type()
        return self._our_types[id(type)][1]

    def parse_optional_region(
        self, arguments: Sequence[Parser.Argument] | None = None
    ) -> Region | None:
        visible = len(self.ssa_values)
        region = super().parse_optional_region(arguments)
        while len(self.ssa_values) > visible:
            self.ssa_values.popitem()
        return region

    def _consume_token(self, expected_kind: MLIRTokenKind | None = None) -> MLIRToken:
        token = super()._consume_token(expected_kind)
        if token.kind is MLIRTokenKind.CARET_IDENT and token.text[1:].isdigit():
            return replace(token, span=_Label(token.span.start, token.span.end, token.span.input))
        return token

    def parse_dense_int_or_fp_elements_attr(
        self, type: RankedStructure[AnyDenseElement] | None
    ) -> DenseIntOrFPElementsAttr:
        """xDSL takes a float's bits in hex for its value, and a byte of `i1`s for one of them."""
        start = self._scanner.position = self.pos
        if not self._scanner.sees("<"):
            self.raise_error("expected '<'")
        has_hex = "0x" in self._scanner.bracketed_text()
        self.resume(self._scanner.position)
        whole = type or (self.parse_punctuation(":") and self._parse_dense_literal_type())
        count, size = math.prod(whole.get_shape()), whole.element_type.compile_time_size
        if count * size > limits.EXPANDED_BYTES:
            self.raise_error("this constant is too large for xDSL, which holds each element", start)
        ours = self.syntax_of(whole).type()
        found = self._scanner.elements("dense", start, ours) if has_hex else None
        if isinstance(found, ir.Elements) and found.values:
            if isinstance(found.type.element, ir.FloatType):
                data = b"".join(bits.to_bytes(size, "little") for bits in found.values)
                data *= count // len(found.values)
                return DenseIntOrFPElementsAttr(whole, BytesAttr(data))
            if found.type.element == ir.IntegerType(1):
                return DenseIntOrFPElementsAttr.from_list(cast(Any, whole), found.values)
        self.resume(start)
        return super().parse_dense_int_or_fp_elements_attr(type)

    def _parse_dialect_resource_handle(
        self, dialect_name: str, interface: OpAsmDialectInterface
    ) -> str:
        """xDSL renames a resource if an earlier text used its name, but only where it is first."""
        name = dialect_name, self.parse_identifier(context_msg=" for resource handle")
        if name not in self._resource_keys:
            self._resource_keys[name] = interface.declare_resource(name[1])
        return self._resource_keys[name]

    def _parse_external_resources(self) -> None:
        """They hold such things as a crash reproducer's pipeline, and no part of the program."""
        self._scanner.position = self.pos
        self._scanner.bracketed_text()
        self.resume(self._scanner.position)

    def syntax_of(self, attribute: Attribute) -> AttributeSyntax:
        return syntax_of(attribute, lambda _: self._scanner.locate(self.pos))

    def unresolved(self, use: Use) -> UnresolvedOperand:
        name, _, index = use[0].partition("#")
        span = Span(use[1], use[1] + len(name), self.lexer.input)
        return UnresolvedOperand(span, int(index or 0))

    def _map_or_set(self) -> ir.AffineMap | ir.AffineSet:
        self._scanner.position = self.pos
        found = map_or_set(self._scanner)
        self.resume(self._scanner.position)
        return found

    def parse_affine_map(self) -> affine.AffineMap:
        found = self._map_or_set()
        if not isinstance(found, ir.AffineMap):
            self.raise_error("expected an affine map")
        return xdsl_map(found)

    def parse_affine_set(self) -> affine.AffineSet:
        found = self._map_or_set()
        if not isinstance(found, ir.AffineSet):
            self.raise_error("expected an affine set")
        return affine.AffineSet(
            found.dims, found.symbols, tuple(map(_constraint, found.constraints))
        )

    def parse_affine_map_of_ssa_ids(self) -> tuple[affine.AffineMap, Sequence[SSAValue[IndexType]]]:
        self._scanner.position = self.pos
        inline = InlineMap(self._scanner)
        inline.subscripts()
        self.resume(self._scanner.position)
        operands = [self.resolve_operand(self.unresolved(u), IndexType()) for u in inline.operands]
        return xdsl_map(inline.map), operands


def xdsl_map(found: ir.AffineMap) -> affine.AffineMap:
    return affine.AffineMap(found.dims, found.symbols, tuple(map(_expression, found.results)))


def _constraint(constraint: ir.AffineConstraint) -> affine.AffineConstraintExpr:
    kind = affine.AffineConstraintKind.eq if constraint.equality else affine.AffineConstraintKind.ge
    left, zero = _expression(constraint.expression), _expression(0)
    return affine.AffineConstraintExpr(kind, left, zero, canonicalize=False)


def _expression(tree: ir.AffineExpr) -> affine.AffineExpr:
    """Built without xDSL's operators, which simplify."""
    match tree:
        case ir.Dim(position):
            return affine.AffineDimExpr(position)
        case ir.Symbol(position):
            return affine.AffineSymExpr(position)
        case ir.AffineBinary("-", left, right):
            negated = -right if isinstance(right, int) else ir.AffineBinary("*", right, -1)
            return _expression(ir.AffineBinary("+", left, negated))
        case ir.AffineBinary(operator, left, right):
            return affine.AffineBinaryOpExpr(
                _KINDS[operator], _expression(left), _expression(right)
            )
    return affine.AffineConstantExpr(tree)
