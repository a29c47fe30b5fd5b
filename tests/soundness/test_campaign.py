"""A seeded slice of the soundness campaign, and a check that it would catch a wrong verdict."""

import copy
from pathlib import Path

import pytest
from soundness.campaign import EVERY, Campaign
from soundness.crosschecks import ask_cvc5
from soundness.figures import faults, report

from mlir_validator.gating.corpus import load_corpus
from support.needs import need_tool

SLICE = [
    "buffers/argmax-memref@buffers/to-affine",
    "elementwise/add@parallel/forall-grid",
    "elementwise/add-odd@two-loops/tile-vectorize-masked",
    "reductions/row-sum-dyn@any/split",
]


@pytest.fixture(scope="module")
def records():
    need_tool("mlir-opt-22")
    need_tool("mlir-runner-22")
    entries = [e for e in load_corpus([Path(__file__).parents[2] / "corpus"]) if e.id in SLICE]
    campaign = Campaign(entries, seed=1, every=dict.fromkeys(EVERY, 5))
    return [campaign.run(entry, 8) for entry in entries]


def mutants(records):
    return [mutant for record in records for mutant in record["mutants"]]


def test_no_mutant_gets_a_wrong_verdict(records):
    assert [len(record["mutants"]) for record in records] == [8] * len(SLICE)
    assert faults(records) == []
    told_apart = [each for each in mutants(records) if each["runner"]["strict"]]
    assert len(told_apart) >= 12
    assert {each["strict"]["verdict"] for each in told_apart} == {"counterexample"}
    assert all(any(check in each for each in mutants(records)) for check in (*EVERY, "witness"))
    assert f"{8 * len(SLICE)} mutants of {len(SLICE)} proved targets" in report(records, 8, 1)


@pytest.mark.parametrize(
    ("verdict", "reason", "is_caught"),
    [
        ("proved", None, True),
        ("bounded", "holds for all values at every size up to 9", True),
        ("bounded", "holds for all values at every size up to 0", False),
        ("unknown", "the time ran out", False),
    ],
)
def test_a_wrong_verdict_would_be_caught(records, verdict, reason, is_caught):
    record = copy.deepcopy(records[-1])
    mutant = next(each for each in record["mutants"] if each["runner"]["strict"])
    mutant["strict"] |= {"verdict": verdict, "reason": reason}
    assert any("told apart" in fault for fault in faults([record])) == is_caught


def test_the_second_solver_is_not_told_the_answer():
    script = "(set-logic ALL)(set-info :status unsat)(declare-const x Int)(assert (> x 0))"
    assert ask_cvc5(f"{script}(check-sat)") == "sat"
