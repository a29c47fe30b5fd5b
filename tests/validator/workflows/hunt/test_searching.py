import math
import sys
from dataclasses import replace

import pytest

from mlir_validator.checking.options import Options
from mlir_validator.compilers import find_compiler
from mlir_validator.workflows.hunt.kernels import loops, numbers, structured
from mlir_validator.workflows.hunt.plans import Plan
from mlir_validator.workflows.hunt.searching import OutOfTime, search
from mlir_validator.workflows.hunt.steering import most_novel
from mlir_validator.workflows.hunt.steps import schedules
from mlir_validator.workflows.hunt.steps.step import mlir_pass
from mlir_validator.workflows.hunt.trials import BATCH_SIZE, Batch
from support.needs import need_tool

SLOW_OR_ODD = frozenset({*structured.ODD_SUBSCRIPTS, "dynamic shapes", "tensor.extract", "floats"})
REFUSED = {"buffers", "combiner other than a sum", "partly written result"}
PARTIAL = Plan(structured.reduction, schedules.tile_reduction, avoided=SLOW_OR_ODD | REFUSED)


def searched(
    compiler,
    plan,
):
    return search(Batch(compiler, plan, "3"), (), Options(method="run"), math.inf)


def test_failures_are_narrowed_to_the_trait_that_they_need():
    found = searched(find_compiler("builtin"), PARTIAL)
    (cause, example), *others = found.sightings
    assert (cause.kind, cause.needs) == ("miscompile", ("overflow flags",))
    assert example.failure == "poison"
    assert "overflow<" in example.text
    assert others and all(other == (cause, None) for other in others)
    assert found.outcomes.total() == BATCH_SIZE


def test_the_mended_compiler_is_not_blamed():
    assert searched(find_compiler("builtin", "justified"), PARTIAL).sightings == []


def test_wrong_padding_is_the_schedules_fault():
    need_tool("mlir-opt-22")
    compiler = find_compiler("mlir-opt-22")
    avoided = SLOW_OR_ODD | {"linalg.index", "several results", "second input", "several loops"}
    plan = Plan(structured.reduction, schedules.pad, avoided=avoided)
    sightings = searched(compiler, plan).sightings
    assert {cause.kind for cause, _ in sightings} == {"unsound schedule"}
    assert "pads a reduction" in sightings[0][1].precondition
    sound = replace(plan, avoided=avoided | {"padding that is not neutral"})
    assert searched(compiler, sound).sightings == []


def test_a_crash_is_no_miscompile(tmp_path):
    script = tmp_path / "fragile.py"
    script.write_text(
        "import sys\ntext = open(sys.argv[-1]).read()\nassert 'xori' not in text\nprint(text)\n"
    )
    avoided = frozenset({"range that may be empty", "narrow induction variable", "nested loops"})
    plan = Plan(loops.counted, mlir_pass("anything"), avoided=avoided)
    found = searched(find_compiler(f"{sys.executable} -S {script}"), plan)
    assert {(cause.kind, cause.needs) for cause, _ in found.sightings} == {
        ("crash", ("several carried values",))
    }


def test_a_batch_that_is_cut_short_has_no_result():
    with pytest.raises(OutOfTime):
        search(Batch(find_compiler("builtin"), PARTIAL, "1"), (), Options(), ends=0)


def test_an_output_that_cannot_be_read_is_kept_with_its_message(tmp_path):
    script = tmp_path / "garbling.py"
    script.write_text("import sys\nprint(open(sys.argv[-1]).read().replace('xori', 'xori %'))\n")
    avoided = frozenset({"range that may be empty", "narrow induction variable", "nested loops"})
    plan = Plan(loops.counted, mlir_pass("anything"), avoided=avoided)
    (cause, example), *_ = searched(find_compiler(f"{sys.executable} -S {script}"), plan).sightings
    assert (cause.kind, cause.needs) == ("error", ("several carried values",))
    assert "xori" in example.text and "(transformed):" in example.failure


def test_a_batch_validates_the_trials_that_show_new_changes():
    need_tool("mlir-opt-22")
    batch = Batch(
        find_compiler("mlir-opt-22"),
        Plan(numbers.bytes_and_bits, mlir_pass("convert-arith-to-llvm")),
        "",
    )
    first = search(batch, (), Options(method="run"), math.inf).changes
    second = search(batch, (), Options(method="run"), math.inf, first).changes
    assert any(" > " in change for change in first)
    assert second - first


def test_a_trial_that_adds_nothing_gives_way_to_one_that_does():
    changes = [frozenset(each) for each in ("", "ab", "ab", "c", "d", ["no program"])]
    assert most_novel(changes, {"d", "no program"}, 2) == [1, 3]
    assert most_novel(changes, {"d", "no program"}, 4) == [1, 2, 3, 4]
