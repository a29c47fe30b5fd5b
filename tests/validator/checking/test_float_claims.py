"""`--floats real`, `--ulps`, and trying every input."""

import math
from unittest import mock

import numpy as np
import pytest

from mlir_encodings.assumptions import CORRECT_ROUNDING, REALS, within_ulps
from mlir_validator import validate
from mlir_validator.checking.decision import Decider
from mlir_validator.checking.findings import Decision
from support.command_line import cli
from support.real_pairs import FAULTS, Kernel, flash_attention, online_softmax, scalar

SMALL = {
    "online_softmax": {"rows": 2, "length": 256, "tile": 8},
    "flash_attention": {"length": 32, "depth": 2, "tile": 8},
    "linear_attention": {"length": 4, "depth": 2},
    "folded_batch_norm": {"side": 1, "features": 2},
}


def checked(source, target, **options):
    [function] = validate(source, target, timeout=120, **options).functions
    return function


@pytest.mark.parametrize("rewrite", FAULTS)
def test_a_rewrite_is_proved_as_reals_at_full_size(rewrite):
    found = checked(*rewrite(), floats="real")
    assert (found.verdict, found.assumptions) == ("proved", (REALS,))


@pytest.mark.parametrize("rewrite, fault", [(x, each) for x in FAULTS for each in FAULTS[x]])
def test_its_wrong_twins_are_refuted(rewrite, fault, monkeypatch):
    monkeypatch.setattr("mlir_validator.checking.reals.witnesses._SHRINKING_WORK", 300)
    found = checked(*rewrite(fault, **SMALL[rewrite.__name__]), floats="real")
    assert found.verdict == "counterexample"
    assert "as real numbers" in found.counterexample.story


def test_it_is_not_proved_for_floats():
    assert checked(*online_softmax(rows=1, length=4, tile=2), method="prove").verdict == "unknown"


@pytest.mark.parametrize(
    "source, target, verdict",
    [
        ("x y addf y subf", "x", "proved"),
        ("x y mulf y divf", "x", "proved"),
        ("x", "x y mulf y divf", "counterexample"),
        ("x sqrt x sqrt mulf", "x", "proved"),
        ("x", "x sqrt x sqrt mulf", "counterexample"),
        ("x x mulf sqrt", "x", "counterexample"),
        ("x exp log", "x", "proved"),
        ("x", "x log exp", "counterexample"),
        ("x y mulf log", "x log y log addf", "counterexample"),
        ("1.0 x negf exp 1.0 addf divf", "x 2.0 divf tanh 1.0 addf 0.5 mulf", "proved"),
        ("x 48.0 sqrt divf", "x 3.0 rsqrt mulf 0.25 mulf", "proved"),
        ("x 3.0 divf", "x 1.0 3.0 divf mulf", "proved"),
        ("x 3.0 divf", "x 0.33 mulf", "counterexample"),
        ("x", "x 0xFF800000 maximumf", "proved"),
        ("x", "x 0x7F800000 addf 0x7F800000 subf", "counterexample"),
        ("x y maximumf 2.0 mulf", "x y minimumf 2.0 mulf", "counterexample"),
    ],
)
def test_the_laws_of_reals_and_where_they_end(source, target, verdict):
    assert checked(scalar(source), scalar(target), floats="real").verdict == verdict


def test_a_rounded_constant_is_no_counterexample_as_reals():
    found = checked(scalar("x 3.0 divf"), scalar("x 0.333333343 mulf"), floats="real", method="run")
    assert found.verdict == "unknown"


def test_a_maximum_that_may_stay_infinite_has_no_proof():
    """Where the first block is all masked, the target computes -inf - -inf."""

    def masked(text):
        hide = """%hidden = arith.constant dense<0xFF800000> : tensor<1x4xf32>
          %x = arith.select %seen, %given, %hidden : tensor<1x4xi1>, tensor<1x4xf32>"""
        head, _, body = text.partition("\n")
        return f"{head.replace('%x:', '%seen: tensor<1x4xi1>, %given:')}\n{hide}\n{body}"

    source, target = map(masked, online_softmax(rows=1, length=4, tile=2))
    assert checked(source, target, floats="real", method="prove").verdict == "unknown"


def test_a_sum_keeps_its_range():
    def total(stop):
        k = Kernel(x=[1, 96])
        add = lambda held: [k.generic("ik->i", "a b addf", k.block("%x", 1, 8), held)]  # noqa: E731
        return k.text(
            k.generic("i->i", "a 2.0 mulf", *k.loop(stop, 8, [k.filled([1], 0.0)], add) * 2)
        )

    k = Kernel(x=[1, 96])
    source = k.text(k.generic("ik->i", "a a addf b addf", "%x", k.filled([1], 0.0)))
    assert checked(source, total(96), floats="real").verdict == "proved"
    assert checked(source, total(88), floats="real").verdict == "counterexample"


def test_a_witness_as_reals_replays(tmp_path, monkeypatch):
    monkeypatch.setattr("mlir_validator.checking.reals.witnesses._SHRINKING_WORK", 300)
    paths = [tmp_path / name for name in ("src.mlir", "tgt.mlir", "witness.json")]
    for path, text in zip(paths, flash_attention("wrong scale", 16, 2, 8), strict=False):
        path.write_text(text)
    assert cli("pair", *paths[:2], "--floats", "real", "--witness", paths[2]).code == 1
    assert "as real numbers" in cli("replay", paths[2]).out


def test_the_worst_error_and_its_input_are_exact():
    x = np.arange(1 << 16, dtype="u2").view("f2")
    with np.errstate(all="ignore"):
        quotient, product = x / np.float16(3), x * np.float16(1 / 3)
    errors = abs(abs(quotient).view("i2").astype(int) - abs(product).view("i2"))[~np.isnan(x)]
    pair = scalar("x 3.0 divf", "f16"), scalar("x 0.33325 mulf", "f16")
    found = checked(*pair, ulps=1)
    assert (found.verdict, found.method) == ("proved", "exhaustive")
    assert found.assumptions == (within_ulps(1),)
    assert (found.worst_error.ulps, found.worst_error.tried) == (errors.max(), 1 << 16)
    worst = np.float16(found.worst_error.input)
    assert worst / np.float16(3) != worst * np.float16(1 / 3)
    refuted = checked(*pair, ulps=0)
    assert refuted.counterexample.arguments[0].values == (found.worst_error.input,)


def test_an_assertion_narrows_the_inputs():
    guard = """%low = arith.constant 1.0 : bf16
      %high = arith.constant 8.0 : bf16
      %above = arith.cmpf oge, %x, %low : bf16
      %below = arith.cmpf ole, %x, %high : bf16
      cf.assert %above, "too low"
      cf.assert %below, "too high\""""
    target = scalar("x exp x negf exp subf 0.5 mulf", "bf16")
    found = checked(scalar("x sinh", "bf16", guard), target, ulps=2)
    assert (found.verdict, CORRECT_ROUNDING in found.assumptions) == ("proved", True)
    everywhere = checked(scalar("x sinh", "bf16"), target, ulps=2)
    assert (everywhere.verdict, everywhere.worst_error.ulps > 1000) == ("counterexample", True)


def test_a_nan_is_infinitely_far():
    found = checked(scalar("x absf", "f32"), scalar("x sqrt x sqrt mulf", "f32"), ulps=1000)
    assert (found.verdict, found.worst_error.ulps) == ("counterexample", "inf")
    assert found.worst_error.input < 0 and math.isfinite(found.worst_error.input)


def test_estimates_of_math_functions_prove_nothing_unasked():
    pair = scalar("x negf tanh", "f8E5M2"), scalar("x tanh negf", "f8E5M2")
    with mock.patch.object(
        Decider, "_bounded", lambda self: Decision("unknown", "", self._tried[-1])
    ):
        found = checked(*pair)
    assert (found.verdict, "--ulps 0" in found.reason) == ("unknown", True)
    assert checked(*pair, ulps=0).verdict == "proved"


@pytest.mark.parametrize(
    "options", [{"ulps": -1}, {"floats": "exact"}, {"floats": "real", "ulps": 1}]
)
def test_bad_options(options):
    with pytest.raises(ValueError, match=r"ulps|floats"):
        validate(scalar("x"), scalar("x"), **options)
