"""Asking the validator about KTDP programs."""

from mlir_validator.checking.options import Options
from mlir_validator.pipelines.validation import validate_programs
from mlir_validator.syntax import Text, read_program
from support.ktdp.samples import printed


def check(source, target, **options):
    """The report on the first function, which is the entry. A program is text or an xDSL module."""
    texts = [each if isinstance(each, str) else printed(each) for each in (source, target)]
    programs = [read_program(Text(name, text)) for name, text in zip("ab", texts, strict=True)]
    report = validate_programs(*programs, Options(**{"timeout": 600, **options}))
    return report.functions[0]


def assert_proved(source, target, **options):
    report = check(source, target, **options)
    assert (report.verdict, report.reason) == ("proved", None)
    return report
