"""A shape as SMT-LIB that has a model only if its two sides can differ.

Its terms are made with no simplifier, and with loose intervals of their own.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from mlir_encodings.ir import I1, FloatType
from mlir_encodings.smtlib import BitVectorScript, IntegerScript, Script
from mlir_encodings.terms import BOOL, INT, TRUE, Term, integer
from mlir_encodings.terms.core import Sort, element_sort, make
from mlir_encodings.terms.floats import format_of
from mlir_validator.checking.audit.shapes import UNKNOWN, Node, Shape

_MOST_GATES = 200_000


def _interval(kind: str, args: Sequence[Term], data: Any) -> tuple[int, int]:
    sizes = [max(-arg.low, arg.high) for arg in args]
    match kind:
        case "min" | "max":
            pick = min if kind == "min" else max
            return pick(arg.low for arg in args), pick(arg.high for arg in args)
        case "pow2":
            return 1, 1 << data
        case "to_integer":
            return data[0], data[1] + 1
        case "wrap" if not data[1]:
            return 0, (1 << data[0]) - 1
        case "wrap":
            size = 1 << data[0] - 1
        case "to_bits" | "complex":
            size = 1 << format_of(args[0]).width * len(args) - 1
        case "sum":
            size = 1 + abs(data[0]) + sum(abs(n) * x for n, x in zip(data[1], sizes, strict=True))
        case "product":
            size = 1 + math.prod(sizes)
        case _:
            size = 2 << max(sizes).bit_length()
    return -size, size - 1


def _plain(kind: str, sort: Sort, *args: Term, data: Any = None) -> Term:
    if kind == "multiple":
        return _plain("zero", BOOL, _plain("mod", INT, *args))
    if kind == "pow2":
        args = (_plain("min", INT, _plain("max", INT, args[0], integer(0)), integer(data)),)
    return make(kind, sort, args, data, *(_interval(kind, args, data) if sort is INT else (0, 0)))


def _term(node: Node, earlier: Sequence[Term]) -> Term:
    if node.kind == "int":
        return integer(node.data)
    if node.kind != UNKNOWN:
        return _plain(node.kind, node.sort, *(earlier[at] for at in node.args), data=node.data)
    number, low, high = node.data
    if node.sort is INT:
        return make("variable", INT, (), (f"x{number}", low, high), low, high)
    is_float = isinstance(node.sort, FloatType)
    element = make("state", element_sort(node.sort if is_float else I1), (), (f"x{number}",))
    return make("value" if is_float else "poison", node.sort, (element,))


def _differ(plain: Term, result: Term) -> Term:
    if plain.sort is BOOL:
        if result is TRUE:
            return _plain("not", BOOL, plain)
        return _plain("ite", BOOL, plain, _plain("not", BOOL, result), result)
    if plain.sort is not INT:
        return _plain("not", BOOL, _plain("same", BOOL, plain, result))
    tests = [_plain("zero", BOOL, _plain("sum", INT, plain, result, data=(0, (1, -1))))]
    if plain.kind in ("to_bits", "complex"):  # The bits of a NaN are left open.
        tests += [_plain("is_nan", BOOL, part) for part in plain.args]
    parts = [_plain("not", BOOL, test) for test in tests]
    return _plain("and", BOOL, *parts) if parts[1:] else parts[0]


def scripts_of(shape: Shape) -> Iterator[Script]:
    """The ways to ask about it, the likeliest first. Call it in a term scope of its own."""
    terms: list[Term] = []
    for node in shape.nodes:
        terms.append(_term(node, terms))
    formula = _differ(terms[shape.plain], terms[shape.result])
    numbers = IntegerScript(formula, lambda _: True)
    is_for_bits = numbers.is_nonlinear and terms[shape.plain].kind == "wrap"
    if numbers.exact and not is_for_bits:
        yield numbers
    if (bits := BitVectorScript(formula)).gates <= _MOST_GATES:
        yield bits
    if is_for_bits or not numbers.exact:
        yield numbers
