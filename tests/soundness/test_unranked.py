"""Unranked tensors and memrefs: a proof covers every rank, and a fault at one rank is found."""

import pytest

from mlir_validator import validate
from mlir_validator.checking.options import Options
from mlir_validator.pipelines.witnesses import WitnessFile
from mlir_validator.syntax import Text
from support.command_line import function
from support.runner import run_natively

ALIASES = "!t = tensor<*xi8>\n!m = memref<*xi8>\n"
RANK, ZERO = "%n = tensor.rank %t : !t", "%zero = arith.constant 0 : index"


def program(arguments, type, *body):
    return ALIASES + function(arguments, type, *body, f"return %r : {type}")


def rank_is(number):
    constant = f"%k = arith.constant {number} : index"
    return program("%t: !t", "i1", RANK, constant, "%r = arith.cmpi eq, %n, %k : index")


def cast(shape):
    return f"%c = tensor.cast %t : !t to tensor<{shape}xi8>"


def size(of, type="!t", kind="tensor", axis="%zero"):
    return f"%r = {kind}.dim {of}, {axis} : {type}"


NEVER = program("%t: !t", "i1", "%r = arith.constant false")
BUFFERIZED = "%m = bufferization.to_buffer %t read_only : !t to !m"
SUM = program("%t: !t, %u: !t", "!t", "%r = arith.addi %t, %u : !t")
FIRST = program("%t: !t", "index", ZERO, size("%t"))
AT = "%t: !t, %i: index"
COPY = ALIASES + function("%a: !m, %b: !m", "", "memref.copy %a, %b : !m to !m", "return")
ROUND_TRIP = program("%a: tensor<2xi8>", "!t", "%r = tensor.cast %a : tensor<2xi8> to !t")
ONE_BY_TWO = program(
    "%a: tensor<2xi8>",
    "!t",
    "%b = tensor.expand_shape %a [[0, 1]] output_shape [1, 2] : tensor<2xi8> into tensor<1x2xi8>",
    "%r = tensor.cast %b : tensor<1x2xi8> to !t",
)
LISTED = "%t: !t, %s: tensor<?xindex>, %i: index"
RESHAPED = "%u = tensor.reshape %t(%s) : (!t, tensor<?xindex>) -> !t"
MEASURED = program(LISTED, "index", RESHAPED, size("%u", axis="%i"))
LOOKED_UP = program(LISTED, "index", ZERO, "%r = tensor.extract %s[%i] : tensor<?xindex>")
PAIRS = {
    "a reshape has the sizes that it lists": (MEASURED, LOOKED_UP, "proved"),
    "and no others": (MEASURED, LOOKED_UP.replace("[%i]", "[%zero]"), "unknown"),
    "a new reshape may not fit": (LOOKED_UP, MEASURED, "unsupported"),
    "a rank is not negative": (rank_is(-1), NEVER, "proved"),
    "a rank may be 0": (rank_is(0), NEVER, "counterexample"),
    "a rank may be 3": (rank_is(3), NEVER, "counterexample"),
    "a rank may be large": (rank_is(40), NEVER, "bounded"),
    "no rank is special": (rank_is(2), NEVER.replace("false", "true"), "counterexample"),
    "a cast settles the rank": (
        program("%t: !t", "index", cast("?x?"), "%r = tensor.rank %t : !t"),
        program("%t: !t", "index", "%r = arith.constant 2 : index"),
        "proved",
    ),
    "a new cast may fail": (
        FIRST,
        program("%t: !t", "index", ZERO, cast("?x?"), size("%c", "tensor<?x?xi8>")),
        "counterexample",
    ),
    "a buffer has the sizes of its tensor": (
        program(AT, "index", size("%t", axis="%i")),
        program(AT, "index", BUFFERIZED, size("%m", "!m", "memref", "%i")),
        "proved",
    ),
    "another axis": (FIRST, FIRST.replace("constant 0", "constant 1"), "counterexample"),
    "a sum commutes": (SUM, SUM.replace("%t, %u :", "%u, %t :"), "proved"),
    "a sum is no difference": (SUM, SUM.replace("addi", "subi"), "counterexample"),
    "two arguments may differ in rank": (
        program("%t: !t, %u: !t", "index", "%r = tensor.rank %t : !t"),
        program("%t: !t, %u: !t", "index", "%r = tensor.rank %u : !t"),
        "counterexample",
    ),
    "a result keeps its rank": (ROUND_TRIP, ONE_BY_TWO, "counterexample"),
    "a copy the other way": (COPY, COPY.replace("%a, %b :", "%b, %a :"), "counterexample"),
    "an argument stays unranked": (
        NEVER,
        NEVER.replace("%t: !t", "%t: tensor<?x?xi8>"),
        "unsupported",
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_pairs(name):
    source, target, verdict = PAIRS[name]
    assert validate(source, target).verdict == verdict


def test_a_witness_keeps_its_ranks():
    texts = Text("src.mlir", rank_is(3)), Text("tgt.mlir", NEVER)
    witness = WitnessFile.of(validate(rank_is(3), NEVER), *texts, Options())
    assert WitnessFile.from_json(witness.to_json()).replay().verdict == "counterexample"
    witness.witness["ranks"] = [-1]
    assert witness.replay().verdict == "error"


def test_what_the_runner_gives_is_proved():
    text = program(
        "",
        "index",
        "%a = memref.alloc() : memref<2x5x3xi8>",
        "%m = memref.cast %a : memref<2x5x3xi8> to !m",
        "%one = arith.constant 1 : index",
        "%n = memref.rank %m : !m",
        "%d = memref.dim %m, %one : !m",
        "%r = arith.muli %n, %d : index",
    )
    [[found]] = [outcome.results for outcome in run_natively(text, [("f",)])]
    for number, verdict in ((found, "proved"), (found + 1, "counterexample")):
        target = program("", "index", f"%r = arith.constant {number} : index")
        assert validate(text, target).verdict == verdict
