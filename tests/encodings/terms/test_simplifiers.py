"""No simplification may change a value: each one that does is a wrong `proved` in waiting."""

from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlir_encodings.terms import INT, division, elements, integer, integers, wrap
from mlir_encodings.terms.core import term_scope
from mlir_encodings.terms.evaluation import Evaluator
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.terms.rewriting import Substitution, fresh_copy, subterms
from support.expressions import Expressions, same


def as_literal(symbol, value):
    if symbol.kind == "state":
        return elements.defined_element(elements.type_of(symbol), value[0])
    return integer(value)


def check_values(pool, roots):
    """`roots` have the values of the pool's expressions, and every node keeps to its interval."""
    numbers = [node for node in subterms(roots) if node.sort is INT]
    evaluate = Evaluator([*roots, *numbers])
    for n in range(pool.count):
        found = evaluate({symbol: values[n] for symbol, values in pool.symbols.items()}.get)
        for root, value, (_, expected) in zip(roots, found, pool.all, strict=False):
            assert same(value, expected[n]), (root, n, pool.symbols)
        for node, value in zip(numbers, found[len(roots) :], strict=True):
            assert node.low <= value <= node.high, (node, n, pool.symbols)


def check_substitution(pool, roots):
    """Literals put in all at once, or one symbol after the other, fold to the plain values."""
    literals = [(symbol, as_literal(symbol, values[0])) for symbol, values in pool.symbols.items()]
    pool.random.shuffle(literals)
    stepwise = roots
    for pair in literals:
        stepwise = list(map(Substitution(dict([pair])), stepwise))
    for folded in (stepwise, map(Substitution(dict(literals)), roots)):
        for root, result, (_, expected) in zip(roots, folded, pool.all, strict=True):
            assert result.is_literal, root
            assert same(literal_value(result), expected[0]), (root, literals)


def check(seed, share_of_floats):
    with term_scope(), np.errstate(all="ignore"):
        pool = Expressions(Random(seed))
        for _ in range(40):
            pool.grow_floats() if pool.random.random() < share_of_floats else pool.grow_integers()
        roots = [term for term, _ in pool.all]
        check_values(pool, roots)
        check_substitution(pool, roots)


@pytest.mark.parametrize(("share_of_floats", "examples"), [(0, 500), (0.85, 200)])
def test_random_expressions_keep_their_values(share_of_floats, examples):
    @settings(max_examples=examples, deadline=None, derandomize=True, database=None)
    @given(st.integers(0, 2**32))
    def attempt(seed):
        check(seed, share_of_floats)

    attempt()


@pytest.mark.parametrize(
    ("module", "name", "faulty"),
    [
        (integers, "_congruent", lambda term, _: term.args[0] if term.kind == "wrap" else term),
        (division, "_magnitude", lambda term: abs(term.high)),
    ],
)
def test_a_planted_fault_is_found(monkeypatch, module, name, faulty):
    monkeypatch.setattr(module, name, faulty)
    with pytest.raises(AssertionError):
        for seed in range(500):
            check(seed, 0)


def grown(seed):
    pool = Expressions(Random(seed))
    for _ in range(25):
        pool.grow_integers()
    return pool.random, [term for term, _ in pool.all]


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 2**32))
def test_regrouped_and_reordered_operands_give_one_term(seed):
    """Most values need no solver because of this."""
    with term_scope(), np.errstate(all="ignore"):
        random, terms = grown(seed)
        a, b, c = random.choices([term for term in terms if term.sort is INT], k=3)
        assert (a + b) + c is b + (c + a)
        assert (a + b) - b is a
        assert a * b is b * a
        assert wrap(wrap(a + b, 8) + c, 8) is wrap(a + wrap(c + b, 8), 8)
        assert a.eq(b) is b.eq(a)
        assert ~(a < b) is (a >= b)


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 2**32))
def test_renaming_the_unknowns_and_back_gives_terms_with_the_same_values(seed):
    with term_scope(), np.errstate(all="ignore"):
        pool = Expressions(Random(seed))
        for _ in range(25):
            pool.grow_integers()
        copies = {symbol: fresh_copy(symbol) for symbol in pool.symbols}
        there, back = Substitution(copies), Substitution({v: k for k, v in copies.items()})
        check_values(pool, [back(there(term)) for term, _ in pool.all])
