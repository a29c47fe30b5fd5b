"""The sets that isl is given hold just the points at which their terms do."""

from itertools import product
from random import Random

from mlir_encodings.terms import (
    fresh_variable,
    integer,
    ite,
    maximum,
    minimum,
    multiple_of,
    trunc_div,
    trunc_rem,
    wrap,
)
from mlir_encodings.terms.core import term_scope
from mlir_encodings.terms.evaluation import Evaluator
from mlir_validator.checking.nests.points import all_points, as_function
from mlir_validator.checking.nests.sets import Sets
from mlir_validator.checking.solving.budget import Budget, Deadline

SPAN = range(-6, 7)


def number(chance, variables, depth):
    if not depth:
        return chance.choice(variables) * chance.choice((1, -1, 2)) + chance.randint(-3, 3)
    a, b = (number(chance, variables, n) for n in (depth - 1, 0))
    by = integer(chance.choice((2, 3)))
    makers = [
        lambda: a - b, lambda: a // by, lambda: a % by, lambda: trunc_div(a, by),
        lambda: trunc_rem(a, by), lambda: minimum(a, b), lambda: maximum(a, b),
        lambda: wrap(a, chance.choice((2, 4)), chance.random() < 0.5), lambda: ite(a < b, b, -a),
    ]  # fmt: skip
    return chance.choice(makers)()


def condition(chance, variables):
    a, b = (number(chance, variables, depth) for depth in (2, 1))
    test = chance.choice([a < b, a >= b, a.eq(b), multiple_of(a, integer(3))])
    return chance.choice([test, ~test, test | (b > 2), ~(test & (b > 0))])


def test_sets_and_functions_agree_with_evaluation():
    for seed in range(80):
        with term_scope():
            chance, sets = Random(seed), Sets(Budget(Deadline.after(600), 10**6))
            variables = tuple(fresh_variable(name, SPAN[0], SPAN[-1]) for name in "ij")
            guard, value = condition(chance, variables), number(chance, variables, 2)
            evaluate, expected = Evaluator([guard, value]), {}
            for point in product(SPAN, repeat=2):
                holds, result = evaluate(dict(zip(variables, point, strict=True)).get)
                expected |= {point: (result,)} if holds else {}
            points = sets.where(variables, guard)
            function = as_function(sets.function(variables, guard, [value]), points)
            assert {point: function(point) for point in all_points(points)} == expected, seed
