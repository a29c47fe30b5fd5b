"""A gate's report in the formats that CI systems and browsers read."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from mlir_validator.system.destinations import HTML, SARIF, XML, check_destinations

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from collections.abc import Callable, Iterable

    from mlir_validator.verdicts.gate import GateReport

__all__ = ["add_output_options", "check_outputs", "publish"]

_FILES = {
    "junit": ("JUnit XML", XML),
    "sarif": ("SARIF 2.1.0", SARIF),
    "html": ("one self-contained HTML page", HTML),
}
"""Each is a flag, and a module here that has `render(report)`."""


def add_output_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("where results go")
    for name, (kind, _) in _FILES.items():
        group.add_argument(f"--{name}", type=Path, metavar="FILE", help=f"write {kind} to FILE")
    group.add_argument(
        "--github",
        action="store_true",
        help="print GitHub Actions annotations on standard error, and write the step's summary",
    )


def check_outputs(arguments: Namespace, inputs: Iterable[str | Path]) -> None:
    outputs = [(getattr(arguments, name), kind) for name, (_, kind) in _FILES.items()]
    check_destinations(outputs, inputs)


def publish(
    report: GateReport, arguments: Namespace, page: Callable[[], str] | None = None
) -> None:
    """Write all that `arguments` ask for, and nothing to standard output. `page` replaces the HTML.

    Files that cannot be written raise `InvalidInput`, after the others have been written.
    """
    from mlir_encodings.errors import InvalidInput
    from mlir_validator.system.files import write_atomically

    problems = []
    for name in _FILES:
        if path := getattr(arguments, name):
            render = import_module(f"{__name__}.{name}").render
            try:
                write_atomically(path, page() if page and name == "html" else render(report))
            except InvalidInput as error:
                problems.append(str(error))
    if arguments.github:
        from mlir_validator.outputs.ci.github import tell_github

        try:
            tell_github(report)
        except InvalidInput as error:
            problems.append(str(error))
    if problems:
        raise InvalidInput("\n".join(problems))
