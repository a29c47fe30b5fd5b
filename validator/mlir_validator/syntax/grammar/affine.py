"""Affine maps and sets as plain trees. MLIR's and xDSL's parsers simplify, at times wrongly."""

from collections.abc import Callable
from typing import NamedTuple, cast

from mlir_encodings.ir import (
    AffineBinary,
    AffineConstraint,
    AffineExpr,
    AffineMap,
    AffineSet,
    Dim,
    Symbol,
)
from mlir_encodings.ir.affine import AffineOperator
from mlir_validator.syntax import limits
from mlir_validator.syntax.grammar.scanner import VALUE, Scanner

_DIGITS = tuple("0123456789")


class _Tree(NamedTuple):
    expression: AffineExpr
    depth: int = 0
    has_dims: bool = False


class _Expressions:
    def __init__(self, scanner: Scanner, variable: Callable[[], Dim | Symbol]) -> None:
        self._scanner = scanner
        self._variable = variable

    def expression(self) -> AffineExpr:
        return self._sum().expression

    def constraint(self) -> AffineConstraint:
        left = self._sum()
        relation = next((sign for sign in "><=" if self._scanner.accept(sign)), None)
        if relation is None:
            raise self._scanner.invalid("expected '>=', '<=' or '=='")
        self._scanner.expect("=")
        right = self._sum()
        if relation == "<":
            left, right = right, left
        difference = left if right.expression == 0 else self._join("-", left, right)
        return AffineConstraint(difference.expression, relation == "=")

    def _sum(self) -> _Tree:
        tree = self._product()
        while True:
            if self._scanner.accept("+"):
                tree = self._join("+", tree, self._product())
            elif self._scanner.accept("-"):
                tree = self._join("-", tree, self._product())
            else:
                return tree

    def _product(self) -> _Tree:
        scanner = self._scanner
        tree = self._operand()
        while operator := (
            "*" if scanner.accept("*") else scanner.keyword("floordiv", "ceildiv", "mod")
        ):
            right = self._operand()
            if right.has_dims and (tree.has_dims or operator != "*"):
                raise scanner.invalid(f"non-affine expression: '{operator}' by a dimension")
            tree = self._join(cast(AffineOperator, operator), tree, right)
        return tree

    def _operand(self) -> _Tree:
        scanner = self._scanner
        negations = 0
        while scanner.accept("-"):
            negations += 1
        tree = self._atom()
        for _ in range(negations):
            if isinstance(tree.expression, int):
                tree = _Tree(-tree.expression)
            else:
                tree = self._join("*", tree, _Tree(-1))
        return tree

    def _atom(self) -> _Tree:
        scanner = self._scanner
        if scanner.accept("("):
            tree = self._sum()
            scanner.expect(")")
            return tree
        if scanner.sees(_DIGITS):
            return _Tree(scanner.integer())
        variable = self._variable()
        return _Tree(variable, 0, isinstance(variable, Dim))

    def _join(self, operator: AffineOperator, left: _Tree, right: _Tree) -> _Tree:
        depth = max(left.depth, right.depth) + 1
        if depth > limits.AFFINE_DEPTH:
            raise self._scanner.unsupported(
                f"an affine expression more than {limits.AFFINE_DEPTH} operators deep"
            )
        expression = AffineBinary(operator, left.expression, right.expression)
        return _Tree(expression, depth, left.has_dims or right.has_dims)


def map_or_set(scanner: Scanner) -> AffineMap | AffineSet:
    """What stands between the angle brackets of `affine_map<...>` or `affine_set<...>`."""
    dims = scanner.listed("()", scanner.word)
    symbols = scanner.listed("[]", scanner.word) if scanner.sees("[") else []
    variables: dict[str, Dim | Symbol] = {name: Dim(at) for at, name in enumerate(dims)}
    variables.update({name: Symbol(at) for at, name in enumerate(symbols)})
    if len(variables) != len(dims) + len(symbols):
        raise scanner.invalid("a dimension or symbol is declared twice")

    def variable() -> Dim | Symbol:
        if scanner.next_word() not in variables:
            raise scanner.invalid("expected a number, or a declared dimension or symbol")
        return variables[scanner.word()]

    expressions = _Expressions(scanner, variable)
    if scanner.accept("->"):
        results = scanner.listed("()", expressions.expression)
        return AffineMap(len(dims), len(symbols), tuple(results))
    scanner.expect(":")
    constraints = scanner.listed("()", expressions.constraint) or [AffineConstraint(0, True)]
    return AffineSet(len(dims), len(symbols), tuple(constraints))


class InlineMap:
    """Expressions over SSA values, as in the subscript `[%i + symbol(%n)]`.

    Values are numbered in order of first appearance, as MLIR numbers them.
    """

    def __init__(self, scanner: Scanner) -> None:
        self._scanner = scanner
        self._dims: list[tuple[str, int]] = []
        self._symbols: list[tuple[str, int]] = []
        self._known: dict[str, Dim | Symbol] = {}
        self._results: list[AffineExpr] = []

    @property
    def map(self) -> AffineMap:
        return AffineMap(len(self._dims), len(self._symbols), tuple(self._results))

    @property
    def operands(self) -> list[tuple[str, int]]:
        """The name and position of each value."""
        return self._dims + self._symbols

    def subscripts(self) -> None:
        self._scanner.listed("[]", self._result)

    def bounds(self, combiner: str) -> list[int]:
        """Reads `(a, max(b, c))`, and returns the size of each group."""

        def group() -> int:
            if self._scanner.keyword(combiner):
                return len(self._scanner.listed("()", self._result))
            self._result()
            return 1

        return self._scanner.listed("()", group)

    def _result(self) -> None:
        self._results.append(_Expressions(self._scanner, self._variable).expression())

    def _variable(self) -> Dim | Symbol:
        scanner = self._scanner
        is_symbol = bool(scanner.keyword("symbol"))
        if is_symbol:
            scanner.expect("(")
        position = scanner.position
        name = scanner.require(VALUE, "a value or a number")
        if is_symbol:
            scanner.expect(")")
        if name not in self._known:
            group = self._symbols if is_symbol else self._dims
            self._known[name] = Symbol(len(group)) if is_symbol else Dim(len(group))
            group.append((name, position))
        return self._known[name]
