"""From a test's text to its plans. No tool runs here."""

import random
import shlex
from itertools import pairwise

import pytest

from mlir_validator.workflows.lit.configuration import Configurations
from mlir_validator.workflows.lit.guards import check_schedules
from mlir_validator.workflows.lit.plans import Plan, Settings, plans_of
from mlir_validator.workflows.lit.shell import pipelines
from mlir_validator.workflows.lit.skips import Skip
from support.mutations import run_line

CSE, FOLD = ("--cse",), ("--canonicalize",)


@pytest.fixture
def test(tmp_path):
    path = tmp_path / "it's a dir; really" / "t.mlir"
    path.parent.mkdir()
    path.write_text("module {}")
    return path


def planned(test, text, **settings):
    settings = Settings(tool_names=frozenset({"mlir-opt", "xdsl-opt"}), **settings)
    try:
        return list(plans_of(test, text, settings))
    except Skip as skip:
        return [(skip.line, skip)]


def outcomes(test, text, **settings):
    """Each plan's stages, or the kind of each skip."""
    found = planned(test, text, **settings)
    return [each.stages if isinstance(each, Plan) else each.why for _, each in found]


@pytest.mark.parametrize(
    ("line", "stages"),
    [
        ("mlir-opt %s -cse | FileCheck %s", [CSE]),
        ("mlir-opt-22 --cse < %s 2>&1|FileCheck %s --check-prefix=A", [CSE]),
        ("cat %s | /opt/bin/mlir-opt - -cse -o /dev/null", [CSE]),
        ("mlir-opt %S/t.mlir -cse | mlir-opt | mlir-opt -canonicalize | FileCheck %s", [CSE, FOLD]),
        ("mlir-opt %s -cse | tee %t | mlir-opt -canonicalize", [CSE, FOLD]),
        ("mlir-opt %p/%basename_t -cse | mlir-runner | mlir-opt -canonicalize", [CSE]),
        ("mlir-opt %s -cse --mlir-print-op-generic -verify-each=0 -debug-only foo", [CSE]),
        ("mlir-opt %s -cse --mlir-print-ir-tree-dir=/tmp/x", [CSE]),
        ("rm -f %t && mlir-opt %s -cse > %t; FileCheck %s < %t", [CSE]),
        ("""mlir-opt %s -tile="sizes=2,3 x='a|b'" """, [("--tile=sizes=2,3 x='a|b'",)]),
        ("mlir-opt -pass-pipeline 'any(cse)' %s", [("--pass-pipeline=any(cse)",)]),
        ("mlir-opt -tile 'sizes=2' %s", [("--tile=sizes=2",)]),
        ("mlir-opt -tile=%%s %s", [("--tile=%s",)]),
        (r"xdsl-opt -p a{b=1\ c='2'},cse %s -t riscv-asm", [("-p", "a{b=1 c=2},cse")]),
        ("mlir-opt %s -one-shot-bufferize", [("--one-shot-bufferize",)]),
        ("xdsl-opt %s -p cse -o/tmp/x", [("-p", "cse", "--o/tmp/x")]),
        ("mlir-opt %s %if a %{ -inline %} %else %{ %if true %{ -cse %} %}", [CSE]),
        ("mlir-opt %s -at=%(line+2)", [("--at=3",)]),
        ("mlir-opt %/s -tile=sizes=* -name=%{s:stem} 2> %T/log", [("--tile=sizes=*", "--name=t")]),
    ],
)  # fmt: skip
def test_a_line_gives_the_tools_arguments(test, line, stages):
    [(number, plan)] = planned(test, f"// RUN: {line}")
    assert (number, plan.source, plan.stages) == (1, test, tuple(stages))


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("mlir-opt %s | mlir-opt --allow-unregistered-dialect | FileCheck %s", "no-pass"),
        ("", "no-pass"),
        ("not mlir-opt %s -cse 2>&1 | FileCheck %s", "expects-failure"),
        ("not --crash mlir-opt %s -cse", "expects-failure"),
        ("python %s | mlir-opt -cse", "other-program"),
        ("mlir-opt %s | sed s/a/b/ | mlir-opt -cse", "other-program"),
        ("bash -c 'mlir-opt %s -cse'", "other-program"),
        ("mlir-opt --version", "no-input"),
        ("mlir-opt %S/absent.mlir -cse", "no-input"),
        ("mlir-opt /dev/zero -cse", "no-input"),
        ("mlir-opt %s %s -cse", "unreadable"),
        ("mlir-opt %s '-cse", "unreadable"),
        ("mlir-opt %s -cse |", "unreadable"),
        ("mlir-opt %s -cse >", "unreadable"),
        ("mlir-opt %s -cse & true", "unreadable"),
        ("mlir-opt %s %if a", "unreadable"),
        ("mlir-opt %s %ifa %if b %{ -cse %}", "unreadable"),
        ("mlir-opt %s -cse > | cat", "unreadable"),
        ("mlir-opt %s -cse \\", "unreadable"),
        ("env LD_PRELOAD=x.so mlir-opt %s -cse", "unsafe"),
        ("LD_PRELOAD=x.so mlir-opt %s -cse", "unsafe"),
        ("mlir-opt %s @more.rsp", "unsafe"),
        ("mlir-opt %s -p @more.rsp", "unsafe"),
        ("mlir-opt %s --load-pass-plugin=x.so -cse", "unsafe"),
        ("mlir-opt %s -load-dialect-plugin x.so -cse", "unsafe"),
        ("mlir-opt %s -cse --log-actions-to=x", "unsafe"),
        ("mlir-opt %s -cse --mlir-pass-pipeline-crash-reproducer=x", "unsafe"),
        ("mlir-opt %s -cse --remarks-output-file x", "unsafe"),
        ("mlir-opt %s --run-reproducer", "unsafe"),
        ("mlir-opt %s --snapshot-op-locations", "unsafe"),
        ("mlir-opt %s --pass-pipeline='builtin.module(cse,my-pass{filename=x})'", "unsafe"),
        ("mlir-opt %s --inline=default-pipeline=gpu-module-to-binary", "unsafe"),
        ("xdsl-opt %s -p cse --outp x", "unsafe"),
        ("xdsl-opt %s -p 'cse,mlir-opt[cse]'", "unsafe"),
    ],
)
def test_a_line_is_skipped(test, line, why):
    assert outcomes(test, f"// RUN: {line}") == [why]


def test_an_unsafe_option_can_be_allowed(test):
    text = "// RUN: mlir-opt %s --load-pass-plugin=x.so"
    assert outcomes(test, text, allowed={"load-pass-plugin"}) == [(("--load-pass-plugin=x.so",),)]


def test_a_schedule_may_not_run_an_unsafe_pass(tmp_path):
    schedule = '// RUN: mlir-opt %s\ntransform.apply_registered_pass "{}" to %f'
    check_schedules(schedule.format("cse"), ())
    for name in ("snapshot-op-locations", r"\73napshot-op-locations", "mlir-opt"):
        with pytest.raises(Skip, match="may write a file"):
            check_schedules(schedule.format(name), ())
    test = tmp_path / "t.mlir"
    test.write_text("module {}")
    line = "// RUN: mlir-opt %s -transform-preload-library=transform-library-paths=%p/lib.mlir"
    for name, skipped in (("cse", False), ("snapshot-op-locations", True)):
        (tmp_path / "lib.mlir").write_text(schedule.format(name))
        assert (outcomes(test, line) == ["unsafe"]) == skipped


def test_continuations_and_definitions(test):
    text = """
        // DEFINE: %{pass} = -cse
        // DEFINE: %{run} = mlir-opt %s \\
        // DEFINE:   %{pass}
        // RUN: %{run} | \\
        // a comment
        // RUN:   FileCheck %s
        // REDEFINE: %{pass} = -canonicalize
        // RUN: %{run}
        // RUN: %{run} | FileCheck %s --check-prefix=OTHER
        // END.
        // RUN: mlir-opt %s -inline
    """
    assert outcomes(test, text) == [(CSE,), (FOLD,), "repeated"]
    assert [line for line, _ in planned(test, text)] == [5, 9, 10]


@pytest.mark.parametrize("body", ["%{a}", "x%{a}", "%{a}%{a}"])
def test_a_definition_that_never_ends_is_harmless(test, body):
    text = f"// DEFINE: %{{a}} = {body}\n// RUN: mlir-opt %s %{{a}}"
    assert outcomes(test, text) == ["unreadable"]


def test_definitions_that_double_each_other_are_stopped(test):
    doubling = [f"// DEFINE: %{{a{n + 1}}} = %{{a{n}}}%{{a{n}}}\n" for n in range(60)]
    text = "// DEFINE: %{a0} = -cse\n" + "".join(doubling)
    text += "// RUN: mlir-opt %s %{a60}\n// RUN: mlir-opt %s %{a1}"
    assert outcomes(test, text) == ["unreadable", (("--cse-cse",),)]


@pytest.mark.parametrize(
    ("directive", "reason"),
    [
        ("REQUIRES: x86, gpu", "REQUIRES: gpu"),
        ("XFAIL: x86", "XFAIL: x86"),
        ("UNSUPPORTED: x86 &&", "in UNSUPPORTED: directive"),
        ("DEFINE: name = 1", "'name' is malformed"),
        ("RUN: mlir-opt \\", "unterminated"),
    ],
)
def test_a_skipped_test_has_the_line_at_fault(test, directive, reason):
    text = f"// RUN: mlir-opt %s -cse\n// REQUIRES: x86\n// {directive}\n"
    [(line, skip)] = planned(test, text, features={"x86"})
    assert line == 3 and reason in skip.reason


def test_a_keyword_counts_wherever_it_stands_as_in_lit(test):
    assert outcomes(test, "// X-RUN: mlir-opt %s -cse") == [(CSE,)]


@pytest.mark.parametrize(
    ("statement", "stage"),
    [
        ("config.substitutions.append(('%pass', '-canonicalize'))", CSE),
        ("config.substitutions.insert(0, ('%pa(ss|th)', '-canonicalize'))", FOLD),
    ],
)
def test_the_first_substitution_in_lits_list_wins(test, statement, stage):
    (test.parent.parent / "lit.cfg").write_text("config.substitutions.append(('%pass', '-cse'))")
    (test.parent / "lit.local.cfg").write_text(statement)
    named = Configurations().of(test.parent).substitutions
    assert outcomes(test, "// RUN: mlir-opt %s %pass", substitutions=named) == [(stage,)]


def test_substitutions_go_round_again_if_the_suite_says_so(test):
    text = "// DEFINE: %{run} = %{opt} %s -cse\n// DEFINE: %{opt} = mlir-opt\n// RUN: %{run}"
    assert outcomes(test, text) == ["other-program"]
    (test.parent / "lit.cfg").write_text("config.recursiveExpansionLimit = 3")
    assert outcomes(test, text, substitutions=Configurations().of(test.parent).substitutions) == [
        (CSE,)
    ]


def test_temporary_files_are_followed_and_never_written(test):
    text = """
        // RUN: mlir-opt %s -cse -o %t.1 && mlir-opt %t.1 -canonicalize > %t.2
        // RUN: mlir-opt -inline < %t.2
        // RUN: sed s/a/b/ %s > %t.1
        // RUN: mlir-opt %t.1 -sccp
    """
    chains = [(CSE,), (CSE, FOLD), (CSE, FOLD, ("--inline",))]
    assert outcomes(test, text) == [*chains, "other-program", "other-program"]
    assert list(test.parent.iterdir()) == [test]


@pytest.mark.parametrize(
    ("directive", "expected"),
    [
        ("REQUIRES: x86, asserts || !gpu", (CSE,)),
        ("REQUIRES: x86, asserts", "requires"),
        ("UNSUPPORTED: gpu, target={{.*}}-aix", (CSE,)),
        ("UNSUPPORTED: gpu, {{x.6}}", "requires"),
        ("XFAIL: gpu", (CSE,)),
        ("XFAIL: *", "expects-failure"),
        ("REQUIRES: (x86", "unreadable"),
        ("REQUIRES: {{(}}", "unreadable"),
    ],
)
def test_conditions_on_a_test(test, directive, expected):
    text = f"// RUN: mlir-opt %s -cse\n// {directive}"
    assert outcomes(test, text, features={"x86"}) == [expected]


def test_a_suites_substitutions_are_read_and_its_code_is_not_run(test):
    suite = test.parent.parent
    (suite / "lit.cfg").write_text(
        f"open({str(suite / 'ran')!r}, 'w')\n"
        "config.substitutions.append(('TIDY', 'xdsl-opt %s -p dce'))\n"
        "config.substitutions.extend([(re.escape('$OPT'), 'xdsl-opt'), ('%x', computed)])\n"
        "if coverage:\n    config.substitutions.append(('xdsl-opt', 'coverage run'))\n"
    )
    (test.parent / "lit.local.cfg").write_text(
        "config.substitutions.insert(0, ('TIDY', '$OPT %s -p cse | filecheck %s'))"
    )
    named = Configurations().of(test.parent).substitutions
    assert outcomes(test, "// RUN: TIDY", substitutions=named) == [(("-p", "cse"),)]
    assert not (suite / "ran").exists()


def test_quoted_words_survive():
    chance = random.Random(2)
    for _ in range(500):
        words = ["".join(chance.choices("a '\"\\|&;<>2$#", k=chance.randrange(6))) for _ in "abc"]
        [[command]] = pipelines(shlex.join(["opt", *words]))
        assert command.words == ["opt", *words]


def test_fuzzed_lines_give_a_plan_or_a_reason(test):
    chance, plans = random.Random(3), 0
    for _ in range(4000):
        text = run_line(chance)
        found = planned(test, text)
        assert found, text
        for _, plan in found:
            if isinstance(plan, Skip):
                assert plan.reason, text
                continue
            plans += 1
            assert plan.source == test, text
            for stage in plan.stages:
                words = [word for before, word in pairwise(("", *stage)) if len(before) != 2]
                assert all(word.startswith("-") for word in words), text
                assert not {"-o", "--o", "--load-pass-plugin"}.intersection(words), text
    assert plans > 200
