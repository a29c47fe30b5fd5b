"""The flags and the output that `gate`, `merge` and `compare` share."""

from argparse import ArgumentParser, Namespace, _ActionsContainer
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from textwrap import indent

from mlir_validator.cli.common import add_jobs_option, print_json, use_colour
from mlir_validator.outputs import ci as publishing
from mlir_validator.outputs.ci import findings
from mlir_validator.outputs.printable import printable
from mlir_validator.outputs.terminal import cross_check_lines, heading, painted
from mlir_validator.verdicts.gate import EntryResult, GateReport, Standing, counted
from mlir_validator.verdicts.report import TIME_RAN_OUT
from mlir_validator.workflows.gate.cache import default_folder
from mlir_validator.workflows.gate.resources import Resources
from mlir_validator.workflows.gate.standings import UNPROVED

_MOST_STORIES = 10
_MOST_LINES = 20
_STORY_CHARACTERS = 4_000
_RED, _GREEN = "1;31", "1;32"


def add_running_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("how it runs")
    group.add_argument(
        "--only",
        action="append",
        default=[],
        metavar="PATTERN",
        help="just the entries whose id matches, such as 'matmul*@tile*'; repeatable",
    )
    add_resource_options(group)


def add_resource_options(group: _ActionsContainer) -> None:
    add = group.add_argument
    add_jobs_option(group)
    add(
        "--cache",
        type=Path,
        metavar="DIR",
        help="default: $MLIR_VALIDATOR_CACHE, else ~/.cache/mlir-validator",
    )
    add("--no-cache", action="store_true", help="neither read nor write the cache")
    add("--scheduler", metavar="ADDRESS", help="do the work on this Dask cluster")


def resources_of(arguments: Namespace) -> Resources:
    return Resources(
        jobs=arguments.jobs,
        scheduler=arguments.scheduler,
        cache=None if arguments.no_cache else arguments.cache or default_folder(),
        progress=True,
    )


def show_gate(
    report: GateReport,
    arguments: Namespace,
    hint: str = "",
    more: Mapping[str, object] | None = None,
) -> int:
    """Prints and publishes `report` as the flags ask, and gives the exit code."""
    if not arguments.json:
        print("\n".join(_lines(report, use_colour(), hint)))
    # A file that cannot be written is an error, and that must then be the one JSON object.
    publishing.publish(report, arguments)
    if arguments.json:
        print_json({**report.to_json(), **(more or {})})
    return 0 if report.passed else 1


def _lines(report: GateReport, colour: bool, hint: str) -> Iterator[str]:
    ordered = findings.by_standing(report)
    failing = [entry for entry in ordered if entry.fails]
    for entry in failing[:_MOST_STORIES]:
        yield f"{heading(entry.id, colour)}: {painted(findings.headline(entry), _RED, colour)}"
        yield indent(findings.story(entry, _STORY_CHARACTERS), "  ") + "\n"
    yield from _list("These fail too", list(map(_line, failing[_MOST_STORIES:])), len(failing))
    for title, standing in (("Mended", Standing.MENDED), ("Improved", Standing.IMPROVED)):
        yield from _list(title, [_line(entry) for entry in ordered if entry.standing == standing])
    undecided = [e for e in ordered if e.outcome in UNPROVED and not e.fails and not e.baseline]
    yield from _list("Not proved", [f"{e.id}: {_gist(e)}" for e in undecided])
    late = [entry.id for entry in ordered if TIME_RAN_OUT in entry.details]
    yield from _list("Stopped by --timeout, so never cached, and apt to vary with load", late)
    yield from _list("In the baseline, but no longer in the corpus", report.removed)
    cached = sum(entry.cached for entry in report.entries)
    yield findings.circumstances(report) + (
        f" · {cached:,} verdicts from the cache" if cached else ""
    )
    for counts in (report.outcomes, {s: n for s, n in report.standings.items() if s != "ok"}):
        if counts:
            yield "  " + ", ".join(f"{findings.words(k)}: {n:,}" for k, n in counts.items())
    yield from cross_check_lines(report.functions)
    yield painted(findings.conclusion(report), _GREEN if report.passed else _RED, colour)
    if hint:
        yield printable(hint)


def _line(entry: EntryResult) -> str:
    return f"{entry.id}: {findings.headline(entry)}"


def _gist(entry: EntryResult) -> str:
    return findings.clipped(" ".join(entry.details.split()), 200).replace("\n", " ")


def _list(title: str, lines: Sequence[str], most: int = _MOST_LINES) -> Iterator[str]:
    if lines:
        yield f"{title}:"
        yield from (f"  {printable(line)}" for line in lines[:most])
        yield f"  and {counted(len(lines) - most, 'other', 'others')}\n" if lines[most:] else ""
