"""The manual's commands and examples do what it says, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import chain, pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from xdsl.context import Context
from xdsl.dialects.arith import AddiOp, MuliOp
from xdsl.passes import ModulePass
from xdsl.rewriter import Rewriter
from xdsl.transforms.canonicalize import CanonicalizePass
from xdsl.transforms.common_subexpression_elimination import CommonSubexpressionElimination

from mlir_validator.pass_checker import PassFailure
from mlir_validator.syntax import Text, parse_xdsl
from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels import named
from mlir_validator.workflows.hunt.kernels.writing import Writer
from mlir_validator.workflows.hunt.plans import Plan
from mlir_validator.workflows.hunt.steps.step import mlir_pass
from support import schedules
from support.command_line import FLAGGED, PLAIN, cli, function
from support.gating import InlinePool
from support.ktdp import samples
from support.needs import PROJECT, need_tool
from support.pipelines import log_of
from support.real_pairs import online_softmax, scalar

PAGES = [PROJECT / "README.md", PROJECT / "corpus/README.md", *sorted(PROJECT.glob("docs/*.md"))]
SHORTER = {"hunt": ["--trials=1", "--seed=1"], "triage": ["--budget=1"]}
"""Added to the commands that would otherwise search for a long time."""

KERNEL = schedules.reduction().content + schedules.SPLIT_SUM.content
TILING = schedules.schedule(schedules.match("linalg.generic"), schedules.tile([2])).content
DEAD_CODE = PLAIN.replace("return %y", "return %x")
GATHER = samples.function(samples.transfer(extents=(2, 3, 32), x_shape=(5, 32)))
FILES = {
    "kernel.mlir": KERNEL,
    "model.mlir": schedules.reduction().content + TILING,
    "kernels/sum.mlir": KERNEL,
    "tile.mlir": TILING,
    "before.mlir": PLAIN,
    "after.mlir": FLAGGED,
    "gather.mlir": GATHER,
    **dict(zip(("softmax.mlir", "online.mlir"), online_softmax(), strict=True)),
    "divide.mlir": scalar("x 3.0 divf", "f16"),
    "multiply.mlir": scalar("x 0.33325 mulf", "f16"),
    "corpus/corpus.toml": 'format = 1\n[[cross]]\nkernels = ["kernels/**/*.mlir"]\n'
    'transforms = ["transforms/*"]',
    "corpus/kernels/regressions/sum.mlir": schedules.reduction().content,
    "corpus/kernels/unused.mlir": DEAD_CODE,
    "corpus/transforms/cse.toml": 'arguments = ["--cse"]',
    "corpus/transforms/xdsl.toml": 'tool = "xdsl"\narguments = ["-p", "dce"]',
    "llvm-project/mlir/test/Dialect/Linalg/a.mlir": "// RUN: mlir-opt %s --cse\n" + DEAD_CODE,
    "test/a.mlir": "// RUN: mlir-opt %s --cse\n" + DEAD_CODE,
    "xdsl/tests/filecheck/a.mlir": "// RUN: xdsl-opt %s -p dce\n" + DEAD_CODE,
}
"""The reader's own files, which the manual speaks of."""

OVERFLOW = r"@sum: counterexample \(poison.*nsw broken"
WRONG_BRANCH = "pr"
EXPECTED = {
    "run kernel.mlir --schedule tile.mlir*": (0, r"@sum: proved \S+ s\)\n$"),
    "run kernel.mlir*": (1, OVERFLOW),
    "pipeline model.mlir *": (0, r"tile_using_for +proved.*proved: the last program refines"),
    "pipeline kernel.mlir *": (1, rf"{OVERFLOW}.*first wrong pass is pass \d, transform"),
    "replay bug.json": (1, OVERFLOW),
    "pair before.mlir after.mlir": (1, r"@f: counterexample.*64 \+ 64 = 128 does not fit i8"),
    "pair softmax.mlir *": (0, r"@f: proved.*assumes: floats are real numbers"),
    "pair divide.mlir *": (0, r"@f: proved.*worst error on all 65,536 inputs: 1 ulps"),
    "run jax.mlir *": (0, r"@main: proved(?!.*changed nothing)"),
    "run corpus/kernels/buffers/*": (0, r"@matmul_memref_dyn: proved(?!.*changed nothing)"),
    "run gather.mlir *": (0, r"@kernel: proved(?!.*changed nothing)"),
    "pair kernel.mlir lowered.mlir *": (0, r"@kernel: proved(?!.*changed nothing)"),
    "init": (0, r"wrote corpus\nwrote \.github/"),
    "gate corpus --shard 1/2 *": (0, r'"shard": \{"index": 1, "count": 2\}'),
    "gate corpus --shard 2/2 *": (0, r'"shard": \{"index": 2, "count": 2\}'),
    "gate corpus --html *": (0, r"proved: 2, unchanged: 2\nThe gate passes"),
    "gate corpus --tool build/bin/mlir-opt": (0, r"build/bin/.*from the cache.*The gate passes"),
    "gate corpus*": (0, r"counterexample: 1\n  known bug: 1\nThe gate passes"),
    "merge *": (0, r"counterexample: 1\n  known bug: 1\nThe gate passes"),
    f"compare *[ =]{WRONG_BRANCH}/*": (1, r"1 newly broken.*differs for 1 of 2 entries"),
    "compare *": (0, r"nothing newly broken.*differs for 0 of [1-9]"),
    "triage kernel.mlir *": (1, r"Guilty step: +transform.structured.tile_reduction_using_for"),
    "triage model.mlir *": (0, r"@sum: proved.*no report is written"),
    "triage before.mlir --target after.mlir *": (1, r"Goes wrong at: +arith.addi"),
    "hunt*": (1, r"Miscompiles:.* 10 trials · [1-9] miscompile.* 0 errors.*proved: [1-9]"),
    "lit llvm-project/*": (0, r"a.mlir:2 \(RUN at line 1\): proved\n"),
    "lit test *--shard*": (0, r"from the cache.*Shard 1/2 passes"),
    "lit test *": (0, r"proved: 1\nThe gate passes"),
    "lit xdsl/*": (0, r'"outcomes": \{"proved": 1\}.*"unchanged": 0'),
}
"""Each command's exit code and output on those files. The first pattern that fits counts."""
OUTPUT_STARTS = {"--html": "<!doctype html", "--junit": "<?xml", "--sarif": "{", "--witness": "{"}
MISCOMPILING = """#!{python}
import subprocess, sys
done = subprocess.run([{real!r}, *sys.argv[1:]], stdout=subprocess.PIPE, text=True)
print(done.stdout.replace("arith.addi", "arith.muli"), end="")
sys.exit(done.returncode)
"""


def tokens(page):
    blocks = MarkdownIt("commonmark").enable("table").parse(page.read_text())
    return [*blocks, *chain.from_iterable(block.children or () for block in blocks)]


def fenced(page, *languages):
    fences = (each for each in tokens(page) if each.type == "fence")
    return [each.content for each in fences if not languages or each.info in languages]


def commands(page):
    """Those of its fenced blocks, and those that fill the last cell of a table's row."""
    lines = "".join(fenced(page)).replace("\\\n", "")
    found = re.findall(r"^(?:\$ )?mlir-validate (.*)", lines, re.MULTILINE)
    found += re.findall(r"\| `mlir-validate ([^`]*)` \|$", page.read_text(), re.MULTILINE)
    return [shlex.split(line, comments=True) for line in found]


def each_page(having):
    pages = [page for page in PAGES if having(page)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(PROJECT)))


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content)


def link_compilers(words):
    """Puts a real compiler at each path, such as build/bin/mlir-opt, that `words` name one by."""
    for word in words:
        path = Path(word.rpartition("=")[2])
        if re.fullmatch(r"mlir-opt-\d+", word):
            need_tool(word)
        elif path.name.endswith("-opt") and path.parent.name and not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            xdsl = Path(sys.executable).with_name("xdsl-opt")
            real = xdsl if path.name == xdsl.name else need_tool("mlir-opt-22")
            if path.parts[0] == WRONG_BRANCH:
                path.write_text(MISCOMPILING.format(python=sys.executable, real=str(real)))
                path.chmod(0o755)
            else:
                path.symlink_to(real)


def one_plan(compiler):
    """So that a hunt's first batch is the same when a plan is added."""
    return [Plan(named.lookalike, mlir_pass("linalg-specialize-generic-ops"))]


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLIR_VALIDATOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    monkeypatch.setattr("mlir_validator.workflows.gate.resources.Workers", InlinePool)
    monkeypatch.setattr("mlir_validator.workflows.hunt.hunter.Workers", InlinePool)
    # A hunt leaves for its next run each triage that it has no time for.
    monkeypatch.setattr("mlir_validator.workflows.hunt.hunter.TRIAGE_SECONDS", 10**6)
    monkeypatch.setattr("mlir_validator.workflows.hunt.trials.plans_for", one_plan)
    for name, content in FILES.items():
        write(name, content)
    return tmp_path


@each_page(commands)
def test_commands_give_their_verdicts_and_files(page, readers_folder):
    need_tool("mlir-opt-22")
    if page.name == "ktdp.md":
        write("kernel.mlir", GATHER)
        *_, lowered = samples.stages(GATHER, unit=32, scratch=0)
        write("lowered.mlir", samples.printed(lowered))
    if page.name == "gpu.md":
        shutil.copytree(PROJECT / "corpus/kernels/buffers", "corpus/kernels/buffers")
    if page.name == "pipeline.md":
        passes = ["--transform-interpreter", "--cse", "--mlir-print-ir-after-all"]
        write("passes.log", log_of("kernel.mlir", *passes))
    if any("jax.mlir" in words for words in commands(page)):
        need_tool("iree-opt")
        subprocess.run([sys.executable, "-c", example_with("import jax")], check=True)
    for words in commands(page):
        saved = words[-1] if words[-2:-1] == [">"] else None
        command, *arguments = words[:-2] if saved else words
        if command == "init":
            shutil.rmtree("corpus")
        if command == "hunt":  # SHORTER gives each the same seed, and so the same folder.
            shutil.rmtree("hunt-1", ignore_errors=True)
        link_compilers(arguments)
        outcome = cli(command, *SHORTER.get(command, ()), *arguments)
        fitting = [each for each in EXPECTED if fnmatchcase(" ".join(words), each)]
        assert fitting, f"say in EXPECTED what {words} gives"
        code, said = EXPECTED[fitting[0]]
        assert outcome.code == code and re.search(said, outcome.out, re.DOTALL), (words, outcome)
        for flag, path in pairwise(arguments):
            if flag in OUTPUT_STARTS:
                assert Path(path).read_text().lower().startswith(OUTPUT_STARTS[flag])
            elif flag == "--out":
                assert Path(path, "report.md").exists() == (code == 1)
        if saved:
            write(saved, outcome.out)


def test_every_expectation_is_for_a_command_of_the_manual():
    lines = [" ".join(words) for page in PAGES for words in commands(page)]
    assert [each for each in EXPECTED if not any(fnmatchcase(line, each) for line in lines)] == []


def example_with(words):
    [found] = [each for page in PAGES for each in fenced(page, "python") if words in each]
    return found


def ran(example, **names):
    exec(example, names)
    return names


@dataclass(frozen=True)
class Miscompile(ModulePass):
    name = "miscompile"

    def apply(self, ctx, op):
        [add] = [each for each in op.walk() if isinstance(each, AddiOp)]
        Rewriter.replace_op(add, MuliOp(*add.operands))


def repeating_module():
    twice = ("%a = arith.subi %x, %z : i8", "%b = arith.subi %x, %z : i8")
    end = ("%y = arith.addi %a, %b : i8", "return %y : i8")
    return parse_xdsl(Text("in.mlir", function("%x: i8, %z: i8", "i8", *twice, *end)))


def test_the_example_test_accepts_a_right_pass_and_fails_a_wrong_one():
    def test_of(my_pass):
        return ran(example_with("test_my_pass"), Context=Context, MyPass=my_pass)["test_my_pass"]

    test_of(CommonSubexpressionElimination)(repeating_module()[1])
    with pytest.raises(AssertionError, match="counterexample, not proved"):
        test_of(Miscompile)(repeating_module()[1])


def test_the_example_pipeline_proves_a_right_pass_and_names_a_wrong_one():
    def checker_of(my_pass):
        context, module = repeating_module()
        names = {"context": context, "module": module, "CanonicalizePass": CanonicalizePass}
        return ran(example_with("PassChecker("), MyPass=my_pass, **names)["checker"]

    [cse] = checker_of(CommonSubexpressionElimination).reports
    assert (cse.name, cse.position, cse.report.verdict) == ("cse", 2, "proved")
    with pytest.raises(PassFailure, match="pass 2, miscompile: counterexample"):
        checker_of(Miscompile)


def test_the_example_corpus_test_has_an_item_for_each_entry(readers_folder):
    write("test_mine.py", example_with("corpus_test("))
    link_compilers(["build/bin/my-opt"])
    argv = [sys.executable, "-m", "pytest", "-q", "test_mine.py"]
    done = subprocess.run(argv, capture_output=True, text=True, timeout=300)
    assert "2 passed, 2 skipped" in done.stdout, done


def test_the_example_twist_adds_its_op_unless_it_is_left_out():
    def added(left_out):
        values = []
        for seed in range(30):
            choices, writer = Choices(str(seed), "", left_out), Writer()
            one = writer.constant(1)
            names = ran(example_with(".twist("), choices=choices, writer=writer, value=one)
            assert (names["value"] != one) == bool(choices.taken)
            values += choices.taken
        return set(values)

    [twist] = added(frozenset())
    assert added(frozenset([twist])) == set()


def test_the_example_checks_a_proof_again_and_fails_a_file_with_a_model(readers_folder):
    assert cli("pair", "after.mlir", "before.mlir", "--emit-smt", "smt").code == 0
    example = example_with("import cvc5")
    last = ran(example)["entry"]["file"]
    write(f"smt/{last}", "(set-logic ALL)(check-sat)")
    with pytest.raises(AssertionError, match=last):
        ran(example)


# The plug-in would stay registered here, so validator/cli/test_ops.py runs it in a process.
TESTED_APART = (
    "test_my_pass", "PassChecker(", "corpus_test(", ".twist(", '"toy.', "import jax", "import cvc5",
)  # fmt: skip


def other_examples(page):
    return [each for each in fenced(page, "python") if not any(map(each.count, TESTED_APART))]


@each_page(other_examples)
def test_any_other_example_checks_itself_or_quotes_the_source(page, readers_folder):
    roots = [PROJECT / name for name in ("encodings", "validator", "ktdp")]
    source = " ".join(" ".join(f.read_text().split()) for r in roots for f in r.rglob("*.py"))
    for example in other_examples(page):
        if re.search(r"^assert ", example, re.MULTILINE):
            ran(example)
        else:
            assert " ".join(example.split()) in source, example


def anchors(page):
    blocks = tokens(page)
    titles = (blocks[at + 1].content for at, b in enumerate(blocks) if b.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_relative_links_and_anchors_resolve():
    links = [
        (page, urlsplit(unquote(each.attrs.get("href") or each.attrs["src"])))
        for page in [*PAGES, *PROJECT.glob("reports/*.md")]
        for each in tokens(page)
        if each.type in ("link_open", "image")
    ]

    def resolves(page, link):
        path = page.parent / (link.path or page.name)
        return path.exists() and (not link.fragment or link.fragment in anchors(path))

    assert links
    broken = [(page, link) for page, link in links if not link.scheme and not resolves(page, link)]
    assert [f"{page.name}: {link.geturl()}" for page, link in broken] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page for page in PROJECT.glob("docs/*.md") if f"(docs/{page.name}" not in readme] == []
