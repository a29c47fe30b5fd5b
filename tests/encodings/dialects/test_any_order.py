"""The closed forms for reductions in any order, against trying every order."""

import itertools
import math
import operator
from functools import cache, reduce
from random import Random

import pytest

from mlir_encodings.ir import F32, IntegerType
from mlir_encodings.registry import ANY_ORDER, encoding_of
from mlir_encodings.terms import boolean, elements, ties
from mlir_encodings.terms.evaluation import Evaluator
from mlir_encodings.values import Scalar
from support.expressions import plain_wrap, same
from support.scalars import NotingMachine, on_literals, scalar_op

encoding_of("arith.addi")
EXACT = sorted(name for name, rule in ANY_ORDER.items() if rule.exact and name.startswith("arith."))


@cache
def some_order_breaks(compute, width, signed, held, rest):
    for position, term in enumerate(rest):
        exact = compute(plain_wrap(held, width, signed), plain_wrap(term, width, signed))
        others = rest[:position] + rest[position + 1 :]
        if exact != plain_wrap(exact, width, signed):
            return True
        if some_order_breaks(compute, width, signed, exact, others):
            return True
    return False


@pytest.mark.parametrize("name", ["add", "sub", "mul"])
@pytest.mark.parametrize("flags", [{"nsw"}, {"nuw"}, {"nsw", "nuw"}])
@pytest.mark.parametrize(
    ("width", "length"), [(1, 0), (1, 1), (1, 4), (2, 4), (3, 3), (4, 2), (6, 5)]
)
def test_closed_forms_agree_with_brute_force(name, flags, width, length):
    type, rule, random = IntegerType(width), ANY_ORDER[f"arith.{name}i"], Random(0)
    states = [elements.state(type) for _ in range(length + 1)]
    initial, *terms = map(Scalar.of, states)
    evaluate = Evaluator([rule.breaks(frozenset(flags), initial, terms)])
    if width <= 4:
        rows = itertools.product(range(type.minimum, type.maximum + 1), repeat=length + 1)
    else:
        likely = [type.minimum, type.maximum, -4, -2, -1, -1, 0, 0, 1, 1, 1, 2, 2, 4, 8]
        rows = [random.choices(likely, k=length + 1) for _ in range(1000)]
    for row in rows:
        start, rest, compute = row[0], tuple(sorted(row[1:])), getattr(operator, name)
        expected = any(some_order_breaks(compute, width, x == "nsw", start, rest) for x in flags)
        values = {state: (value, False) for state, value in zip(states, row, strict=True)}
        assert evaluate(values.get) == [expected], row
        if random.random() < 0.1:
            initial, *terms = (Scalar.constant(type, value) for value in row)
            assert rule.breaks(frozenset(flags), initial, terms) is boolean(expected), row


@pytest.mark.parametrize("name", EXACT)
def test_ops_said_to_be_exact_give_one_value_in_every_order(name):
    is_float = name.endswith("f")
    type = F32 if is_float else IntegerType(3)
    domain = [0.0, -0.0, 1.0, math.inf, -math.inf, math.nan] if is_float else range(-4, 4)
    op, machine = scalar_op(name, type), NotingMachine()

    def step(a, b):
        return on_literals(op, [type, type], [a, b], machine)[0]

    for a, b, c in itertools.product(domain, repeat=3):
        assert same(step(step(a, b), c), step(step(a, c), b))
        assert not ANY_ORDER[name].commutes or same(step(a, b), step(b, a))


@pytest.mark.parametrize("name", ["maximumf", "minimumf", "maxnumf", "minnumf"])
def test_regrouped_float_extrema_are_one_term_but_for_the_sign_of_a_zero(name):
    op, machine = scalar_op(f"arith.{name}", F32), NotingMachine()
    a, b, c, d = (Scalar(F32, elements.value_of(elements.state(F32))) for _ in range(4))

    def step(left, right):
        return Scalar(F32, ties.unsigned(machine.apply(op, [left, right])[0].value))

    for start in (a, *(Scalar.constant(F32, x) for x in (2.0, math.inf, -math.inf, math.nan))):
        assert reduce(step, [start, b, c, d]).value is step(step(d, start), step(c, b)).value
        assert reduce(step, [a, b, c]).value is not reduce(step, [a, b, d]).value


def test_the_explanation_gives_the_range():
    start, *terms = (Scalar.constant(IntegerType(8), value) for value in (-100, 100, -20, 100))
    explanation = ANY_ORDER["arith.addi"].explain(frozenset({"nsw"}), start, terms)
    assert explanation == "the accumulator stays within -120..100, which fits i8, so nsw holds"
