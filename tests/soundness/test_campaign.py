"""A seeded slice of the soundness campaign, and checks that it would catch a wrong verdict."""

import copy
import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from soundness.campaign import in_fair_order, run
from soundness.crosschecks import ask_cvc5
from soundness.faults import covers, faults, write_cases
from soundness.figures import report
from soundness.lowering import lower
from soundness.mutations import dialect_of
from soundness.records import EVERY, RUNNER, Log, Settings, judged
from soundness.trial import record_of

from mlir_encodings.errors import InvalidInput
from mlir_validator import validate
from mlir_validator.workflows.gate.corpus import load_corpus
from mlir_validator.workflows.gate.toolbox import Toolbox
from support.needs import need_tool

CORPUS = Path(__file__).parents[2] / "corpus"
SETTINGS = Settings(seed=1, each=8, every=dict.fromkeys(EVERY, 10) | {"default": 1})
SLICE = [
    "branches/opcode@branches/lift-and-lower",
    "bufferization/copy-then-insert@bufferization/copy-before-write",
    "buffers/argmax-memref@buffers/to-affine",
    "calls/scalar-helpers@calls/expand-arith",
    "elementwise/add-odd@two-loops/tile-vectorize-masked",
    "elementwise/add@parallel/forall-grid",
    "ktdp/gather@ktdp/split",
    "math/bit-counts@any/tile",
    "reductions/row-sum-dyn@any/split",
]


@pytest.fixture(scope="module")
def records():
    need_tool("mlir-opt-22")
    need_tool("mlir-runner-22")
    entries = [entry for entry in load_corpus([CORPUS]) if entry.id in SLICE]
    toolbox = Toolbox(entries, {})
    return [record_of(entry, toolbox, SETTINGS) | {"seconds": 1} for entry in entries]


@pytest.fixture
def planted(records):
    """A record of one mutant that the runner told apart, for a test to spoil."""
    record = copy.deepcopy(records[-1])
    mutant = next(each for each in judged(record) if each["apart"]["default"])
    mutant["text"] = record["source"]
    return record | {"mutants": [mutant]}, mutant


def summary(verdict, reason=None, timed_out=False):
    return {"verdict": verdict, "reason": reason, "timed_out": timed_out}


def test_no_mutant_gets_a_wrong_verdict(records):
    assert [len(record["mutants"]) for record in records] == [8, 8, 4, 8, 8, 8, 8, 8, 4]
    assert faults(records) == []
    mutants = [each for record in records for each in judged(record)]
    for options in ("strict", "default"):
        told_apart = [each for each in mutants if options in each and each["apart"][options]]
        assert len(told_apart) >= 30
        assert {each[options]["verdict"] for each in told_apart} == {"counterexample"}
        assert any(each.get("witnesses", {}).get(options) == "reproduced" for each in mutants)
    assert all(any(check in each for each in mutants) for check in EVERY)
    assert {dialect_of(each["op"]) for each in mutants} >= {
        "affine", "arith", "bufferization", "cf", "func.call", "ktdp", "linalg", "math", "memref",
        "scf", "tensor", "ub", "vector",
    }  # fmt: skip
    assert f"from {len(SLICE)} proved targets" in report(records, SETTINGS, "command", 1)


def test_each_source_and_target_refines_itself(records):
    checks = [each for record in records for each in record["itself"] + record["target"]["itself"]]
    assert [each["verdict"] for each in checks] == ["proved"] * 4 * len(SLICE)


@pytest.mark.parametrize("options", ["strict", "default"])
@pytest.mark.parametrize(
    ("verdict", "reason", "is_caught"),
    [
        ("proved", None, True),
        ("bounded", "holds for all values at every size up to 9", True),
        ("bounded", "holds for all values at every size up to 0", False),
        ("unknown", "the time ran out", False),
    ],
)
def test_a_wrong_verdict_would_be_caught(planted, options, verdict, reason, is_caught, tmp_path):
    record, mutant = planted
    mutant[options] = summary(verdict, reason)
    assert any("told apart" in fault for fault in faults([record])) == is_caught
    write_cases([record], tmp_path)
    cases = [case for case in load_corpus([tmp_path]) if "told apart" in case.why]
    assert [case.id.partition("-")[0] for case in cases] == ["fault" if is_caught else "undecided"]
    assert dict(cases[0].overrides).get("strict_float", False) == (options == "strict")


def test_an_undecided_mutant_is_reported_by_its_reason(planted):
    record, mutant = planted
    mutant["strict"] = summary("unknown", "the loop at line 12 carries %x#1")
    text = report([record, record], SETTINGS, "command", 1)
    assert "| 2 | 0 | unknown | the loop at line N carries %x |" in text


def test_the_bound_is_read_from_the_validators_own_reason():
    program = """
    func.func @f(%m: memref<?xi32>, %n: index, %m2: index, %x: i32) {
      %c1 = arith.constant 1 : index
      scf.for %i = %m2 to %n step %c1 {
        memref.store %x, %m[%i] : memref<?xi32>
      }
      return
    }"""
    [found] = validate(program, program, method="bounded").functions
    claim, inside = summary(found.verdict, found.reason), {"size": 1, "%n": 1, "%m2": 1, "%x": 99}
    assert found.verdict == "bounded"
    assert covers(claim, inside)
    assert not any(covers(claim, inside | {name: 99}) for name in ("size", "%n", "%m2"))


@pytest.mark.parametrize(("timed_out", "count"), [(False, 1), (True, 0)])
def test_only_a_timeout_excuses_a_respelled_verdict(planted, timed_out, count):
    record, mutant = planted
    mutant["respelled"] = summary("unknown", "no answer", timed_out) | {"pair": ["a", "b"]}
    assert len(faults([record])) == count
    assert "from counterexample to unknown" in report([record], SETTINGS, "command", 1)


def test_a_contradiction_would_be_caught(planted):
    record, mutant = planted
    mutant["engines"] = {"bounded": summary("bounded", "holds at every size up to 99")}
    assert [fault.rpartition(": ")[2] for fault in faults([record])] == [
        "the engines contradict each other"
    ]


def test_the_second_solver_is_not_told_the_answer():
    script = "(set-logic ALL)(set-info :status unsat)(declare-const x Int)(assert (> x 0))"
    assert ask_cvc5(f"{script}(check-sat)") == "sat"


def pretend(entry):
    if entry.id == "raises":
        raise ValueError("no luck")
    if entry.id == "dies":
        os._exit(7)
    return {"entry": entry.id, "judge": RUNNER, "mutants": [{"apart": {}}, {}], "by": os.getpid()}


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_run_outlives_crashes_and_goes_on_from_its_log(jobs, tmp_path):
    names, path = ["a", "raises", "dies", "b", "c", "d"], tmp_path / "log"
    entries = [SimpleNamespace(id=name) for name in names]
    first = list(run(entries, pretend, Log(path, SETTINGS), 2, jobs))
    assert [record["entry"] for record in first] == names[:4]
    assert faults(first) == [
        "`raises`: the campaign crashed: ValueError: no luck",
        "`dies`: the campaign crashed: its process ended with 7",
    ]
    path.write_text(path.read_text() + json.dumps({"entry": "d"})[:-3])
    second = list(run(entries, pretend, Log(path, SETTINGS), 4, jobs))
    assert [record["entry"] for record in second] == names
    assert second[3]["by"] == first[3]["by"]
    assert set(Log(path, SETTINGS).records) == set(names)
    with pytest.raises(InvalidInput, match="these settings"):
        Log(path, Settings(seed=2))


def test_every_kernel_and_transform_comes_early():
    entries = load_corpus([CORPUS])
    kernels, transforms = ({e.kernel for e in entries}, {e.transform_name for e in entries})
    start = in_fair_order(entries, 0)[: len(kernels) + len(transforms)]
    assert ({e.kernel for e in start}, {e.transform_name for e in start}) == (kernels, transforms)


def test_the_judge_lowers_a_maximum_to_one_that_orders_the_zeros():
    need_tool("mlir-opt-22")
    text = """func.func @f(%a: f32, %b: f32) -> f32 {
      %r = arith.OP %a, %b : f32
      return %r : f32
    }"""
    texts = [text.replace("OP", op) for op in ("maximumf", "addf", "maximumf")]
    assert ["llvm.intr.maximum" in each for each in lower(texts)] == [True, False, True]
