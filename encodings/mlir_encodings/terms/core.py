"""Hash-consed terms: two terms built alike are one object, so `is` compares them.

Integers are mathematical, and each term knows an interval that holds its value. A machine
integer is a term under `wrap`, which vanishes when the interval shows that nothing wraps. That
is how index arithmetic becomes plain linear arithmetic without any assumption, and how the
bit-vector lowering finds its widths.
"""

from __future__ import annotations

import itertools
import operator
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, cast

from mlir_encodings.ir import FloatType, ScalarType
from mlir_encodings.lazy_dataclasses import dataclass


@dataclass(frozen=True, slots=True, eq=False)
class ElementSort:
    """A value of `type` together with its poison bit. `element_sort` makes each just once."""

    type: ScalarType


@cache
def element_sort(type: ScalarType) -> ElementSort:
    return ElementSort(type)


BOOL = "bool"
INT = "int"
COMPOUND = "compound"
"""The sort of arrays and folds, which are only ever read from."""

Sort = str | FloatType | ElementSort


class Term:
    """A node of the term graph. Build terms with operators and constructors, never directly.

    Integer terms take `+ - * // %` and `< <= > >=`; Boolean ones take `& | ~`. Equality is
    `.eq()`, since `==` has to stay identity for hashing.
    """

    __slots__ = ("args", "data", "free", "high", "kind", "low", "serial", "sort")

    kind: str
    sort: Sort
    args: tuple[Term, ...]
    data: Any
    low: int
    high: int
    free: frozenset[Term]
    """The variables, states and arrays that the term depends on."""
    serial: int
    """Orders the arguments of commutative operators."""

    def __bool__(self) -> bool:
        raise TypeError("a term has no truth value: compare it with `is TRUE` or `is FALSE`")

    @property
    def constant(self) -> int | None:
        """The value of an integer literal, else None."""
        return self.low if self.kind == "int" else None

    @property
    def is_literal(self) -> bool:
        return self.kind in ("int", "bool", "float")

    def __add__(self, other: Term | int) -> Term:
        return OPERATORS.add(self, lift(other))

    __radd__ = __add__

    def __sub__(self, other: Term | int) -> Term:
        return OPERATORS.add(self, lift(other), -1)

    def __rsub__(self, other: int) -> Term:
        return OPERATORS.add(lift(other), self, -1)

    def __neg__(self) -> Term:
        return OPERATORS.add(ZERO, self, -1)

    def __mul__(self, other: Term | int) -> Term:
        return OPERATORS.multiply(self, lift(other))

    __rmul__ = __mul__

    def __floordiv__(self, other: Term | int) -> Term:
        return OPERATORS.floor_div(self, lift(other))

    def __mod__(self, other: Term | int) -> Term:
        return OPERATORS.floor_mod(self, lift(other))

    def __le__(self, other: Term | int) -> Term:
        return OPERATORS.at_most(self, lift(other), 0)

    def __lt__(self, other: Term | int) -> Term:
        return OPERATORS.at_most(self, lift(other), 1)

    def __ge__(self, other: Term | int) -> Term:
        return OPERATORS.at_most(lift(other), self, 0)

    def __gt__(self, other: Term | int) -> Term:
        return OPERATORS.at_most(lift(other), self, 1)

    def eq(self, other: Term | int) -> Term:
        """Equality. Floats are compared bit for bit, with all NaNs alike."""
        return OPERATORS.equal(self, lift(other))

    def ne(self, other: Term | int) -> Term:
        return ~self.eq(other)

    def __and__(self, other: Term) -> Term:
        return OPERATORS.all_of((self, other))

    def __or__(self, other: Term) -> Term:
        return OPERATORS.any_of((self, other))

    def __invert__(self) -> Term:
        return OPERATORS.negate(self)

    def implies(self, other: Term) -> Term:
        return ~self | other

    def __repr__(self) -> str:
        return OPERATORS.show(self)


class _Operators:
    """The functions behind `Term`'s operators. They need `Term`, so the package sets them."""

    add: Callable[..., Term]
    multiply: Callable[[Term, Term], Term]
    floor_div: Callable[[Term, Term], Term]
    floor_mod: Callable[[Term, Term], Term]
    at_most: Callable[[Term, Term, int], Term]
    equal: Callable[[Term, Term], Term]
    all_of: Callable[[Iterable[Term]], Term]
    any_of: Callable[[Iterable[Term]], Term]
    negate: Callable[[Term], Term]
    show: Callable[[Term], str]


OPERATORS = _Operators()


@dataclass(frozen=True, slots=True)
class Kind:
    """What the generic passes need to know about one kind of node."""

    rebuild: Callable[[Term, Sequence[Term]], Term]
    """The node again over new arguments, simplified."""
    evaluate: Callable[[Term, Sequence[Any]], Any]
    """The node's value, given the Python values of its arguments."""
    unsigned: Callable[[Term], Term] | None = None
    """For a float, a simpler node that differs at most in the sign of a zero."""


KINDS: dict[str, Kind] = {}
SYMBOL_KINDS = frozenset({"variable", "state", "array"})
_SERIAL = operator.attrgetter("serial")
_NOTHING: frozenset[Term] = frozenset()


class _Terms(threading.local):
    """The terms that exist. A thread shares the class's own until it opens a scope."""

    terms: dict[Hashable, Term] = {}  # noqa: RUF012
    serials = itertools.count()


_TABLE = _Terms()


def make(
    kind: str,
    sort: Sort,
    args: tuple[Term, ...] = (),
    data: Any = None,
    low: int = 0,
    high: int = 0,
    binds: frozenset[Term] = _NOTHING,
) -> Term:
    """The one node with this kind, sort, arguments and data. It does not simplify."""
    key = (kind, sort, args, data)
    term = _TABLE.terms.get(key)
    if term is not None:
        return term
    term = _TABLE.terms[key] = Term()
    term.kind, term.sort, term.args, term.data = kind, sort, args, data
    term.low, term.high, term.serial = low, high, next(_TABLE.serials)
    free = frozenset((term,)) if kind in SYMBOL_KINDS else _NOTHING
    for argument in args:
        if not argument.free <= free:
            free = argument.free if free <= argument.free else free | argument.free
    term.free = free - binds if binds else free
    return term


def remembered(compute: Callable[[Term], Term], argument: Term) -> Term:
    """`compute(argument)`, worked out once for as long as the terms live."""
    found = _TABLE.terms.get((compute, argument))
    if found is None:
        found = _TABLE.terms[compute, argument] = compute(argument)
    return found


def scoped(key: Hashable) -> dict[Any, Any]:
    """A dictionary that lives as long as the terms do."""
    return cast(dict[Any, Any], _TABLE.terms.setdefault((scoped, key), cast(Term, {})))


@contextmanager
def term_scope() -> Iterator[None]:
    """Forget the terms made inside, which frees them and keeps one check from steering the next."""
    outer, serials = _TABLE.terms, _TABLE.serials
    _TABLE.terms, _TABLE.serials = dict(outer), itertools.count(next(serials))
    try:
        yield
    finally:
        _TABLE.terms, _TABLE.serials = outer, serials


def integer(value: int) -> Term:
    term = _TABLE.terms.get(("int", INT, (), value))
    return make("int", INT, (), int(value), int(value), int(value)) if term is None else term


def lift(value: Term | int) -> Term:
    return value if isinstance(value, Term) else integer(value)


def boolean(value: bool) -> Term:
    return TRUE if value else FALSE


def variable(name: str, low: int, high: int) -> Term:
    """The integer called `name`, which lies in `low..high`, ends included."""
    if low >= high:
        return integer(low)
    return make("variable", INT, (), (name, low, high), low, high)


def fresh_name(hint: str) -> str:
    return f"{hint}!{next(_TABLE.serials)}"


def fresh_variable(hint: str, low: int, high: int) -> Term:
    return variable(fresh_name(hint), low, high)


def name_of(symbol: Term) -> str:
    """The name of a variable, state or array."""
    name: str = symbol.data[0]
    return name


def in_order(terms: Iterable[Term]) -> tuple[Term, ...]:
    """`terms` in their canonical order. Sets of terms must pass through this to be iterated."""
    return tuple(sorted(terms, key=_SERIAL))


TRUE = make("bool", BOOL, (), True)
FALSE = make("bool", BOOL, (), False)
ZERO = integer(0)
ONE = integer(1)
