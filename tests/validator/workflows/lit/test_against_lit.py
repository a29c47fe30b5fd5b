"""LLVM's lit runs a suite with a tool that only logs its calls. We must plan the same ones."""

import os
import subprocess
import sys

import pytest

from mlir_validator.workflows.lit.configuration import Configurations
from mlir_validator.workflows.lit.plans import Settings
from mlir_validator.workflows.lit.suite import Chunk, chunks_of

ROOT = """
import os, sys, lit.formats
config.name = "suite"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["left-out.mlir", "Inputs"]
config.wants_gpu = False
for name in ("fast", "small"):
    config.available_features.add(f"is-{name}")
if sys.platform != "none" and not config.wants_gpu:
    config.available_features |= {"cpu"}
else:
    config.available_features.add("gpu")
config.substitutions.append(("%twice", "--first"))
config.substitutions.append(("%twice", "--second"))
config.substitutions += [("%{pass}", "--root")]
"""
PLAIN = "// RUN: opt %s --plain"
FILES = {
    "lit.cfg.py": ROOT,
    "lit.cfg": "config.unsupported = True",
    "plain.mlir": PLAIN,
    "other.test": PLAIN,
    "other.txt": PLAIN,
    ".hidden.mlir": PLAIN,
    ".dotted/a.mlir": PLAIN,
    "left-out.mlir": PLAIN,
    "Inputs/a.mlir": PLAIN,
    "Output/a.mlir": PLAIN,
    "twice.mlir": "// RUN: opt %s %twice",
    "prefixed.mlir": "// X-RUN: opt %s --x\n// NORUN: opt %s --no\n// RUN : opt %s --spaced",
    "continued.mlir": "// RUN: opt %s \\\n// between\n\n// RUN:   --a\\\n// RUN: --b | opt --c",
    "ended.mlir": f"{PLAIN}\n// END.\n// RUN: opt %s --late",
    "cpu.mlir": f"// REQUIRES: cpu, is-fast\n{PLAIN} %if is-small %{{ --s %}} %else %{{ --l %}}",
    "gpu.mlir": f"// REQUIRES: gpu\n{PLAIN}",
    "not-cpu.mlir": f"// UNSUPPORTED: cpu\n{PLAIN}",
    "off/lit.local.cfg": "if 'gpu' not in config.available_features:\n  config.unsupported = True",
    "off/a.mlir": PLAIN,
    "off/deeper/a.mlir": PLAIN,
    "off/on/lit.local.cfg": "config.unsupported = False",
    "off/on/a.mlir": PLAIN,
    "local/lit.local.cfg": "config.excludes.add('b.mlir')\nconfig.excludes.remove('Inputs')\n"
    "config.available_features.add('gpu')\nconfig.suffixes = {'.mlir'}\n"
    "config.substitutions = [s for s in config.substitutions if s[0] != '%{pass}']\n"
    "config.substitutions.append(('%{pass}', '--local'))\nsys.exit()\nconfig.unsupported = True",
    "local/a.mlir": "// REQUIRES: gpu\n// RUN: opt %s %{pass}",
    "local/b.mlir": PLAIN,
    "local/c.test": PLAIN,
    "local/Inputs/a.mlir": PLAIN,
    "sibling/b.mlir": "// RUN: opt %s %{pass}\n// REDEFINE: %{pass} = --new\n"
    "// RUN: opt %s %{pass}",
    "nested/lit.cfg": "import lit.formats\nconfig.test_format = lit.formats.ShTest()\n"
    "config.suffixes = ['.mlir']",
    "nested/left-out.mlir": "// RUN: opt %s --%twice",
    "nested/cpu.mlir": f"// REQUIRES: cpu\n{PLAIN}",
}
SETTINGS = Settings(tool_names=frozenset({"opt"}))


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text + "\nmodule {}\n" * text.startswith("//"))


def test_the_calls_are_those_that_lit_makes(tmp_path):
    suite, log = tmp_path / "suite", tmp_path / "log"
    write(suite, FILES)
    write(tmp_path, {"bin/opt": f'#!/bin/sh\necho "$*" >> {log}\n'})
    (tmp_path / "bin/opt").chmod(0o755)
    planned = [
        " ".join([item.place.test] * (number == 0) + list(stage))
        for item in chunks_of([str(suite)], SETTINGS)
        if isinstance(item, Chunk)
        for number, stage in enumerate(item.place.stages)
    ]
    lit = [sys.executable, "-c", "from lit.main import main; main()", "-j1", str(suite)]
    path = f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(lit, env={**os.environ, "PATH": path}, check=True, capture_output=True)
    assert sorted(planned) == sorted(log.read_text().splitlines())
    assert len(planned) == 16


@pytest.mark.parametrize(
    ("comment", "is_checked"),
    [
        ("no expected-error is given here", True),
        ("expected-remark @below {{fine}}", True),
        ("expected-error@+1 {{oops}}", False),
        ("expected-error-re @above {{o{{.*}}s}}", False),
    ],
)
def test_only_a_real_expected_error_skips_a_chunk(tmp_path, comment, is_checked):
    write(tmp_path, {"a.mlir": f"{PLAIN} --verify-diagnostics\n// {comment}"})
    [item] = chunks_of([str(tmp_path)], SETTINGS)
    assert isinstance(item, Chunk) == is_checked


@pytest.mark.parametrize(
    "text",
    [
        "if not config.from_the_build:\n  config.unsupported = True",
        "off = True\nif os.environ['X']:\n  off = False\nconfig.unsupported = off",
        "a = 'x'\n" + "a = a + a\n" * 60 + "config.unsupported = a",
        "a = list('x')\n" + "a += a\n" * 60 + "config.unsupported = a",
        "config.unsupported = ''.__class__",
        "config.substitutions = 3\nconfig.excludes = None",
        "not python",
    ],
)
def test_what_cannot_be_worked_out_leaves_the_tests_on(tmp_path, text):
    write(tmp_path, {"lit.cfg": text})
    assert not Configurations().of(tmp_path).unsupported


def test_a_link_to_a_folder_is_followed_but_not_in_circles(tmp_path):
    write(tmp_path, {"elsewhere/a.mlir": PLAIN, "suite/lit.cfg": ""})
    (tmp_path / "suite/there").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "suite")
    [item] = chunks_of([str(tmp_path / "suite")], SETTINGS)
    assert item.place.test.endswith("suite/there/a.mlir")
