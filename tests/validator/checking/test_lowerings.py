"""Each way of putting a term to Z3 must give it the value that `Evaluator` does."""

from functools import partial
from random import Random

import numpy as np
import pytest
import z3

from mlir_encodings.smtlib import BitVectorScript, IntegerScript, integers
from mlir_encodings.terms import BOOL, all_of, elements, floats, trunc_div, variable
from mlir_encodings.terms.core import make, term_scope
from mlir_encodings.terms.evaluation import Evaluator
from support.expressions import Expressions

LOWERINGS = {
    "integers": lambda formula: IntegerScript(formula, lambda _: True),
    "linear integers": lambda formula: IntegerScript(formula, lambda _: False),
    "bit-vectors": BitVectorScript,
    "bit-vectors without rounding": partial(BitVectorScript, rounds=False),
}


def has_value(term, value):
    if term.sort is BOOL:
        return term if value else ~term
    return term.eq(floats.literal(term.sort, value))


def pinned(symbol, value):
    if symbol.kind == "state":
        return has_value(elements.value_of(symbol), value[0])
    return has_value(symbol, value)


def answer(script):
    solver = z3.SimpleSolver()
    solver.set(rlimit=2_000_000)
    solver.from_string(script.text)
    return solver.check()


def check(lower, seed, share_of_floats):
    """Gives whether Z3 also showed that the terms can have no other values."""
    with term_scope(), np.errstate(all="ignore"):
        pool = Expressions(Random(seed), assignments=1)
        for _ in range(25):
            pool.grow_floats() if pool.random.random() < share_of_floats else pool.grow_integers()
        inputs = {symbol: values[0] for symbol, values in pool.symbols.items()}
        roots = [term for term, _ in pool.all]
        used = frozenset().union(*(root.free for root in roots[9:]))
        given = all_of(pinned(symbol, inputs[symbol]) for symbol in inputs if symbol in used)
        right = all_of(map(has_value, roots[9:], Evaluator(roots[9:])(inputs.get)))
        # Built by hand, so that no simplifier can use the inputs before Z3 sees the terms.
        agrees, differs = (lower(make("and", BOOL, (given, claim))) for claim in (right, ~right))
        assert answer(agrees) != z3.unsat, seed
        other = answer(differs)
        assert other != z3.sat or not differs.exact, seed
        return other == z3.unsat


@pytest.mark.parametrize("name", LOWERINGS)
def test_integer_terms(name):
    assert sum(check(LOWERINGS[name], seed, 0) for seed in range(80)) >= 8


@pytest.mark.parametrize("name", LOWERINGS)
def test_float_terms(name):
    settled = sum(check(LOWERINGS[name], seed, 0.85) for seed in range(20))
    assert settled >= 10 or name != "bit-vectors"


def test_a_planted_fault_is_found(monkeypatch):
    monkeypatch.setattr(integers, "_division", lambda _, a, b: f"(div {a} {b})")
    with pytest.raises(AssertionError):
        for seed in range(80):
            check(LOWERINGS["integers"], seed, 0)


@pytest.mark.parametrize(("offset", "expected"), [(1, z3.unsat), (2, z3.sat)])
def test_rounding_down_is_tied_to_truncating_without_products(offset, expected):
    with term_scope():
        a, b = variable("a", -(2**62), -2), variable("b", 1, 2**62)
        differs = (a // b).ne(-1 - trunc_div(-offset - a, b))
        assert answer(LOWERINGS["linear integers"](differs)) == expected
