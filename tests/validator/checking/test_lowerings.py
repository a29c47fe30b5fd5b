"""Each way of putting a term to Z3 must give it the value that `Evaluator` does."""

from functools import partial
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
import z3

from mlir_encodings.smtlib import BitVectorScript, IntegerScript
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
    """Whether Z3 found the terms' values possible, and whether it ruled out all others."""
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
        same, other = answer(agrees), answer(differs)
        assert same != z3.unsat, seed
        assert other != z3.sat or not differs.exact, seed
        return same == z3.sat, other == z3.unsat


def decided(name, share_of_floats):
    seeds = range(20 if share_of_floats else 80)
    return np.mean([check(LOWERINGS[name], seed, share_of_floats) for seed in seeds], axis=0)


# A query that Z3 leaves open checks nothing, so each way must decide its share of them.
# Those that leave rounding uninterpreted can pin no float, and must still allow the right one.
@pytest.mark.parametrize(
    ("name", "share_of_floats", "least_pinned"),
    [
        ("integers", 0, 0.4),
        ("linear integers", 0, 0.15),
        ("bit-vectors", 0, 1),
        ("bit-vectors without rounding", 0, 1),
        ("bit-vectors", 0.85, 0.6),
        *((name, 0.85, 0) for name in LOWERINGS if name != "bit-vectors"),
    ],
)
def test_terms_have_their_values(name, share_of_floats, least_pinned):
    possible, pinned = decided(name, share_of_floats)
    assert possible == 1
    assert pinned >= least_pinned


@pytest.mark.parametrize(
    ("name", "share_of_floats", "right", "wrong"),
    [
        ("integers", 0, "(mod ", "(div "),
        ("linear integers", 0, "(<= ", "(< "),
        ("bit-vectors", 0, "sign_extend", "zero_extend"),
        ("bit-vectors without rounding", 0, "(bvor ", "(bvxor "),
        ("bit-vectors", 0.85, "RNE", "RTZ"),
        ("bit-vectors", 0.85, "(fp.lt ", "(fp.gt "),
    ],
)
def test_a_planted_fault_is_found(monkeypatch, name, share_of_floats, right, wrong):
    lower = LOWERINGS[name]

    def faulty(formula):
        script = lower(formula)
        return SimpleNamespace(text=script.text.replace(right, wrong), exact=script.exact)

    monkeypatch.setitem(LOWERINGS, name, faulty)
    with pytest.raises(AssertionError):
        decided(name, share_of_floats)


@pytest.mark.parametrize(("offset", "expected"), [(1, z3.unsat), (2, z3.sat)])
def test_rounding_down_is_tied_to_truncating_without_products(offset, expected):
    with term_scope():
        a, b = variable("a", -(2**62), -2), variable("b", 1, 2**62)
        differs = (a // b).ne(-1 - trunc_div(-offset - a, b))
        assert answer(LOWERINGS["linear integers"](differs)) == expected
