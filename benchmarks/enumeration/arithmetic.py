"""Values at a tiny width. They stay unevaluated until they matter, which keeps the search small."""

import operator
from collections.abc import Callable, Hashable
from typing import Any

from .search import Known, ask

POISON = None
Value = int | None
Term = Value | tuple[Any, ...]
"""A value, `("input", key)`, `("select", condition, then, otherwise)` or `(op, flag, x, y)`."""

_OPS: dict[str, Callable[[int, int], int]] = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "andi": operator.and_,
    "ori": operator.or_,
    "xori": operator.xor,
    "shli": operator.lshift,
    "divui": operator.floordiv,
    "minui": min,
    "maxsi": max,
    "poisoned by": lambda value, _: value,
}


def unknown(*key: Hashable) -> Term:
    return ("input", key)


def refines(source: Value, target: Value) -> bool:
    return source is POISON or source == target


class Arithmetic:
    def __init__(self, width: int, has_poison: bool = True) -> None:
        self.width, self.modulus = width, 1 << width
        self.poison: Value = POISON if has_poison else 0
        self.values: list[Value] = [*range(self.modulus), *[POISON] * has_poison]

    def signed(self, bits: int) -> int:
        return bits - self.modulus if 2 * bits >= self.modulus else bits

    def apply(self, op: str, flag: str, left: int, right: int) -> Value:
        if op == "shli" and right >= self.width:
            return self.poison
        is_signed = op == "maxsi" or flag == "nsw"
        if is_signed:
            left, right = self.signed(left), right if op == "shli" else self.signed(right)
        exact = _OPS[op](left, right)
        bits = exact % self.modulus
        wraps = exact != (self.signed(bits) if is_signed else bits)
        return POISON if flag and wraps and self.poison is POISON else bits

    def evaluate(self, term: Term, known: Known) -> Value:
        if not isinstance(term, tuple):
            return term
        if term[0] == "input":
            return ask(known, term[1], self.values)
        if term[0] == "select":
            condition = self.evaluate(term[1], known)
            if condition is None:
                return POISON
            return self.evaluate(term[2] if condition & 1 else term[3], known)
        left = self.evaluate(term[2], known)
        if left is None or (right := self.evaluate(term[3], known)) is None:
            return POISON
        return self.apply(term[0], term[1], left, right)
