import pytest

from mlir_validator.compilers import CompilerFailure, Transform, find_compiler
from mlir_validator.syntax import Text
from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels import structured
from mlir_validator.workflows.hunt.plans import Plan, plans_for
from mlir_validator.workflows.hunt.steps import schedules
from mlir_validator.workflows.hunt.trials import Batch
from support.needs import need_tool

TOOLS = ("mlir-opt-22", "xdsl-opt", "builtin")
PLANS = [plan for tool in TOOLS for plan in plans_for(find_compiler(tool))]
MAKERS = list(dict.fromkeys(plan.kernel for plan in PLANS))


def choices_for(seed, left_out=()):
    return Choices(str(seed), "batch", frozenset(left_out))


@pytest.mark.parametrize("make", MAKERS, ids=lambda make: make.__name__)
def test_kernels_are_valid_with_any_twist_left_out(make):
    need_tool("mlir-opt-22")
    kernels = set()
    for seed in range(10):
        choices = choices_for(seed)
        kernels.add(make(choices).text)
        kernels.update(make(choices_for(seed, [twist])).text for twist in choices.taken)
    texts = [Text("kernel.mlir", kernel) for kernel in sorted(kernels)]
    results = find_compiler("mlir-opt-22").compile_many(texts, Transform(("--cse",)), 60)
    assert len(texts) > 5
    assert [str(each) for each in results if isinstance(each, CompilerFailure)] == []


@pytest.mark.parametrize("tool", TOOLS)
def test_the_compiler_takes_a_trial_of_every_plan(tool):
    if tool.startswith("mlir"):
        need_tool(tool)
    compiler = find_compiler(tool)

    def is_taken(trial):
        return isinstance(compiler.compile_many([trial.text], trial.transform, 60)[0], Text)

    batches = [Batch(compiler, plan, "seed") for plan in plans_for(compiler)]
    refused = [each for each in batches if not any(map(is_taken, map(each.trial, range(10))))]
    assert [batch.trial(0).last_step.name for batch in refused] == []


def test_iree_takes_most_trials_of_every_plan():
    compiler = find_compiler(need_tool("iree-opt"))
    for plan in plans_for(compiler):
        trials = [Batch(compiler, plan, "seed").trial(position) for position in range(20)]
        results = compiler.compile_many([each.text for each in trials], trials[0].transform, 60)
        with_stablehlo = sum("stablehlo." in each.text.content for each in trials)
        assert (with_stablehlo > 15) == (plan.family == "stablehlo")
        assert sum(isinstance(each, Text) for each in results) > 15


def test_a_seed_fixes_the_trials_and_another_changes_them():
    compilers = [find_compiler("builtin")]

    def trials(seed):
        return [Batch.numbered(number, seed, compilers).trial(3) for number in range(30)]

    assert trials(1) == trials(1) != trials(2)


def test_a_round_takes_each_plan_of_each_compiler():
    compilers = [find_compiler("builtin"), find_compiler("xdsl-opt")]
    wanted = [(compiler.name, plan) for compiler in compilers for plan in plans_for(compiler)]
    batches = [Batch.numbered(len(wanted) + n, 5, compilers) for n in range(len(wanted))]
    taken = {(batch.compiler.name, batch.plan.kernel) for batch in batches}
    assert taken == {(name, plan.kernel) for name, plan in wanted}
    assert len({batch.seed for batch in batches}) == len(wanted)


def test_leaving_a_twist_out_disturbs_no_other_choice():
    def draw(choices):
        return choices.twist("a", 1), choices.twist("a", 1, "there"), choices.number("n", 0, 10**9)

    full, plainer = draw(choices_for(0)), draw(choices_for(0, [("a", "")]))
    assert full[:2] == (True, True)
    assert plainer == (False, *full[1:])


def test_a_gather_has_the_trait_of_the_index_that_it_reads():
    batch = Batch(find_compiler("builtin"), Plan(structured.elementwise, schedules.tile), "seed")
    trials = [batch.trial(position) for position in range(100)]
    gathers = [trial for trial in trials if "tensor.extract" in trial.text.content]
    assert gathers
    assert all("linalg.index" in trial.traits for trial in gathers)
