import pytest

from mlir_validator.compilers import Transform
from mlir_validator.pipelines.plans import take_apart
from mlir_validator.syntax import Text

PAYLOAD = Text("in.mlir", "func.func @f() {\n  return\n}\n")
SCHEDULE = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root
      : (!transform.any_op) -> !transform.any_op
    // transform.print is only mentioned here.
    transform.apply_patterns to %root { transform.apply_patterns.canonicalization }
      : !transform.any_op
    %a, %b:2 = "transform.structured.tile_using_for"(%f) : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
"""


def plan_of(*arguments, text=PAYLOAD, schedule=None):
    return take_apart(text, Transform(arguments, schedule and Text("s.mlir", schedule)))


def names(plan):
    return [step.name.rpartition(".")[2] for step in plan.steps]


@pytest.mark.parametrize(
    ("arguments", "first_two"),
    [
        (
            ("--allow-unregistered-dialect", "--cse", "-sccp=a=1 b=2", "--inline"),
            ("--allow-unregistered-dialect", "--cse", "-sccp=a=1 b=2"),
        ),
        (
            ("--pass-pipeline=builtin.module(cse,func.func(sccp{a=1,2 b=(3)},inline))",),
            ("--pass-pipeline=builtin.module(cse,func.func(sccp{a=1,2 b=(3)}))",),
        ),
        (("-p", 'cse,sccp{a="x,y"},inline'), ("-p", 'cse,sccp{a="x,y"}')),
    ],
)
def test_passes_come_apart_and_go_together_again(arguments, first_two):
    plan = plan_of(*arguments)
    assert names(plan) == ["cse", "sccp", "inline"]
    assert plan.transform() == Transform(arguments)
    assert plan.without(2).transform() == Transform(first_two)


def test_each_op_of_a_schedule_is_a_step_where_the_interpreter_runs():
    plan = plan_of("--cse", "--transform-interpreter", "--sccp", schedule=SCHEDULE)
    assert names(plan) == ["cse", "match", "apply_patterns", "tile_using_for", "sccp"]
    assert plan.keeping(plan.steps[:1]).transform() == Transform(("--cse",))
    prefix = plan.keeping(plan.steps[:3]).transform()
    assert prefix.arguments == ("--cse", "--transform-interpreter")
    assert "canonicalization" in prefix.schedule.content
    assert "tile_using_for" not in prefix.schedule.content
    assert "transform.yield" in prefix.schedule.content


def test_a_step_of_an_embedded_schedule_needs_only_its_handles():
    text = Text("in.mlir", f"module {{\n{PAYLOAD.content}{SCHEDULE}}}\n")
    plan = take_apart(text, Transform())
    assert names(plan.for_last_step()) == ["match", "tile_using_for"]


def test_an_embedded_schedule_takes_its_aliases_along():
    schedule = SCHEDULE.replace("!transform.any_op", "!any")
    plan = plan_of(text=Text("in.mlir", f"!any = !transform.any_op\n{PAYLOAD.content}{schedule}"))
    assert plan.transform().schedule.content.count("!transform.any_op") == schedule.count("!any")


def test_a_preloaded_library_is_the_schedule(tmp_path):
    (path := tmp_path / "library.mlir").write_text(SCHEDULE)
    preload = f"--transform-preload-library=transform-library-paths={path}"
    transform = plan_of(preload, "--transform-interpreter").transform()
    assert transform.arguments == ()
    assert "tile_using_for" in transform.schedule.content


def test_a_schedule_that_runs_twice_stays_whole():
    arguments = ("--transform-interpreter",) * 2
    plan = plan_of(*arguments, schedule=SCHEDULE)
    assert [step.kind for step in plan.steps] == ["whole"]
    assert plan.transform().arguments == arguments
