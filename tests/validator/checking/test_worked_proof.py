"""The manual's account of the prover is true."""

import re

import z3

from mlir_validator import validate
from mlir_validator.checking.prover.rules import RULES
from support.needs import PROJECT


def blocks(language):
    page = (PROJECT / "docs/worked-proof.md").read_text()
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def test_the_quoted_steps_are_those_of_the_proof():
    [function] = validate(*blocks("mlir"), explain=True).functions
    assert function.verdict == "proved"
    assert set("".join(blocks("text")).splitlines()) <= set(function.proof)


def test_the_query_is_unsatisfiable():
    solver = z3.Solver()
    solver.from_string(blocks("smt2")[0])
    assert solver.check() == z3.unsat


def test_the_wrong_target_is_refuted():
    source, target = blocks("mlir")
    assert validate(source, target.replace("t + 4", "t + 3")).verdict == "counterexample"


def test_each_rule_is_listed_in_order_and_says_why_it_is_sound():
    page = (PROJECT / "docs/proofs.md").read_text()
    assert re.findall(r"^\| `([a-z]+_\w+)` \|", page, re.MULTILINE) == [r.__name__ for r in RULES]
    assert all("Sound" in rule.__doc__ for rule in RULES)
