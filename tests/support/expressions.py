"""Random expressions, each built both as a term and as plain Python that knows no simplifier."""

import math
import operator
from fractions import Fraction

import numpy as np

from mlir_encodings import terms
from mlir_encodings.ir import F16, F32, F64, IntegerType
from mlir_encodings.terms import elements, floats, ieee

NUMPY_TYPES = {F16: np.float16, F32: np.float32, F64: np.float64}
_RANGES = [
    (0, 1),
    (-1, 0),
    (-1, 1),
    (0, 7),
    (-8, 7),
    (1, 5),
    (-9, -2),
    (3, 20),
    (-128, 127),
    (0, 255),
]
_SPECIAL_FLOATS = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -2.5,
    3.0,
    0.1,
    6e-8,
    65504.0,
    math.inf,
    -math.inf,
    math.nan,
]


def plain_wrap(value, width, signed=True):
    value %= 2**width
    return value - 2**width if signed and value >= 2 ** (width - 1) else value


def _quotient(rounding):
    return lambda a, b: rounding(Fraction(a, b)) if b else 0


def _remainder(rounding):
    return lambda a, b: a - b * _quotient(rounding)(a, b)


def _extreme(pick):
    def key(value):
        return value, not np.signbit(value)

    return lambda a, b: a + b if np.isnan(a) or np.isnan(b) else pick(a, b, key=key)


def same(a, b):
    """Equal, bit for bit in the case of floats, with all NaNs alike."""
    return float(a).hex() == float(b).hex() if isinstance(a, float | np.floating) else a == b


def _both(function):
    return function, function


_INTEGER_OPS = [
    *[_both(operator.add), _both(operator.sub), _both(operator.mul)] * 2,
    (operator.floordiv, _quotient(math.floor)),
    (operator.mod, _remainder(math.floor)),
    (terms.ceil_div, _quotient(math.ceil)),
    (terms.trunc_div, _quotient(math.trunc)),
    (terms.trunc_rem, _remainder(math.trunc)),
    (terms.minimum, min),
    (terms.maximum, max),
    (terms.bit_and, operator.and_),
    (terms.bit_or, operator.or_),
    (terms.bit_xor, operator.xor),
    (lambda a, b: a // b * b, lambda a, b: _quotient(math.floor)(a, b) * b),
]
_INTEGER_TESTS = [
    *map(_both, (operator.lt, operator.le, operator.gt, operator.ge)),
    (terms.Term.eq, operator.eq),
    (terms.Term.ne, operator.ne),
    (terms.multiple_of, lambda a, b: a % b == 0 if b else a == 0),
]
_CONNECTIVES = [
    _both(operator.and_),
    _both(operator.or_),
    (terms.Term.eq, operator.eq),
    (terms.Term.implies, operator.le),
    (lambda a, b: a & ~b, operator.gt),
]
_FLOAT_OPS = [
    (floats.fadd, operator.add),
    (floats.fsub, operator.sub),
    (floats.fmul, operator.mul),
    (floats.fdiv, operator.truediv),
    (floats.frem, np.fmod),
    (floats.fmax, _extreme(max)),
    (floats.fmin, _extreme(min)),
]
_FLOAT_FUNCTIONS = [
    (floats.fneg, operator.neg),
    (floats.fabs, abs),
    (floats.fsqrt, np.sqrt),
    (lambda a: floats.fround(a, "RNE"), np.rint),
    (lambda a: floats.fround(a, "RTN"), np.floor),
    (lambda a: floats.fround(a, "RTP"), np.ceil),
    (lambda a: floats.fround(a, "RTZ"), np.trunc),
    (lambda a: floats.float_from_bits(floats.float_bits(a), a.sort), operator.pos),
]
_FLOAT_TESTS = [(floats.fless, operator.lt), (floats.fequal, operator.eq), (terms.Term.eq, same)]
_FLOAT_CLASSES = [
    (floats.is_nan, np.isnan),
    (floats.is_infinite, np.isinf),
    (floats.is_negative, lambda a: np.signbit(a) and not np.isnan(a)),
]
_CHOICE = (terms.ite, lambda condition, a, b: a if condition else b)

_I4 = IntegerType(4)


def _chosen_element(condition, a, a_poison, b, b_poison):
    pairs = (a, a_poison), (b, b_poison)
    return terms.ite(condition, *(elements.pack(_I4, terms.wrap(x, 4), bad) for x, bad in pairs))


_ELEMENT_CHOICES = [
    (
        lambda *x: elements.value_of(_chosen_element(*x)),
        lambda c, a, _, b, __: plain_wrap(a if c else b, 4),
    ),
    (lambda *x: elements.poison_of(_chosen_element(*x)), lambda c, _, a, __, b: a if c else b),
]


class Expressions:
    """A growing pool of (term, its plain value under each of a few assignments).

    New expressions reuse old ones, since most simplifications need a subterm to occur twice.
    """

    def __init__(self, random, assignments=8):
        self.random, self.count = random, assignments
        self.symbols, self.pools, self.all = {}, {}, []
        for name in "xyz":
            low, high = random.choice(_RANGES)
            values = self.drawn(lambda: random.choice([low, high, random.randint(low, high)]))  # noqa: B023
            self.symbols[self.add(terms.variable(name, low, high), values)[0]] = values
        for format, kind in [*NUMPY_TYPES.items()] * 2:
            state, values = elements.state(format), self.drawn(lambda: self.some_float(kind))  # noqa: B023
            self.symbols[state] = [(float(value), False) for value in values]
            self.add(elements.value_of(state), values)
        self.add(terms.TRUE, [True] * assignments)
        self.add(terms.FALSE, [False] * assignments)

    def drawn(self, draw):
        return [draw() for _ in range(self.count)]

    def some_float(self, kind):
        return kind(self.random.choice([*_SPECIAL_FLOATS, self.random.uniform(-300, 300)]))

    def add(self, term, values):
        if term.sort in (terms.BOOL, terms.INT):
            values = list(map(bool if term.sort is terms.BOOL else int, values))
        self.all.append((term, values))
        if max(-term.low, term.high) < 2**40:
            self.pools.setdefault(term.sort, []).append((term, values))
        return term, values

    def pick(self, sort):
        if sort is not terms.BOOL and self.random.random() < 0.3:
            if sort is terms.INT:
                value = self.random.choice([-16, -8, -3, -2, -1, -1, 0, 0, 1, 2, 3, 4, 6, 7, 8, 15])
            else:
                value = self.some_float(NUMPY_TYPES[sort])
            return floats.literal(sort, value), [value] * self.count
        return self.random.choice(self.pools[sort][-self.random.choice([2, 5, 100]) :])

    def apply(self, ops, *sorts):
        build, compute = self.random.choice(ops)
        operands, columns = zip(*map(self.pick, sorts), strict=True)
        self.add(build(*operands), list(map(compute, *columns)))

    def grow_integers(self):
        number, truth = terms.INT, terms.BOOL
        size = self.random.choice([1, 2, 3, 4, 4, 8]), self.random.random() < 0.5
        unary = [
            *[(lambda a: terms.wrap(a, *size), lambda a: plain_wrap(a, *size))] * 5,
            (lambda a: terms.fits(a, *size), lambda a: plain_wrap(a, *size) == a),
            (lambda a: terms.power_of_two(a, size[0]), lambda a: 2 ** min(max(a, 0), size[0])),
        ]
        cells = tuple(self.random.choices(range(16), k=3))
        table = elements.Table(_I4, cells, ((1, 9),))
        listed = {0: cells[0], 1: 9, 2: cells[2]}
        unary.append(
            (lambda a: elements.look_up(table, a), lambda a: plain_wrap(listed.get(a, cells[0]), 4))
        )
        forms = [
            (_ELEMENT_CHOICES, truth, number, truth, number, truth),
            *[(_INTEGER_OPS, number, number)] * 6,
            *[(unary, number)] * 2,
            (_INTEGER_TESTS, number, number),
            (_CONNECTIVES, truth, truth),
            ([_CHOICE], truth, number, number),
            ([_CHOICE], truth, truth, truth),
        ]
        self.apply(*self.random.choice(forms))

    def grow_floats(self):
        format, other = self.random.choices(list(NUMPY_TYPES), k=2)
        kind = NUMPY_TYPES[format]
        whole = (
            lambda a: floats.float_to_integer(a, -2, 100),
            lambda a: int(a) if np.isfinite(a) and -2 <= int(a) <= 100 else 101,
        )
        forms = [
            *[(_FLOAT_OPS, format, format)] * 3,
            *[(_FLOAT_FUNCTIONS, format), ([(lambda a: floats.fconvert(a, format), kind)], other)]
            * 2,
            (_FLOAT_TESTS, format, format),
            (
                [(floats.fma, lambda *x: kind(ieee.fused_multiply_add(format, *map(float, x))))],
                *[format] * 3,
            ),
            ([*_FLOAT_CLASSES, whole], format),
            ([(lambda a: floats.integer_to_float(a, format), lambda a: kind(float(a)))], terms.INT),
            ([_CHOICE], terms.BOOL, format, format),
        ]
        self.apply(*self.random.choice(forms))
