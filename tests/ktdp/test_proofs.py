"""What the validator proves about the lowering, each with a twin that it must not prove."""

import json

import pytest

from mlir_ktdp.encodings import overlaps
from support.ktdp import samples as s
from support.ktdp.samples import function, orchestrated, printed, renamed, stages, transfer
from support.ktdp.transfers import RIGHT
from support.ktdp.verdicts import assert_proved, check
from support.needs import CASES

GATHERS = [
    "plain", "order (1, 2, 0)", "reversed axes", "set from one", "divisions", "captured window",
    "rank 0 index", "run-time offset", "run-time stride", "rotated direct tile", "linalg.index",
]  # fmt: skip
SCATTERS = [
    "plain", "order (2, 0, 1)", "diagonal index", "captured entry", "unit extents",
    "transposed operand",
]  # fmt: skip


def assert_each_stage_is_proved(source, **options):
    return [assert_proved(source, each, method="prove") for each in stages(source, **options)]


def last_stage(source, **options):
    return printed(list(stages(source, **options))[-1])


def changed(text, old, new):
    assert old in text
    return text.replace(old, new)


@pytest.mark.parametrize("name", GATHERS)
def test_gathers(name):
    assert_each_stage_is_proved(function(transfer(**RIGHT[name])))


@pytest.mark.parametrize("name", SCATTERS)
def test_scatters(name):
    assert_each_stage_is_proved(function(transfer(**RIGHT[name], scatter=True)))


@pytest.mark.parametrize("scatter", [False, True])
def test_data_that_shares_its_array_with_the_indices(scatter):
    assert_each_stage_is_proved(function(transfer(scatter=scatter)).replace("f16", "i32"))


def test_a_gather_in_a_loop_of_the_source():
    body = transfer("ind(%idx[%n, %j]), (%k)", y_at="%at")
    source = function(
        "%c2 = arith.constant 2 : index\n%c99 = arith.constant 99 : index\n"
        f"scf.for %n = %c0 to %c2 step %c1 {{\n%at = arith.muli %n, %c99 : index\n{body}}}\n"
    )
    assert_each_stage_is_proved(source, scratch=4096)
    # The lowering does not follow the loop, and by default takes bytes of the first %y.
    assert check(source, next(stages(source))).verdict == "counterexample"


def test_two_transfers():
    second = renamed(transfer("ind(%idx[%j, %i]), (%k)", index_shape=(3, 2), y_at=s.Z))
    assert_each_stage_is_proved(function(transfer() + second))


def test_run_time_places_are_assumed_apart_and_aligned():
    split, _, loops = assert_each_stage_is_proved(orchestrated(transfer(x_at="%arg")), unit=4)
    always = {overlaps.ALIGNED, overlaps.SCRATCH_APART, overlaps.SMALL_ADDRESSES}
    assert set(split.assumptions) == {*always, overlaps.WIDTHS_APART}
    assert set(loops.assumptions) == {*split.assumptions, overlaps.WRITES_APART}


def test_constant_places_need_no_such_assumptions():
    source = function(transfer())
    assert assert_proved(source, last_stage(source)).assumptions == (overlaps.WIDTHS_APART,)


@pytest.mark.parametrize(("y_at", "verdict"), [(s.X + 20, "proved"), (s.X + 16, "counterexample")])
def test_loops_may_not_read_what_they_wrote(y_at, verdict):
    source = function(transfer(extents=(2, 2, 2), index_shape=(2, 2)))
    texts = (source, last_stage(source))
    moved = [changed(text, f"constant {s.Y}", f"constant {y_at}") for text in texts]
    assert check(*moved).verdict == verdict


@pytest.mark.parametrize(("y_at", "proved"), [(s.X + 20, True), (s.X + 12, False)])
def test_a_scatter_loop_may_not_write_what_it_will_read(y_at, proved):
    source = function(transfer(extents=(2, 2, 2), index_shape=(2, 2), scatter=True))
    texts = (source, last_stage(source))
    moved = [changed(text, f"constant {s.Y}", f"constant {y_at}") for text in texts]
    assert (check(*moved, method="prove").verdict == "proved") == proved


def test_views_from_one_run_time_base_are_not_assumed_apart():
    offset = f"%far = arith.constant {s.Y} : index\n%at = arith.addi %arg, %far : index\n"
    source = function(offset + transfer(extents=(2, 2, 2), x_at="%arg", y_at="%at"))
    target = last_stage(source)
    assert overlaps.WRITES_APART not in assert_proved(source, target).assumptions
    near = [changed(text, f"constant {s.Y}", "constant 4") for text in (source, target)]
    assert check(*near).verdict == "counterexample"


def test_the_unit_may_be_given():
    source = function(transfer())
    target = changed(last_stage(source, unit=2), ", ktdp.iab_unit = 2 : i64", "")
    assert_proved(source, target, iab_unit=2)
    assert check(source, target).verdict == "counterexample"


def test_only_named_scratch_may_change():
    source = function(transfer())
    target = changed(last_stage(source), "ktdp.scratch = array<i64: 0, 6>, ", "")
    assert_proved(source, target, scratch=((0, 2), (2, 6)))
    assert check(source, target, scratch=((0, 5),)).verdict == "counterexample"


@pytest.mark.parametrize("scatter", [False, True])
def test_scratch_over_data_of_another_width_is_a_counterexample(scatter):
    source = function(transfer(scatter=scatter))
    target = last_stage(source, scratch=5000).replace("5000", "256").replace("5006", "262")
    assert check(source, target).verdict == "counterexample"


def test_the_stored_cases():
    folders = sorted((CASES / "ktdp").iterdir())
    assert folders
    for folder in folders:
        case = json.loads((folder / "case.json").read_text())
        scratch = tuple(map(int, case["options"][-1].split(":")))
        texts = [(folder / name).read_text() for name in ("src.mlir", "tgt.mlir")]
        assert check(*texts, scratch=(scratch,), function="kernel").verdict == case["expect"], (
            folder.name
        )
