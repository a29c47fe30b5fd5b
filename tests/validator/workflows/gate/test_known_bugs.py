"""A known bug covers one function and one fault, and no update loses what its user wrote."""

import tomllib

import pytest

from mlir_validator.checking.modules.outlines import fault_of
from mlir_validator.syntax import Text, read_program
from support.gating import BEHAVIOURS, DOUBLE, RIGHT, WRONG, compiler, write

REASON = "See bug #7."
RELEASED = f'format = 1\n[known_bugs]\n"b@t" = "{REASON}"\n[entries]\n"a@t" = "proved"\n'
TWO = "// MARKED\n" + DOUBLE.replace("@double", "@f") + DOUBLE.replace("@double", "@h")


@pytest.fixture
def gate(cli, corpus, tmp_path):
    """On `b`, the compiler acts as a named behaviour, or else as a script for sed."""

    def run(behaviour, *flags):
        tool = compiler(tmp_path / "tool", "right", "wrong")
        action = BEHAVIOURS.get(behaviour, f"sed '{behaviour}' \"$input\"")
        tool.write_text(tool.read_text().replace(BEHAVIOURS["wrong"], action))
        return cli("gate", corpus, "--tool", tool, *flags)

    return run


def text(corpus):
    return (corpus / "baseline.toml").read_text()


def breaking(name):
    return f"/@{name}/,/return/s/arith.muli/arith.addi/"


def test_another_fault_in_the_same_function_is_a_new_bug(gate, cli, corpus):
    assert gate("wrong", "--update-baseline", "--reason", REASON) == 0
    assert (
        gate("s/arith.muli/arith.addi/; s/%r/%42/; s/  %two =/\\n  %0 = arith.constant 9 : i8\\n&/")
        == 0
    )
    assert gate("otherwise wrong") == 1
    assert "@double is wrong in another way" in cli.out
    assert gate("otherwise wrong", "--update-baseline", "--reason", "Now #8.") == 0
    assert tomllib.loads(text(corpus))["known_bugs"] == {"b@t": f"{REASON} Now #8."}
    assert gate("wrong") == 1


def test_a_fault_in_another_function_is_a_new_bug_with_its_own_reason(gate, corpus):
    write(corpus, {"kernels/b.mlir": TWO})
    assert gate(breaking("f"), "--update-baseline", "--reason", REASON) == 0
    assert [gate(breaking("f")), gate(breaking("h")), gate("wrong")] == [0, 1, 1]
    assert gate(breaking("h"), "--update-baseline") == 0
    assert tomllib.loads(text(corpus))["known_bugs"] == {"b@t": "not explained yet"}
    assert REASON in text(corpus)


def test_a_released_bug_covers_the_one_function_with_a_warning_until_it_is_pinned(
    gate, cli, corpus
):
    write(corpus, {"baseline.toml": RELEASED})
    assert gate("wrong") == 0 and "1 known bug names no fault" in cli.err
    assert gate("wrong", "--update-baseline", "--reason", "Not this.") == 0
    assert tomllib.loads(text(corpus))["known_bugs"] == {"b@t": REASON}
    assert (gate("wrong"), cli.err, gate("otherwise wrong")) == (0, "", 1)


def test_a_bug_that_names_no_function_covers_none_of_several(gate, cli, corpus):
    write(corpus, {"baseline.toml": RELEASED, "kernels/b.mlir": TWO})
    assert gate(breaking("h")) == 1 and "names no function" in cli.out
    write(corpus, {"baseline.toml": RELEASED + '"b@t" = { f = "counterexample", h = "proved" }'})
    assert [gate(breaking("f")), gate(breaking("h"))] == [0, 1]


@pytest.mark.parametrize("pinned", [False, True])
@pytest.mark.parametrize("behaviour", ["crashing", "refusing", "garbled", "exotic", "idle"])
def test_a_known_bug_outlasts_all_but_a_proof(behaviour, pinned, gate, corpus):
    write(corpus, {"baseline.toml": RELEASED})
    if pinned:
        gate("wrong", "--update-baseline")
    assert [gate(behaviour, "--update-baseline"), gate(behaviour), gate("wrong")] == [0, 0, 0]
    assert tomllib.loads(text(corpus))["known_bugs"] == {"b@t": REASON}
    assert gate("otherwise wrong") == pinned


COMMENTED = '''# Ask the tiling team.
format = 1  # still

[known_bugs]  # the worst first
# Since May.
"b@t" = """Two lines,
# and this is no comment."""  # but this is
"gone@t" = 'Its kernel is away # for now.'

[entries]
# The easy one.
"a@t" = "proved" # always was
# About one that went.
"old@t" = "proved"
# The end.
'''


def test_comments_and_reasons_survive_every_update(gate, corpus):
    write(corpus, {"baseline.toml": COMMENTED})
    gate("wrong", "--update-baseline", "--shard=1/2")
    gate("wrong", "--update-baseline")
    once = text(corpus)
    assert tomllib.loads(once)["known_bugs"] == tomllib.loads(COMMENTED)["known_bugs"]
    assert '# The easy one.\n"a@t" = "proved"  # always was\n' in once
    gate("wrong", "--update-baseline")
    assert text(corpus) == once
    gate("right", "--update-baseline")
    assert list(tomllib.loads(text(corpus))["known_bugs"]) == ["gone@t"]
    for words in (
        line.rpartition("# ")[2].strip("'\"") for line in COMMENTED.split("\n") if "# " in line
    ):
        assert text(corpus).count(words) == 1, words


def test_fewer_corpora_than_the_baseline_covers(cli, tmp_path):
    for name in "ABC":
        for case, target in (("right", RIGHT), ("wrong", WRONG)):
            files = {"src.mlir": DOUBLE, "tgt.mlir": target, "case.json": "{}"}
            write(tmp_path / name / case, files)
    path = tmp_path / "all.toml"

    def gate(names, *flags):
        return cli("gate", *(tmp_path / name for name in names), "--baseline", path, *flags)

    assert gate("ABC", "--update-baseline", "--reason", REASON) == 0
    whole = path.read_text()
    for names in ("AB", "C"):
        assert [gate(names), gate(names, "--update-baseline")] == [0, 0]
        assert path.read_text() == whole


@pytest.mark.parametrize("flag", ["--html", "--junit", "--sarif"])
def test_a_report_replaces_only_a_report(flag, gate, cli, corpus, tmp_path):
    write(tmp_path, {"corpus/baseline.toml": RELEASED, "other.toml": RELEASED, "notes": "Mine."})
    (tmp_path / "link.html").symlink_to(corpus / "kernels/a.mlir")
    write(tmp_path, {"shard.json": (gate("wrong", "--json"), cli.out)[1]})
    names = ["corpus/baseline.toml", "corpus/kernels/a.mlir", "corpus/corpus.toml", "link.html"]
    names += ["corpus/transforms/t.toml", "other.toml", "notes", "shard.json"]
    for path in (tmp_path / name for name in names):
        before = path.read_bytes()
        assert gate("wrong", flag, path) == cli("merge", tmp_path / "shard.json", flag, path) == 2
        assert "won't be written" in cli.err and path.read_bytes() == before
    assert [gate("wrong", flag, tmp_path / "out") for _ in range(2)] == [0, 0]


def test_two_outputs_do_not_share_a_file(gate, cli, corpus, tmp_path):
    new = tmp_path / "new"
    assert gate("right", "--html", new, "--junit", new) == 2
    assert gate("right", "--update-baseline", "--baseline", new, "--html", new) == 2
    run = ("run", corpus / "kernels/a.mlir", "--tool", compiler(tmp_path / "tool", "wrong"))
    assert cli(*run, "--witness", new, "--save-target", new, "--", "--go") == 2
    assert not new.exists()
    for flag in ("--witness", "--save-target"):
        assert cli(*run, flag, corpus / "corpus.toml", "--", "--go") == 2
    assert [cli(*run, "--witness", new, "--", "--go") for _ in range(2)] == [1, 1]


def test_compare_sees_a_function_that_is_wrong_in_another_way(cli, corpus, tmp_path):
    base = compiler(tmp_path / "base", "wrong")
    head = compiler(tmp_path / "head", "wrong", "otherwise wrong")
    code, found = cli.json("compare", corpus, "--base", base, "--head", head)
    assert (code, found["same"], found["changes"]["newly-broken"]) == (1, 1, 1)


CALLER = """memref.global "private" constant @table : memref<i8> = dense<1>
func.func private @helper() -> i8 {
  %g = memref.get_global @table : memref<i8>
  %r = memref.load %g[] : memref<i8>
  return %r : i8
}
func.func @f() -> i8 {
  %r = func.call @helper() : () -> i8
  return %r : i8
}
"""


def test_a_fault_follows_what_the_function_uses_and_nothing_else():
    def fault(target):
        return fault_of("f", *(read_program(Text("t", each)).module for each in (CALLER, target)))

    renamed = CALLER.replace("@helper", "@outlined_1").replace("@table", "@constant_0")
    # Users' baselines hold such digests, so this one must stay as it is.
    assert fault(CALLER) == fault(renamed) == fault(DOUBLE + CALLER) == "86ea18d947bee1dd"
    assert fault(CALLER.replace("dense<1>", "dense<2>")) != fault(CALLER)


def test_a_fault_keeps_the_digest_that_baselines_hold():
    text = """func.func @f(%a: tensor<?xf32>, %m: memref<4xi8>, %v: vector<2xindex>) -> i8 {
      %c = arith.constant 1 : i8
      return %c : i8
    }"""
    module = read_program(Text("t", text)).module
    assert fault_of("f", module, module) == "548a12c575aabae2"
