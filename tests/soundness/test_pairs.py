"""Each file of `pairs` is a source and a target that once got the wrong verdict."""

import argparse
import re
from pathlib import Path

import pytest

from mlir_validator import validate
from support.needs import need_tool

FILES = {path.stem: path for path in sorted(Path(__file__).with_name("pairs").glob("*.mlir"))}
FLAGS = argparse.ArgumentParser()
FLAGS.add_argument("--order", default="any")
FLAGS.add_argument("--no-may-alias", dest="may_alias", action="store_false")
FLAGS.add_argument("--timeout", type=float, default=30)
FLAGS.add_argument("--strict-float", action="store_true")


def read(name):
    need_tool("mlir-opt-22")
    text = FILES[name].read_text()
    header = dict(re.findall(r"^// (verdict|flags): (.*)", text, re.MULTILINE))
    options = vars(FLAGS.parse_args(header.get("flags", "").split()))
    return *text.split("// -----\n"), options, header["verdict"]


@pytest.mark.parametrize("name", FILES)
def test_the_pair_gets_its_verdict(name):
    source, target, options, verdict = read(name)
    assert validate(source, target, **options).verdict == verdict


NO_HARMLESS_CHANGE = (
    # What these sources leave open is more than a result, so no other program is proved like them.
    "alias-of-another-buffer",
    "helper-argument-attributes-not-assumed",
    "nan-bits-survive-identity-ops",
    "nan-quieting-bits",
    "nan-sign-helper",
    "outputs-with-different-maps-get-separate-orders",
    "parallel-source-with-to-tensor",
    "returned-buffer-has-stride-zero",
    "returned-buffer-overlaps-itself",
    "to-buffer-writes-missed-across-helpers",
    # No run reaches their stores, so a target that keeps those may write constant memory.
    "store-dead-by-a-carried-value",
    "store-dead-by-a-flag-in-memory",
    "store-dead-in-every-trip",
    # These never return, or only with overlap.
    "history-ub-before-halting",
    "vacuous-though-defined-under-overlap",
)


@pytest.mark.parametrize(
    "name",
    [
        name
        for name, path in FILES.items()
        if not re.search("verdict: (unsupported|vacuous)", path.read_text())
        if name not in NO_HARMLESS_CHANGE
    ],
)
def test_a_harmless_change_to_the_source_is_accepted(name):
    source, _, options, _ = read(name)
    twin = re.sub(r"(?<![\w.])return\b", "%unused = arith.constant 7 : i7\n  return", source)
    assert twin != source
    assert validate(source, twin, **options).verdict in ("proved", "bounded")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (
            "masked-loop-unrolled",
            "vector.maskedstore %arg1[%arg2]",
            "vector.maskedstore %arg1[%c4]",
        ),
        ("convolution-tiled-on-its-batch", "step %c2_13", "step %dim"),
        ("truncf-by-bits", "constant 32767 :", "constant 32768 :"),
        ("contract-on-lone-casts", "math.absf", "arith.negf"),
        ("hoisted-padding", "ceildiv s0)>(%arg7", "ceildiv s0 floordiv 2)>(%arg7"),
        ("split-then-loops", "%arg3 = %c0 to %1", "%arg3 = %c1 to %1"),
        ("lifted-while", "cmpi slt", "cmpi sle"),
        ("rotated-while", "cmpi slt, %3", "cmpi slt, %arg3"),
        ("padded-source", "constant 0 : i32", "constant 1 : i32"),
        ("masked-source", "arith.muli", "arith.addi"),
        ("conditional-count-unrolled", "cmpf ogt", "cmpf oge"),
        ("while-with-a-step-of-three", "constant 3 :", "constant 2 :"),
    ],
)
def test_the_wrong_twin_of_a_proved_pair_is_refuted(name, old, new):
    source, target, options, _ = read(name)
    assert old in target
    assert validate(source, target.replace(old, new), **options).verdict == "counterexample"


@pytest.mark.parametrize("name", [name for name in FILES if name.startswith("store-dead-")])
def test_a_store_that_some_trip_reaches_shows_that_its_argument_is_writable(name):
    source, target, _, _ = read(name)
    assert "cmpi ne" in source
    twins = (text.replace("cmpi ne", "cmpi eq") for text in (source, target))
    assert validate(*twins).verdict == "proved"


def test_a_contraction_of_another_kind_is_not_proved():
    source, target, _, _ = read("large-float-contraction")
    wrong = target.replace("kind<add>", "kind<maximumf>")
    assert validate(source, wrong, method="prove").verdict == "unknown"


PRINTS = """func.func @f() {
  scf.forall (%i) in (3) {
    %n = affine.apply affine_map<(i) -> (NUMBER)>(%i)
    vector.print %n : index
  }
  return
}"""


@pytest.mark.parametrize(("number", "verdict"), [("2 - i", "proved"), ("i + 1", "counterexample")])
def test_unordered_effects_are_refuted_only_if_no_order_matches(number, verdict):
    need_tool("mlir-opt-22")
    assert validate(*(PRINTS.replace("NUMBER", n) for n in ("i", number))).verdict == verdict


def test_contract_may_undo_a_truncation_that_is_extended_again():
    source = """func.func @f(%x: f32) -> f32 {
      %short = arith.truncf %x FLAG : f32 to f16
      %r = arith.extf %short FLAG : f16 to f32
      return %r : f32
    }"""
    exact, fusing = (source.replace("FLAG", flag) for flag in ("", "fastmath<contract>"))
    assert validate(exact, fusing).verdict == "unknown"
    assert validate(fusing, exact).verdict == "proved"


@pytest.mark.parametrize(
    "name",
    [
        name
        for name in FILES
        if re.search("^top-level|-becomes-(var|str)|like-a-path|^writer-of", name)
    ],
)
def test_an_interface_that_both_have_is_accepted(name):
    for text in read(name)[:2]:
        twin = text.replace("return", "%unused = arith.constant 7 : i7\n  return")
        assert validate(text, twin).verdict == "proved"


def test_calls_without_alias_scopes_are_accepted():
    source = read("calls-gain-alias-scopes")[0]
    twin = source.replace("return", "%unused = arith.constant 7 : i7\n  return")
    assert validate(source, twin).verdict == "proved"
