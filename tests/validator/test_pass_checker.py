import pickle
from dataclasses import dataclass

import pytest
from xdsl.dialects import arith, builtin
from xdsl.passes import ModulePass, PassPipeline
from xdsl.rewriter import Rewriter
from xdsl.transforms.canonicalize import CanonicalizePass
from xdsl.transforms.dead_code_elimination import DeadCodeElimination

from mlir_validator.pass_checker import PassChecker, PassFailure
from mlir_validator.syntax import Text, parse_xdsl
from support.small_corpus import function

PROGRAM = function(
    "%zero = arith.constant 0 : i8\n%z = arith.addi %x, %zero : i8\n%y = arith.addi %z, %z : i8"
)


def additions(module):
    return [op for op in module.walk() if isinstance(op, arith.AddiOp)]


@dataclass(frozen=True)
class AssumeNoWrap(ModulePass):
    name = "assume-no-wrap"
    flag: str

    def apply(self, ctx, op):
        flags = arith.IntegerOverflowAttr([arith.IntegerOverflowFlag(self.flag)])
        for addition in additions(op):
            addition.properties["overflowFlags"] = flags


class Outsource(ModulePass):
    name = "outsource"

    def apply(self, ctx, op):
        unknown = builtin.UnregisteredOp.with_name("acme.add")
        for old in additions(op):
            new = unknown.create(operands=old.operands, result_types=old.result_types)
            Rewriter.replace_op(old, new)


def run(checker, *passes):
    PassPipeline(passes, callback=checker).apply(*parse_xdsl(Text("in.mlir", PROGRAM)))
    return [(each.position, each.name, each.report.verdict) for each in checker.reports]


def test_a_right_pipeline_has_a_report_for_each_pass_that_did_something():
    passes = DeadCodeElimination(), CanonicalizePass(), DeadCodeElimination()
    assert run(PassChecker(), *passes) == [(2, "canonicalize", "proved")]
    assert run(PassChecker()) == []


@pytest.mark.parametrize("raise_on", ["failure", "counterexample"])
def test_the_guilty_pass_stops_the_pipeline_and_is_named(raise_on):
    with pytest.raises(PassFailure, match=r"pass 2, assume-no-wrap\{.*nsw.*: counterex") as raised:
        run(PassChecker(raise_on=raise_on), CanonicalizePass(), AssumeNoWrap("nsw"), Outsource())
    result = pickle.loads(pickle.dumps(raised.value)).result
    assert "nsw" in result.target and "nsw" not in result.source
    assert result.report.functions[0].counterexample.failure == "poison"


def test_each_pass_is_judged_against_its_own_input_in_each_run():
    checker, passes = PassChecker(raise_on="never"), (AssumeNoWrap("nuw"), CanonicalizePass())
    first = run(checker, *passes)
    assert [verdict for _, _, verdict in first] == ["counterexample", "proved"]
    assert run(checker, *passes) == first * 2


def test_an_undecided_pass_fails_unless_that_is_allowed():
    with pytest.raises(PassFailure, match=r"acme\.add"):
        run(PassChecker(), Outsource())
    lenient = PassChecker(raise_on="counterexample")
    assert run(lenient, Outsource()) == [(1, "outsource", "unsupported")]


def test_options_reach_the_validator():
    with pytest.raises(PassFailure, match="other"):
        run(PassChecker(function="other"), CanonicalizePass())


def test_mistakes_in_its_use_are_refused():
    with pytest.raises(ValueError, match="raise_on"):
        PassChecker(raise_on="sometimes")
    with pytest.raises(ValueError, match="before the first pass"):
        PassChecker()(CanonicalizePass(), builtin.ModuleOp([]), None)
