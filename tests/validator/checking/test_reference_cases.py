"""Pairs, most from real compilers, each with the verdict that it should get."""

import json
from argparse import ArgumentParser

import pytest

from mlir_validator.cli.common import add_validation_options, options_of
from mlir_validator.pipelines.validation import validate_programs
from mlir_validator.syntax import Text, read_programs
from support.needs import CASES, need_tool

FOLDERS = [
    "overflow",
    "carried-values",
    "all-sizes",
    "order",
    "miscompiles",
    "soundness",
    "models",
    "loops",
]


def options_from(flags):
    parser = ArgumentParser()
    add_validation_options(parser)
    return options_of(parser.parse_args([*flags, "--timeout", "120"]))


@pytest.mark.parametrize("folder", FOLDERS)
def test_each_case_gets_its_verdict(folder):
    need_tool("mlir-opt-22")
    cases = sorted(path.parent for path in (CASES / folder).glob("*/case.json"))
    files = [case / name for case in cases for name in ("src.mlir", "tgt.mlir")]
    programs = read_programs([Text(str(file), file.read_text()) for file in files])
    missed = {}
    for case, source, target in zip(cases, programs[::2], programs[1::2], strict=True):
        expected = json.loads((case / "case.json").read_text())
        flags = ["--no-may-alias"] * (folder == "miscompiles") + expected.get("options", [])
        report = validate_programs(source, target, options_from(flags))
        if report.verdict != expected["expect"]:
            missed[case.name] = f"{report.verdict.value}: {report.reason}"
    assert cases
    assert missed == {}
