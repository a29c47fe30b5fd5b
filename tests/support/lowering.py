"""Validating what mlir-opt makes of a program."""

import subprocess

from mlir_validator import validate
from support.needs import need_tool


def compiled(text, *flags, tool="mlir-opt-22"):
    done = subprocess.run([need_tool(tool), *flags], input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:3000]
    return done.stdout


def verdicts(source, target, **options):
    """By function name."""
    return {each.name: str(each.verdict) for each in validate(source, target, **options).functions}
