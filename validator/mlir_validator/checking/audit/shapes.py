"""A rewrite, cut down to what its simplifier may have looked at. Many rewrites share one shape.

What lies below the cut is an unknown within its interval. If the shape holds, so does the rewrite.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from mlir_encodings.ir import FloatType
from mlir_encodings.terms import BOOL, INT, Term, ties
from mlir_encodings.terms.core import Sort
from mlir_validator.checking.audit.meanings import Plain
from mlir_validator.checking.audit.watching import Rewrite

UNKNOWN = "unknown"
_COMMUTATIVE = frozenset({
    "and", "product", "min", "max", "bit_and", "bit_or", "bit_xor", "same", "fadd", "fmul", "fmax",
    "fmin", "fequal",
})  # fmt: skip
_FIRST_TWO_COMMUTE = frozenset({"fma", ties.MAXIMUM, ties.MINIMUM})
INTERPRETED = _COMMUTATIVE | _FIRST_TWO_COMMUTE | {
    "not", "ite", "sum", "wrap", "le", "zero", "multiple", "div", "mod", "quot", "rem", "pow2",
    "fneg", "fdiv", "fabs", "fsqrt", "fround", "fless", "is_nan", "is_negative", "fconvert",
    "to_float", "to_integer", "to_bits", "from_bits", "complex", "complex_part",
}  # fmt: skip
"""The kinds whose meaning a solver knows. To the simplifiers too, all others are unknowns."""
_DEPTHS = (0, 1, 2, 3, 5, math.inf)
_RESULT_DEPTH = 6
"""How much deeper than its operands a result is followed."""
_MOST_OPENED = 3000
_TOKENS = 2**32


class Node(NamedTuple):
    kind: str
    sort: Sort
    args: tuple[int, ...]
    """The positions of earlier nodes."""
    data: Any


class Shape(NamedTuple):
    nodes: tuple[Node, ...]
    plain: int
    result: int


def _is_open(term: Term | Plain) -> bool:
    """Whether there is anything in `term` for a solver to see."""
    return term.kind in INTERPRETED


def _operands(plain: Plain, depth: float) -> tuple[set[Term | Plain], set[Term | Plain]]:
    """The nodes that are opened, and all that are reached. Normal forms cost no depth."""
    opened, reached = set[Term | Plain](), set[Term | Plain]()
    level: list[Term | Plain] = [plain]
    flattened = {arg for arg in plain.args if arg.kind == plain.kind}
    while level and len(opened) <= _MOST_OPENED:
        pending, level = level, []
        for term in pending:
            reached.add(term)
            if term in opened or not _is_open(term):
                continue
            if isinstance(term, Plain) or term.kind in ("sum", "not") or term in flattened:
                opened.add(term)
                pending += term.args
            elif depth > 0:
                opened.add(term)
                level += term.args
        depth -= 1
    return opened, reached | set(level)


def _new_in(result: Term, reached: set[Term | Plain], depth: float) -> set[Term] | None:
    """The nodes of `result` above those that are `reached`. None if it needs a deeper cut."""
    new, level = set[Term](), {result}
    while level := {t for t in level if not (t.is_literal or t in reached or t in new)}:
        if depth < math.inf and (depth < 0 or not all(map(_is_open, level))):
            return None
        new.update(filter(_is_open, level))
        level, depth = {arg for term in filter(_is_open, level) for arg in term.args}, depth - 1
    return new


def _shape(rewrite: Rewrite, opened: set[Term | Plain]) -> Shape:
    nodes: dict[Node, int] = {}
    done: dict[tuple[Term | Plain, bool], int] = {}

    def position(term: Any, is_chosen: bool = False) -> int:
        """A number stands in for an element, and for a float that is only chosen."""
        is_float = isinstance(term.sort, FloatType)
        is_token = is_chosen if is_float else term.sort not in (INT, BOOL)
        if (term, is_token) in done:
            return done[term, is_token]
        kind, data, sort = term.kind, term.data, INT if is_token else term.sort
        if term in opened and (kind == "ite" or not is_token):
            args = [position(arg, is_token) for arg in term.args]
            if kind == "sum":
                args, weights = map(
                    list, zip(*sorted(zip(args, data[1], strict=True)), strict=True)
                )
                data = data[0], tuple(weights)
            swappable = len(args) if kind in _COMMUTATIVE else 2 * (kind in _FIRST_TWO_COMMUTE)
            node = Node(kind, sort, (*sorted(args[:swappable]), *args[swappable:]), data)
        elif term.is_literal and not is_token:
            node = Node(kind, sort, (), data)
        else:
            interval = (0, _TOKENS) if is_token else (term.low, term.high)
            node = Node(UNKNOWN, sort, (), (len(nodes), *interval))
        return done.setdefault((term, is_token), nodes.setdefault(node, len(nodes)))

    plain, result = (position(side, rewrite.plain.kind == "ite") for side in rewrite)
    return Shape(tuple(nodes), plain, result)


def shapes_of(rewrite: Rewrite) -> Iterator[tuple[Shape, bool]]:
    """Ever deeper cuts, each with whether it is the whole rewrite. They end early at a huge one."""
    for depth in _DEPTHS:
        opened, reached = _operands(rewrite.plain, depth)
        if len(opened) > _MOST_OPENED and depth > 0:
            return
        is_whole = not any(map(_is_open, reached - opened))
        new = _new_in(rewrite.result, reached, math.inf if is_whole else depth + _RESULT_DEPTH)
        if new is not None:
            yield _shape(rewrite, opened | new), is_whole
        if is_whole:
            return
