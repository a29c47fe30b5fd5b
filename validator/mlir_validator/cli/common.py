"""The flags and the output that commands share."""

from __future__ import annotations

import json
import os
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from dataclasses import fields
from typing import TYPE_CHECKING, Any, TextIO, get_args

from mlir_encodings.errors import InvalidInput
from mlir_validator.checking.options import Floats, Method, Options, Order
from mlir_validator.outputs.terminal import render_report
from mlir_validator.verdicts.report import Report, Verdict

if TYPE_CHECKING:
    from argparse import _ActionsContainer

    from mlir_validator.compilers import Compiler, Transform


def add_json_option(parser: _ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object, and no text")


def positive(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text)):
        raise ArgumentTypeError(f"expected a positive whole number, not '{text}'")
    return int(text)


def add_jobs_option(parser: _ActionsContainer, forks: bool = False) -> None:
    """With `forks`, the command works in its own process, and in copies of that."""
    meaning = "workers (default: one for each core)"
    name = "forks" if forks else "jobs"
    parser.add_argument("--jobs", "-j", dest=name, type=positive, metavar="N", help=meaning)


def add_limit_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--timeout",
        type=float,
        default=Options.timeout,
        metavar="SECONDS",
        help="for each function, all stages together (default: %(default)g)",
    )
    parser.add_argument(
        "--memory-limit",
        type=positive,
        default=Options.memory_limit,
        metavar="MIB",
        help="for each process that validates, with its compiler (default: %(default)s)",
    )


def add_cross_check_option(parser: _ActionsContainer) -> None:
    meaning = "have cvc5 check each proof's queries and rewrites again"
    parser.add_argument("--cross-check", action="store_true", help=meaning)


def add_validation_options(parser: ArgumentParser) -> None:
    """The flags of every command that validates, `--json` among them."""
    add_json_option(parser)
    add_limit_options(parser)
    group = parser.add_argument_group("what is checked")
    add = group.add_argument
    add("--function", metavar="NAME", help="check this function only")
    add(
        "--order",
        choices=get_args(Order),
        default=Options.order,
        help="the order in which a structured op may visit its points (default: %(default)s)",
    )
    add("--strict-float", action="store_true", help="forbid regrouping float reductions")
    add(
        "--floats",
        choices=get_args(Floats),
        default=Options.floats,
        help="compare floats bit for bit, or as real numbers (default: %(default)s)",
    )
    add(
        "--ulps",
        type=int,
        metavar="N",
        help="let a float result be N units in the last place from the source's",
    )
    add(
        "--may-alias",
        action=BooleanOptionalAction,
        default=Options.may_alias,
        help="whether memref arguments may overlap (default: %(default)s)",
    )
    add(
        "--require-proof",
        action=BooleanOptionalAction,
        default=SUPPRESS,  # A gate must know whether the user said so.
        help="'bounded' and 'vacuous' fail, unless --no-require-proof accepts them",
    )
    add_cross_check_option(group)
    add("--equivalent", action="store_true", help="check the reverse direction too")
    add(
        "--method",
        choices=get_args(Method),
        default=Options.method,
        help="force one engine: the prover, the bounded check, or runs on sample inputs",
    )
    add(
        "--scratch",
        type=_address_range,
        action="append",
        default=[],
        metavar="START:END",
        help="KTDP: global memory that the target may use, in i32 elements; repeatable",
    )
    add("--subgroup-size", type=int, metavar="N", help="gpu: your promise of a subgroup's size")
    add("--iab-unit", type=int, metavar="N", help="KTDP: elements per unit of a buffered address")


def _address_range(text: str) -> tuple[int, int]:
    try:
        start, end = (int(part, 16 if "x" in part.lower() else 10) for part in text.split(":"))
    except ValueError:
        raise ArgumentTypeError(f"expected START:END, such as 0:4096, not '{text}'") from None
    return start, end


def add_evidence_options(parser: ArgumentParser) -> None:
    """The flags of the commands that check one pair."""
    add = parser.add_argument_group("evidence").add_argument
    add("--explain", action="store_true", help="print each proof's loop summaries and lemmas")
    add("--witness", metavar="FILE", help="save the first counterexample, for 'replay'")
    add("--emit-smt", metavar="DIR", help="write each query and rewrite there, as SMT-LIB")


def given_options(arguments: Namespace) -> dict[str, Any]:
    """The fields of `Options` that `arguments` hold, known to be valid."""
    given = {f.name: getattr(arguments, f.name) for f in fields(Options) if f.name in arguments}
    try:
        Options(**given)
    except ValueError as error:
        raise InvalidInput(str(error)) from None
    return given


def options_of(arguments: Namespace) -> Options:
    return Options(**given_options(arguments))


def add_compiler_options(parser: ArgumentParser, schedule: bool = True) -> None:
    add = parser.add_argument_group("the compiler (its own arguments follow '--')").add_argument
    add(
        "--tool",
        metavar="CMD",
        help="an opt-like command, or 'builtin' (default: an mlir-opt from PATH, else builtin)",
    )
    if schedule:
        add("--schedule", metavar="FILE", help="a transform schedule, in place of an embedded one")
    add(
        "--overflow-flags",
        choices=("copy", "justified"),
        help="the flags that builtin's partial reductions keep (default: copy, as LLVM does)",
    )


def compiler_of(arguments: Namespace) -> Compiler:
    from mlir_validator.compilers import find_compiler

    return find_compiler(arguments.tool, arguments.overflow_flags)


def transform_of(arguments: Namespace) -> Transform:
    from mlir_validator.compilers import Transform
    from mlir_validator.syntax import load_text

    path = getattr(arguments, "schedule", None)
    return Transform(tuple(arguments.tool_arguments), None if path is None else load_text(path))


def use_colour(stream: TextIO | None = None) -> bool:
    """Whether `stream`, by default standard output, is a terminal whose user wants colour."""
    stream = stream or sys.stdout
    wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return wanted and stream is not None and stream.isatty()


def print_json(data: object) -> None:
    print(json.dumps(data, allow_nan=False))


def show_report(report: Report, arguments: Namespace) -> int:
    """Prints `report` as the flags ask, and gives the exit code."""
    stream = sys.stderr if report.verdict is Verdict.ERROR and not report.functions else sys.stdout
    if arguments.json:
        print_json(report.to_json())
    if stream is sys.stderr or not arguments.json:
        print(render_report(report, use_colour(stream)), file=stream)
    return report.exit_code(getattr(arguments, "require_proof", Options.require_proof))
