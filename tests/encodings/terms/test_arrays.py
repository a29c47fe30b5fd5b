"""Each kind of term gives the same bits on an array as on one value."""

import math
import operator
from random import Random

import numpy as np
import pytest

from mlir_encodings import terms
from mlir_encodings.ir import FLOAT_TYPES, FloatType
from mlir_encodings.terms import arrays, elements, floats, ieee, ties
from mlir_encodings.terms.core import KINDS, term_scope
from mlir_encodings.terms.rewriting import subterms
from support.expressions import same

COUNT = 150
INTEGER_OPS = [
    operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod, operator.le,
    terms.Term.eq, terms.trunc_div, terms.trunc_rem, terms.minimum, terms.maximum, terms.bit_and,
    terms.bit_or, terms.bit_xor, terms.multiple_of, lambda a, b: terms.ite(a < 3, a, b),
    lambda a, b: a * terms.power_of_two(b, 70), lambda a, b: a * (1 << 70) - b * 3 + 5,
]  # fmt: skip
TANH = floats.Uninterpreted("tanh", math.tanh, "tanh")
ERF = floats.Uninterpreted("erf", math.erf, "erf")


def agree(roots, columns):
    plain = dict(columns)
    whole = {leaf: np.asarray(column, arrays.dtype_of(leaf)) for leaf, column in columns.items()}
    for term in subterms(roots, lambda term: term not in columns):
        if term in columns:
            continue
        rows = list(zip(*(plain[part] for part in term.args), strict=True))
        plain[term] = [KINDS[term.kind].evaluate(term, row) for row in rows]
        plain[term] = plain[term] or [floats.literal_value(term)] * COUNT
        with np.errstate(all="ignore"):
            whole[term] = arrays.evaluate(term, [whole[part] for part in arrays.operands(term)])
        found = np.broadcast_to(whole[term], COUNT).tolist()
        for at, pair in enumerate(zip(found, plain[term], strict=True)):
            assert same(*pair), (term, rows[at])


@pytest.mark.parametrize("width", [1, 8, 32, 63, 64, 65, 128])
@pytest.mark.parametrize("signed", [True, False])
def test_integers(width, signed):
    random, (low, high) = Random(width), terms.integers.value_range(width, signed)
    edges = [n for n in (low, low + 1, -1, 0, 1, 2, high - 1, high) if low <= n <= high]
    with term_scope():
        a, b = (terms.variable(name, low, high) for name in "ab")
        columns = {
            each: [random.choice([*edges, random.randint(low, high)]) for _ in range(COUNT)]
            for each in (a, b)
        }
        roots = [op(x, y) for op in INTEGER_OPS for x, y in ((a, b), (a, terms.integer(7)))]
        numbers = [root for root in roots if root.sort is terms.INT]
        roots += [terms.wrap(n, bits, s) for n in numbers for bits in {5, width} for s in (0, 1)]
        roots += [floats.integer_to_float(a, format) for format in FLOAT_TYPES.values()]
        agree(roots, columns)


def some_float(random, format: FloatType):
    edges = [0.0, 0.5, 1.0, 1.5, 2.5, ieee.smallest(format), ieee.largest(format), math.inf]
    anything = ieee.from_bits(format, random.getrandbits(format.width))
    value = random.choice([*edges, math.nan, anything, *[random.uniform(0, 9)] * 6])
    return ieee.round_to(format, value * random.choice((1, -1)))


@pytest.mark.parametrize("format", FLOAT_TYPES.values(), ids=str)
def test_floats(format):
    random = Random(format.name)
    with term_scope():
        a, b, c = (elements.value_of(elements.state(format)) for _ in range(3))
        columns = {each: [some_float(random, format) for _ in range(COUNT)] for each in (a, b, c)}
        binary = [floats.fadd, floats.fmul, floats.fdiv, floats.frem, floats.fmax, floats.fmin]
        roots = [op(a, b) for op in (*binary, floats.fless, floats.fequal, terms.Term.eq)]
        unary = [floats.fneg, floats.fabs, floats.fsqrt, floats.is_nan, floats.is_negative]
        roots += [op(a) for op in (*unary, floats.float_bits)]
        roots += [floats.fround(a, mode) for mode in ieee.ROUNDINGS]
        roots += [floats.fconvert(a, other) for other in FLOAT_TYPES.values()]
        roots += [floats.float_to_integer(a, -(2**n), 2**n - 1) for n in (2, 31, 63)]
        roots += [floats.fma(a, b, c), floats.fma(a, b, floats.fneg(floats.fmul(a, b)))]
        roots += [floats.float_from_bits(floats.float_bits(a) + 1, format)]
        roots += [floats.uninterpreted(function, format, a) for function in (TANH, ERF)]
        for kind in ties.MAXIMUM, ties.MINIMUM:
            roots += [ties.extreme_number(kind, [a, b, c]), ties.tie(kind, a, b, floats.is_nan(c))]
        table = elements.Table(format, tuple(random.getrandbits(format.width) for _ in range(5)))
        roots.append(elements.look_up(table, floats.float_to_integer(a, -3, 7)))
        agree(roots, columns)
