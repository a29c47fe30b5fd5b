"""`gate`: validate a corpus, and fail on what is worse than its baseline."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.cli.common import add_validation_options, given_options
from mlir_validator.cli.gate_common import add_running_options, resources_of, show_gate
from mlir_validator.outputs import ci as publishing
from mlir_validator.outputs.printable import printable
from mlir_validator.verdicts.gate import NOTHING_VALIDATED, GateReport, Shard, Standing, counted
from mlir_validator.workflows.gate.gate import Gate
from mlir_validator.workflows.gate.records import UNEXPLAINED
from mlir_validator.workflows.gate.standings import IDLE


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "exit codes: 0 the gate passes, 1 it fails, 2 it could not run."
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="DIR", help="a corpus: its folder, or its manifest")
    add("--baseline", type=Path, metavar="FILE", help="default: DIR/baseline.toml, if it exists")
    add("--update-baseline", action="store_true", help="accept this run's results")
    add("--reason", metavar="TEXT", help="what --update-baseline records for the new bugs")
    add(
        "--tool",
        action="append",
        default=[],
        metavar="[NAME=]CMD",
        help="the command for one of the corpus's tools, such as build/bin/mlir-opt; repeatable",
    )
    add("--shard", type=_shard, metavar="I/N", help="run part I of N, from 1; see 'merge'")
    add_validation_options(parser)
    add_running_options(parser)
    publishing.add_output_options(parser)


def _shard(text: str) -> Shard:
    try:
        index, count = map(int, text.split("/"))
        return Shard(index, count)
    except ValueError:
        raise ArgumentTypeError(f"expected I/N with I from 1 to N, not '{text}'") from None


def run(arguments: Namespace) -> int:
    if arguments.tool_arguments:
        raise InvalidInput("a gate takes nothing after '--': passes belong in a transform's file")
    if arguments.reason is not None and not (
        arguments.update_baseline and arguments.reason.strip()
    ):
        raise InvalidInput("--reason needs some text, and --update-baseline")
    gate = Gate(arguments.paths, arguments.baseline, given_options(arguments))
    if arguments.baseline and not gate.has_baseline and not arguments.update_baseline:
        raise InvalidInput(
            "no such baseline; --update-baseline makes one", Location(str(arguments.baseline))
        )
    publishing.check_outputs(arguments, gate.files)
    report = gate.run(resources_of(arguments), arguments.tool, arguments.only, arguments.shard)
    # A run that validated nothing, as with a broken compiler, must not wipe out the baseline.
    if NOTHING_VALIDATED in report.failures:
        return show_gate(report, arguments)
    if not arguments.update_baseline:
        if unpinned := gate.unpinned(report):
            bugs = counted(len(unpinned), "known bug names", "known bugs name")
            said = f"warning: {bugs} no fault, and would hide a second one in the same function"
            print(f"{said}: --update-baseline records the faults", file=sys.stderr)
        return show_gate(report, arguments, _hint(report, gate.has_baseline))
    accepted = gate.accept(report, arguments.reason)
    print(printable(_what_was_accepted(gate, report, accepted)), file=sys.stderr)
    return show_gate(accepted, arguments)


def _hint(report: GateReport, has_baseline: bool) -> str:
    if not has_baseline:
        return "There is no baseline yet: --update-baseline records this run as one."
    settled = {Standing.OK, Standing.KNOWN_BUG}
    differs = report.removed or report.standings.keys() - settled
    return "To accept these changes, run again with --update-baseline." if differs else ""


def _what_was_accepted(gate: Gate, before: GateReport, after: GateReport) -> str:
    changes = [
        f"{standing.replace('-', ' ')}: {count:,}"
        for standing, count in before.standings.items()
        if standing not in (Standing.OK, Standing.KNOWN_BUG)
    ]
    changes += [f"removed: {len(before.removed):,}"] if before.removed else []
    said = f"Wrote {', '.join(str(baseline.path) for baseline in gate.baselines)}"
    said += f" ({', '.join(changes)})." if changes else "."
    if idle := {each.transform for each in before.entries if each.fails and each.outcome in IDLE}:
        said += f" Accepted as doing nothing: {', '.join(sorted(idle))}."
    if unexplained := sum(entry.note == UNEXPLAINED for entry in after.entries):
        bugs = counted(unexplained, "known bug has", "known bugs have")
        said += f' {bugs} no reason: replace "{UNEXPLAINED}" there.'
    return said
