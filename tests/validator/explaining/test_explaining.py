import json
import math
import re

import pytest

from mlir_validator import validate
from mlir_validator.checking.options import Options
from mlir_validator.pipelines.witnesses import WitnessFile
from mlir_validator.syntax import Text
from support.command_line import FLAGGED, PLAIN, function
from support.needs import CASES

BITS_AGREE = "no execution test would see this"


@pytest.fixture(autouse=True)
def without_mlir(monkeypatch):
    monkeypatch.setenv("PATH", "")


def found(source, target, **options):
    """The counterexample, once its witness has been through JSON and has told the same story."""
    report = validate(source, target, **options)
    assert report.verdict == "counterexample", report.reason
    json.dumps(report.to_json(), allow_nan=False)
    texts = Text("<source>", source), Text("<target>", target)
    stored = json.dumps(WitnessFile.of(report, *texts, Options(**options)).to_json())
    [again] = WitnessFile.from_json(json.loads(stored)).replay().functions
    story = report.functions[0].counterexample.story
    assert again.counterexample.story == re.sub("Without overlap the verdict.*\n", "", story)
    return again.counterexample


def both(arguments, results, source, target, prelude="", **options):
    texts = (prelude + function(arguments, results, *body) for body in (source, target))
    return found(*texts, **options)


def stored_case(name, **options):
    folder = CASES / name
    return found(*((folder / side).read_text() for side in ("src.mlir", "tgt.mlir")), **options)


def test_a_broken_flag_leaves_the_bits_alone():
    example = found(PLAIN, FLAGGED)
    assert (example.failure, example.op, example.line) == ("poison", "arith.addi", 2)
    assert BITS_AGREE in example.story


def test_poison_from_nothing_has_no_bits_to_agree():
    zero, poison = (
        ["%r = " + op, "return %r : i8"] for op in ("arith.constant 0 : i8", "ub.poison : i8")
    )
    example = both("", "i8", zero, poison)
    assert (example.op, example.line) == ("ub.poison", 2)
    assert BITS_AGREE not in example.story


def test_a_poison_argument_is_named():
    target = ["%z = arith.subi %y, %y : i8", "%r = arith.addi %x, %z : i8", "return %r : i8"]
    example = both("%x: i8, %y: i8", "i8", ["return %x : i8"], target)
    assert example.arguments[1].values == ("poison",)
    assert "The poison comes from the input %y." in example.story


def test_index_arithmetic_is_blamed_too():
    def halved(kind):
        return [f"%r = affine.apply affine_map<(d) -> (d {kind} 2)>(%x)", "return %r : index"]

    example = both("%x: index", "index", halved("floordiv"), halved("ceildiv"))
    assert (example.failure, example.op) == ("value", "affine.apply")


@pytest.mark.parametrize(
    ("type", "test", "expected"),
    [
        ("i1", "arith.cmpi eq, %x, %c", 1),
        ("i200", "arith.cmpi eq, %x, %c", 2**150 + 1),
        ("f32", "arith.cmpf uno, %x, %x", "nan"),
        ("f16", "arith.cmpf oeq, %x, %c", "-inf"),
    ],
)
def test_awkward_values_are_valid_json(type, test, expected):
    constant = {"f32": "0.0", "f16": "0xFC00"}.get(type, expected)
    target = [f"%c = arith.constant {constant} : {type}", f"%r = {test} : {type}"]
    target += ["%no = arith.constant false", "return %r : i1"]
    source = [*target[:-1], "%k = arith.andi %r, %no : i1", "return %k : i1"]
    assert both(f"%x: {type}", "i1", source, target).arguments[0].values == (expected,)


def test_negative_zero_survives():
    target = ["%z = arith.constant 0.0 : f32", "%r = arith.addf %x, %z : f32", "return %r : f32"]
    example = both("%x: f32", "f32", ["return %x : f32"], target)
    assert math.copysign(1, example.arguments[0].values[0]) == -1
    assert "%x: f32 = -0.0" in example.story


def test_undefined_behaviour_has_its_iteration():
    def loop(stop):
        bounds = [f"%c{n} = arith.constant {n} : index" for n in (0, 1, stop)]
        body = ["memref.store %v, %m[%i] : memref<3xi8>", "}", "return"]
        return [*bounds, f"scf.for %i = %c0 to %c{stop} step %c1 {{", *body]

    example = both("%m: memref<3xi8>, %v: i8", "", loop(3), loop(4))
    assert (example.failure, example.op, example.line) == ("ub", "memref.store", 6)
    assert "in iteration %i = 3 of scf.for (line 5)" in example.story
    short = both("%m: memref<3xi8>, %v: i8", "", loop(3), loop(2))
    assert short.failure == "memory"
    assert "never written: still the input %m[2]" in short.story


def test_shapes():
    arguments, type = "%a: tensor<?xi8>, %b: tensor<?xi8>", "tensor<?xi8>"
    example = both(arguments, type, [f"return %a : {type}"], [f"return %b : {type}"])
    first, second = (list(argument.shape) for argument in example.arguments)
    assert example.failure == "shape"
    assert f"shape {first} in the source, and {second} in the target" in example.story


def test_unspecified_contents():
    type = "tensor<2xi8>"
    target = [f"%e = tensor.empty() : {type}", f"return %e : {type}"]
    story = both(f"%t: {type}", type, [f"return %t : {type}"], target).story
    assert "never written: still the unspecified contents of tensor.empty (line 2)" in story


def test_a_freed_buffer():
    story = both(
        "%m: memref<i8>", "", ["return"], ["memref.dealloc %m : memref<i8>", "return"]
    ).story
    assert "The target frees %m" in story


def test_effects_and_what_they_return():
    prelude, call = "func.func private @g() -> i8\n", "func.call @g() : () -> i8"
    twice = [f"%a = {call}", f"%b = {call}", "return %a : i8"]
    dropped = both("", "i8", twice, [twice[0], twice[2]], prelude)
    assert "Its effects, in order: func.call (line 3), func.call (line 4)." in dropped.story
    swapped = both("", "i8", twice, [*twice[:2], "return %b : i8"], prelude)
    assert "@g" in swapped.story.partition("Source")[0]


def test_globals():
    load = ["%g = memref.get_global @g : memref<i8>", "%r = memref.load %g[] : memref<i8>"]
    folded = ["%r = arith.constant 0 : i8", "return %r : i8"]
    prelude = "memref.global @g : memref<i8> = dense<0>\n"
    story = both("", "i8", [*load, "return %r : i8"], folded, prelude).story
    assert "@g was written before: yes" in story


def test_arguments_that_alias_show_the_memory_that_they_share():
    store, load = "memref.store %v, %a[] : memref<i8>", "%r = memref.load %b[] : memref<i8>"
    arguments, end = "%a: memref<i8>, %b: memref<i8>, %v: i8", "return %r : i8"
    example = both(arguments, "i8", [store, load, end], [load, store, end], may_alias=True)
    a, b, v = (argument.values for argument in example.arguments)
    assert a == b != v
    assert example.story.count("of the memory that arguments share") == 2


def test_a_visit_order_that_is_needed_is_told():
    arguments, one = "%t: tensor<2xi8>, %z: tensor<i8>", "tensor<i8>"
    steps = [f"%c{n} = arith.constant {n} : index" for n in (0, 1)]
    steps += [f"%x{n} = tensor.extract %t[%c{n}] : tensor<2xi8>" for n in (0, 1)]
    steps += [f"%s = tensor.extract %z[] : {one}", "%u = arith.addi %s, %x0 overflow<nsw> : i8"]
    steps += ["%v = arith.addi %u, %x1 overflow<nsw> : i8", f"%r = tensor.from_elements %v : {one}"]
    reduce = [
        f"%r = linalg.reduce ins(%t : tensor<2xi8>) outs(%z : {one}) dimensions = [0]",
        "(%x: i8, %s: i8) { %n = arith.addi %s, %x overflow<nsw> : i8  linalg.yield %n : i8 }",
    ]
    example = both(arguments, one, *([*body, f"return %r : {one}"] for body in (steps, reduce)))
    assert example.witness["orders"] == [{"turn": 0, "order": [1, 0]}]
    assert "visits them in reverse" in example.story


def test_a_huge_program_gets_a_sparse_input_and_a_replay_of_one_element():
    example = stored_case("all-sizes/matmul-4096-drops-last-tile")
    a = example.arguments[0]
    assert (a.values, a.fill, len(a.exceptions)) == (None, 0, 1)
    assert "too large to run whole" in example.story


def test_a_flat_memory_has_addresses_on_both_sides():
    example = stored_case("ktdp/bug-stride-bytes", scratch=[(0, 2)])
    source, _, target = example.story.partition("Target:")
    assert "reads address" in source and "reads address" in target
