"""The manual's commands and examples run, and its links lead somewhere."""

import re
import shlex
import shutil
import sys
from itertools import chain
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from xdsl.context import Context
from xdsl.transforms.canonicalize import CanonicalizePass
from xdsl.transforms.common_subexpression_elimination import CommonSubexpressionElimination

from mlir_validator.syntax import Text, parse_xdsl
from mlir_validator.syntax.dialects.templates import template
from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.writing import Writer
from support import schedules
from support.command_line import FLAGGED, PLAIN, cli
from support.gating import InlinePool
from support.ktdp import samples
from support.needs import PROJECT, need_tool

PAGES = [PROJECT / "README.md", PROJECT / "corpus/README.md", *sorted(PROJECT.glob("docs/*.md"))]
SHORTER = {"hunt": ["--trials=1"], "triage": ["--budget=1"]}
"""Added to the commands that would otherwise search for a long time."""

KERNEL = schedules.reduction().content + schedules.SPLIT_SUM.content
TILING = schedules.schedule(schedules.match("linalg.generic"), schedules.tile([2])).content
GATHER = samples.function(samples.transfer(extents=(2, 3, 32), x_shape=(5, 32)))
FILES = {
    "kernel.mlir": KERNEL,
    "model.mlir": schedules.reduction().content + TILING,
    "kernels/sum.mlir": KERNEL,
    "tile.mlir": TILING,
    "before.mlir": PLAIN,
    "after.mlir": FLAGGED,
    "gather.mlir": GATHER,
    "corpus/corpus.toml": 'format = 1\n[[cross]]\nkernels = ["kernels/**/*.mlir"]\n'
    'transforms = ["transforms/*"]',
    "corpus/kernels/regressions/sum.mlir": schedules.reduction().content,
    "corpus/kernels/unused.mlir": PLAIN.replace("return %y", "return %x"),
    "corpus/transforms/cse.toml": 'arguments = ["--cse"]',
    "corpus/transforms/xdsl.toml": 'tool = "xdsl"\narguments = ["-p", "dce"]',
    "llvm-project/mlir/test/Dialect/Linalg/a.mlir": "// RUN: mlir-opt %s --cse\n" + PLAIN,
    "xdsl/tests/filecheck/a.mlir": "// RUN: xdsl-opt %s -p cse\n" + PLAIN,
}
"""The reader's own files, which the manual speaks of."""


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
            path.symlink_to(xdsl if path.name == xdsl.name else need_tool("mlir-opt-22"))


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLIR_VALIDATOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)
    monkeypatch.setattr("mlir_validator.workflows.gate.resources.Workers", InlinePool)
    monkeypatch.setattr("mlir_validator.workflows.hunt.hunter.Workers", InlinePool)
    # A hunt leaves for its next run each triage that it has no time for.
    monkeypatch.setattr("mlir_validator.workflows.hunt.hunter.TRIAGE_SECONDS", 10**6)
    for name, content in FILES.items():
        write(name, content)
    return tmp_path


@each_page(commands)
def test_commands_run(page, readers_folder):
    need_tool("mlir-opt-22")
    if page.name == "ktdp.md":
        write("kernel.mlir", GATHER)
        *_, lowered = samples.stages(GATHER, unit=32, scratch=0)
        write("lowered.mlir", samples.printed(lowered))
    for words in commands(page):
        saved = words[-1] if words[-2:-1] == [">"] else None
        command, *arguments = words[:-2] if saved else words
        if command == "init":
            shutil.rmtree("corpus")
        link_compilers(arguments)
        outcome = cli(command, *SHORTER.get(command, ()), *arguments)
        assert outcome.code in (0, 1), (words, outcome)
        assert outcome.out and "internal error" not in outcome.out + outcome.err
        if saved:
            write(saved, outcome.out)


class AllTwists(Choices):
    def twist(self, trait, chance):
        return True


def python_examples(page):
    # The plug-in would stay registered here, so validator/cli/test_ops.py runs it in a process.
    return [] if page.name == "adding-a-dialect.md" else fenced(page, "python")


@each_page(python_examples)
def test_python_examples_run(page, readers_folder):
    for example in python_examples(page):
        context, module = parse_xdsl(Text("in.mlir", FILES["corpus/kernels/unused.mlir"]))
        writer = Writer()
        names = {
            "__file__": str(readers_folder / "test_mine.py"),
            "CanonicalizePass": CanonicalizePass,
            "Context": Context,
            "MyPass": CommonSubexpressionElimination,
            "choices": AllTwists("", ""),
            "context": context,
            "declare": lambda name, *form: template(*form, segments=False),
            "module": module,
            "value": writer.constant(1),
            "writer": writer,
        }
        exec(compile(example, page.name, "exec"), names)
        if test := names.get("test_my_pass"):
            test(module)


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
