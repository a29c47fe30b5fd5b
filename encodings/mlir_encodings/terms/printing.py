"""Terms as a person would write them, for proofs and error messages."""

from mlir_encodings.terms.core import SYMBOL_KINDS, Term, name_of
from mlir_encodings.terms.elements import value_of
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.terms.folds import Fold, Piece
from mlir_encodings.terms.integers import linear, linear_parts

_INFIX = {
    "and": "and", "product": "*", "div": "floordiv", "mod": "mod", "same": "==", "fadd": "+",
    "fmul": "*", "fdiv": "/", "fless": "<", "bit_and": "&", "bit_or": "|", "bit_xor": "^",
}  # fmt: skip
_DEEPEST = 8


def show(term: Term, depth: int = _DEEPEST) -> str:
    """Parts nested deeper than `depth` print as `...`, since a graph can unfold exponentially."""
    if term.is_literal:
        return str(literal_value(term)).lower()
    if term.kind in SYMBOL_KINDS:
        return name_of(term).partition("!")[0]
    if term.kind in ("value", "pack"):
        return show(term.args[0], depth)
    if term.kind == "combine":
        return show(value_of(term), depth)
    if depth == 0:
        return "..."
    if term.kind == "sum":
        return _show_sum(term, depth - 1)
    if term.kind in ("le", "zero"):
        constant, coefficients = linear_parts(term.args[0])
        left = linear(0, {atom: n for atom, n in coefficients.items() if n > 0})
        right = left - term.args[0]
        relation = "==" if term.kind == "zero" else "<" if constant == 1 else "<="
        right = right + 1 if relation == "<" else right
        return f"{show(left, depth - 1)} {relation} {show(right, depth - 1)}"
    if term.kind in ("fold", "result"):
        return _show_fold(Fold.of(term), depth - 1)
    if term.kind in _INFIX:
        parts = [_operand(argument, depth - 1, term.kind == "and") for argument in term.args]
        return f" {_INFIX[term.kind]} ".join(parts)
    if term.kind == "choice":
        return "choice"
    parts = [show(argument, depth - 1) for argument in term.args]
    if term.kind == "read":
        return f"{parts[0]}[{', '.join(parts[1:])}]" if parts[1:] else parts[0]
    if term.kind == "ite":
        return f"({parts[1]} if {parts[0]} else {parts[2]})"
    if term.kind == "multiple":
        return f"{parts[1]} divides {parts[0]}"
    if term.kind == "wrap":
        return f"{'i' if term.data[1] else 'u'}{term.data[0]}({parts[0]})"
    return f"{term.data.name if term.kind == 'function' else term.kind}({', '.join(parts)})"


def _operand(term: Term, depth: int, bare: bool = False) -> str:
    compound = term.kind == "sum" or term.kind in _INFIX
    return f"({show(term, depth)})" if compound and not bare else show(term, depth)


def _show_sum(term: Term, depth: int) -> str:
    constant, coefficients = linear_parts(term)
    parts = [
        (n, _operand(atom, depth, atom.kind == "product") + (f" * {abs(n)}" * (abs(n) != 1)))
        for atom, n in coefficients.items()
    ] + [(constant, str(abs(constant)))] * (constant != 0)
    parts.sort(key=lambda part: part[0] < 0)
    text = " ".join(f"{'-' if n < 0 else '+'} {part}" for n, part in parts)
    return text.removeprefix("+ ")


def show_domain(piece: Piece, depth: int = _DEEPEST) -> str:
    ranges = [
        show(name) if name.high - name.low >= 2**32 else f"{show(name)} in {name.low}..{name.high}"
        for name in piece.variables
    ]
    guard = "" if piece.guard.kind == "bool" else f" where {show(piece.guard, depth)}"
    return (", ".join(ranges) or "one point") + guard


def _show_fold(fold: Fold, depth: int) -> str:
    pieces = [
        f"{', '.join(show(step, depth) for step in piece.steps)} over {show_domain(piece, depth)}"
        for piece in fold.pieces[:4]
    ] + ["..."] * (len(fold.pieces) > 4)
    initial = ", ".join(show(start, depth) for start in fold.initial)
    return f"fold({'; then '.join(pieces)}; from {initial})"
