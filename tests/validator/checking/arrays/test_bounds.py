"""Whatever a source's sums and choices give lies within its bounds."""

import itertools
import math
from random import Random

import numpy as np
import pytest

from mlir_encodings.ir import BF16, F16, F32, F64
from mlir_encodings.terms import Term, arrays, elements, floats, ieee, ties
from mlir_encodings.terms.core import term_scope
from mlir_validator.checking.arrays import bounds
from mlir_validator.checking.arrays.bounds import Bounds
from mlir_validator.checking.arrays.sums import RegroupedSum

COUNT = 4000
EDGES = [0.0, -0.0, 1.0, -1.0, 0.3, -2.5, 7.0, 1e-44, 3e38, -3e38, math.inf, -math.inf, math.nan]
EXP = floats.Uninterpreted("exp", lambda x: math.exp(min(x, 700)), "exp", is_monotone=True)
SIN = floats.Uninterpreted("sin", lambda x: math.sin(x) if math.isfinite(x) else math.nan, "sin")


def bounds_and_members(random, edges, dtype):
    """Half are exact. The others have a value that the bounds stand for, as they are defined."""
    first, second, third = (np.array(random.choices(edges, k=COUNT), dtype) for _ in range(3))
    is_exact = np.array([random.random() < 0.5 for _ in range(COUNT)]) | ~(first < second)
    found = Bounds(first, np.where(is_exact, first, second))
    return found, np.where(bounds.excludes(found, third), found.high, third)


def test_each_kind_keeps_its_values_within_its_bounds():
    random = Random(0)
    with term_scope(), np.errstate(all="ignore"):
        a, b, c = (elements.value_of(elements.state(F32)) for _ in range(3))
        binary = [floats.fadd, floats.fmul, floats.fdiv, floats.frem, floats.fmax, floats.fmin]
        roots = [op(a, b) for op in (*binary, floats.fless, floats.fequal, Term.eq)]
        unary = [floats.fneg, floats.fabs, floats.fsqrt, floats.is_nan, floats.is_negative]
        roots += [op(a) for op in (*unary, floats.float_bits)]
        roots += [floats.fma(a, b, c), floats.fround(a, "RNE"), floats.fconvert(a, F16)]
        roots += [floats.uninterpreted(function, F32, a) for function in (EXP, SIN)]
        roots += [floats.float_to_integer(a, -4, 3), ties.extreme_number(ties.MAXIMUM, [a, b])]
        given = {leaf: bounds_and_members(random, EDGES, np.float32) for leaf in (a, b, c)}
        for root in roots:
            ranges, members = zip(*(given[leaf] for leaf in root.args), strict=True)
            found, value = bounds.evaluate(root, ranges), arrays.evaluate(root, members)
            assert not bounds.excludes(found, value).any(), root
            assert bounds.excludes(found, np.roll(value, 1)).any(), root
        (first, x), (second, y) = given[a], given[b]
        either = bounds.chosen(bounds.EITHER, first, second)
        assert not (bounds.excludes(either, x) | bounds.excludes(either, y)).any()


def every_grouping(format, terms):
    if len(terms) == 1:
        return {terms[0].hex()}
    return {
        each
        for i, j in itertools.combinations(range(len(terms)), 2)
        for each in every_grouping(
            format,
            [
                ieee.round_to(format, terms[i] + terms[j]),
                *(x for at, x in enumerate(terms) if at not in (i, j)),
            ],
        )
    }


@pytest.mark.parametrize("format", [F16, BF16, F32, F64], ids=str)
def test_every_grouping_of_a_sum_of_products_is_within_its_bounds(format):
    random, narrow = Random(format.name), 0
    large, tiny = 2.0**format.precision, ieee.smallest(format)
    pools = [
        [0, -0.0, 1, -1, 3],
        [large, 1, -1, 0],
        [tiny, 0.5, -0.75, 0],
        [ieee.largest(format), 1, -1],
    ]
    for _ in range(150):
        pool = random.choice([*pools, *[[random.uniform(-9, 9) for _ in range(9)]] * 3])
        start, *factors = (ieee.round_to(format, float(x)) for x in random.choices(pool, k=7))
        held = [
            bounds.exactly(arrays.rounded(format, np.array(x)))
            for x in (start, factors[:3], factors[3:])
        ]
        with np.errstate(all="ignore"):
            total = RegroupedSum(format, held[0], rounds_terms=True)
            total.add(*held[1:])
            found = total.bounds()
        products = [
            ieee.round_to(format, a * b) for a, b in zip(factors, factors[3:], strict=False)
        ]
        fused = start
        for a, b in zip(factors, factors[3:], strict=False):
            fused = ieee.fused_multiply_add(format, a, b, fused)
        sums = [fused, *map(float.fromhex, every_grouping(format, [start, *products]))]
        assert not bounds.excludes(found, arrays.rounded(format, np.array(sums))).any(), factors
        narrow += float(found.high) - float(found.low) < 2**12 / large
    assert narrow > 75
