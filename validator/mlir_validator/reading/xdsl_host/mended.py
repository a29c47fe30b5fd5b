"""xDSL's parser, with its affine expressions, scopes and errors mended."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from xdsl.context import Context
from xdsl.dialects.builtin import IndexType
from xdsl.ir import Dialect, Region, SSAValue, affine
from xdsl.parser import Parser, UnresolvedOperand
from xdsl.utils.exceptions import ParseError
from xdsl.utils.lexer import Span

from mlir_encodings import ir
from mlir_encodings.errors import InvalidInput, LocatedError, Location
from mlir_validator.reading import limits
from mlir_validator.reading.syntax.affine import InlineMap, map_or_set
from mlir_validator.reading.syntax.operations import Use
from mlir_validator.reading.syntax.scanner import Scanner

_KINDS = {
    "+": affine.AffineBinaryOpKind.Add,
    "*": affine.AffineBinaryOpKind.Mul,
    "mod": affine.AffineBinaryOpKind.Mod,
    "floordiv": affine.AffineBinaryOpKind.FloorDiv,
    "ceildiv": affine.AffineBinaryOpKind.CeilDiv,
}


def _whole_arith() -> Dialect:
    from mlir_validator.reading.xdsl_host.missing_ops import ARITH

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
        raise InvalidInput(first_line(error), locate(position())) from error


class _Scope(dict[str, Any]):
    """xDSL copies all visible names for each region, which takes quadratic time."""

    def copy(self) -> "_Scope":
        return self


class MendedParser(Parser):
    def __init__(self, context: Context, text: str, locate: Callable[[int], Location]) -> None:
        super().__init__(context, text)
        self.ssa_values = _Scope()
        self._scanner = Scanner(text, locate)

    def parse_optional_region(
        self, arguments: Sequence[Parser.Argument] | None = None
    ) -> Region | None:
        visible = len(self.ssa_values)
        region = super().parse_optional_region(arguments)
        while len(self.ssa_values) > visible:
            self.ssa_values.popitem()
        return region

    def unresolved(self, use: Use) -> UnresolvedOperand:
        name, _, index = use[0].partition("#")
        span = Span(use[1], use[1] + len(name), self.lexer.input)
        return UnresolvedOperand(span, int(index or 0))

    def _map_or_set(self) -> ir.AffineMap | ir.AffineSet:
        self._scanner.position = self.pos
        found = map_or_set(self._scanner)
        self._resume_from(self._scanner.position)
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
        self._resume_from(self._scanner.position)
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
