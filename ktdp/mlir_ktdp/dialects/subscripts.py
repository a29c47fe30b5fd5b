"""Subscripts as affine trees whose leaves are SSA values, and their syntax.

Ops store subscripts as maps over a list of values. Builders and passes work on trees of values
instead, so a position can't go stale. The trees are built without `AffineExpr`'s operators, which
simplify, sometimes wrongly.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import IndexType
from xdsl.ir import SSAValue
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    AffineSymExpr,
)
from xdsl.ir.affine import AffineBinaryOpKind as Kind
from xdsl.parser import Parser
from xdsl.printer import Printer

_DIVISIONS = {"floordiv": Kind.FloorDiv, "ceildiv": Kind.CeilDiv, "mod": Kind.Mod}
_MINUS_ONE = AffineConstantExpr(-1)
# Trees are walked recursively, here and in xDSL.
_MAX_TERMS = 128


@dataclass(frozen=True)
class Use(AffineExpr):
    """A captured or intermediate variable."""

    value: SSAValue

    def is_pure_affine(self) -> bool:
        return True

    def __str__(self) -> str:
        return f"%{self.value.name_hint or '?'}"


def plus(lhs: AffineExpr, rhs: AffineExpr | int) -> AffineExpr:
    if isinstance(rhs, int):
        return plus(lhs, AffineConstantExpr(rhs)) if rhs else lhs
    return AffineBinaryOpExpr(Kind.Add, lhs, rhs)


def negated(expr: AffineExpr) -> AffineExpr:
    if isinstance(expr, AffineConstantExpr):
        return AffineConstantExpr(-expr.value)
    return AffineBinaryOpExpr(Kind.Mul, expr, _MINUS_ONE)


def substitute(expr: AffineExpr, leaves: Mapping[AffineExpr, AffineExpr]) -> AffineExpr:
    if isinstance(expr, AffineBinaryOpExpr):
        lhs, rhs = substitute(expr.lhs, leaves), substitute(expr.rhs, leaves)
        return AffineBinaryOpExpr(expr.kind, lhs, rhs)
    return leaves.get(expr, expr)


def captures(exprs: Iterable[AffineExpr], variables: Sequence[SSAValue] = ()) -> list[SSAValue]:
    """The values that `exprs` use, apart from `variables`, in order of first appearance."""
    used = (leaf.value for expr in exprs for leaf in expr.post_order() if isinstance(leaf, Use))
    return [value for value in dict.fromkeys(used) if value not in variables]


def to_map(exprs: Iterable[AffineExpr], values: Sequence[SSAValue]) -> AffineMap:
    dims: dict[AffineExpr, AffineExpr] = {Use(v): AffineDimExpr(i) for i, v in enumerate(values)}
    return AffineMap(len(values), 0, tuple(substitute(expr, dims) for expr in exprs))


def from_map(map: AffineMap, values: Sequence[SSAValue]) -> list[AffineExpr]:
    inputs: list[AffineExpr] = [AffineDimExpr(i) for i in range(map.num_dims)]
    inputs += [AffineSymExpr(i) for i in range(map.num_symbols)]
    uses = {leaf: Use(value) for leaf, value in zip(inputs, values, strict=False)}
    return [substitute(expr, uses) for expr in map.results]


class SubscriptParser:
    """Reads subscripts in which `binders` shadow the names of the enclosing scope."""

    def __init__(self, parser: Parser, binders: Mapping[str, SSAValue]) -> None:
        self._parser = parser
        self._binders = binders
        self._terms = 0

    def bracketed(self) -> list[AffineExpr]:
        return self._parser.parse_comma_separated_list(Parser.Delimiter.SQUARE, self.expression)

    def expression(self) -> AffineExpr:
        self._terms = 0
        return self._sum()

    def name(self) -> SSAValue:
        operand = self._parser.parse_unresolved_operand("expected a subscript")
        if operand.operand_name not in self._binders:
            return self._parser.resolve_operand(operand, IndexType())
        if operand.index:
            self._parser.raise_error("an intermediate variable is a single value", operand.span)
        return self._binders[operand.operand_name]

    def _sum(self) -> AffineExpr:
        expr = self._product()
        while True:
            if self._parser.parse_optional_punctuation("+"):
                expr = plus(expr, self._product())
            elif self._parser.parse_optional_punctuation("-"):
                expr = plus(expr, negated(self._product()))
            else:
                return expr

    def _product(self) -> AffineExpr:
        expr = self._primary()
        while kind := self._product_operator():
            start = self._parser.pos
            rhs = self._primary()
            if captures([rhs]) and (kind != Kind.Mul or captures([expr])):
                message = f"non-affine subscript: '{kind.get_token()}' needs a constant operand"
                self._parser.raise_error(message, start)
            expr = AffineBinaryOpExpr(kind, expr, rhs)
        return expr

    def _product_operator(self) -> Kind | None:
        if self._parser.parse_optional_punctuation("*"):
            return Kind.Mul
        found = (k for word, k in _DIVISIONS.items() if self._parser.parse_optional_keyword(word))
        return next(found, None)

    def _primary(self) -> AffineExpr:
        parser = self._parser
        self._terms += 1
        if self._terms > _MAX_TERMS:
            parser.raise_error(f"a subscript may have at most {_MAX_TERMS} terms")
        if parser.parse_optional_punctuation("("):
            expr = self._sum()
            parser.parse_punctuation(")", " in a subscript")
            return expr
        if parser.parse_optional_punctuation("-"):
            return negated(self._primary())
        start = parser.pos
        number = parser.parse_optional_integer(allow_boolean=False, allow_negative=False)
        if number is None:
            return Use(self.name())
        if number >= 2**63:
            parser.raise_error("the constant is too large for an index", start)
        return AffineConstantExpr(number)


def print_subscripts(printer: Printer, exprs: Iterable[AffineExpr]) -> None:
    with printer.in_square_brackets():
        printer.print_list(exprs, lambda expr: print_subscript(printer, expr))


def print_subscript(printer: Printer, expr: AffineExpr) -> None:
    _spell(expr, printer.print_string, printer.print_operand, 0)


def subscript_text(expr: AffineExpr) -> str:
    """A subscript as the user wrote it, for messages."""
    parts: list[str] = []
    _spell(expr, parts.append, lambda value: parts.append(str(Use(value))), 0)
    return "".join(parts)


def _spell(
    expr: AffineExpr, text: Callable[[str], None], value: Callable[[SSAValue], None], binding: int
) -> None:
    """Uses the fewest parentheses that read back as the same tree."""
    if isinstance(expr, Use):
        return value(expr.value)
    if not isinstance(expr, AffineBinaryOpExpr):
        return text(str(expr))
    strength = 0 if expr.kind == Kind.Add else 1
    token, rhs = expr.kind.get_token(), expr.rhs
    if expr.kind == Kind.Add and (subtrahend := _subtrahend(rhs)) is not None:
        token, rhs = "-", subtrahend
    text("(" if strength < binding else "")
    _spell(expr.lhs, text, value, strength)
    text(f" {token} ")
    _spell(rhs, text, value, strength + 1)
    text(")" if strength < binding else "")


def _subtrahend(expr: AffineExpr) -> AffineExpr | None:
    if isinstance(expr, AffineConstantExpr) and expr.value < 0:
        return negated(expr)
    if isinstance(expr, AffineBinaryOpExpr) and negated(expr.lhs) == expr:
        return expr.lhs
    return None
