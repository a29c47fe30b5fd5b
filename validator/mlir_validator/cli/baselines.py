"""The baseline and the shards, as `gate` and `lit` take them."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Mapping
from pathlib import Path

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.cli.gate_common import show_gate
from mlir_validator.outputs.printable import printable
from mlir_validator.verdicts.gate import NOTHING_VALIDATED, GateReport, Shard, Standing, counted
from mlir_validator.workflows.gate.ledger import Ledger
from mlir_validator.workflows.gate.records import UNEXPLAINED
from mlir_validator.workflows.gate.standings import IDLE


def add_baseline_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--baseline", type=Path, metavar="FILE", help="default: DIR/baseline.toml, if it exists")
    add("--update-baseline", action="store_true", help="accept this run's results")
    add("--reason", metavar="TEXT", help="what --update-baseline records for the new bugs")
    add("--shard", type=_shard, metavar="I/N", help="run part I of N, from 1; see 'merge'")


def _shard(text: str) -> Shard:
    try:
        index, count = map(int, text.split("/"))
        return Shard(index, count)
    except ValueError:
        raise ArgumentTypeError(f"expected I/N with I from 1 to N, not '{text}'") from None


def check_baseline(gate: Ledger, arguments: Namespace) -> None:
    if arguments.reason is not None and not (
        arguments.update_baseline and arguments.reason.strip()
    ):
        raise InvalidInput("--reason needs some text, and --update-baseline")
    if arguments.baseline and not gate.has_baseline and not arguments.update_baseline:
        raise InvalidInput(
            "no such baseline; --update-baseline makes one", Location(str(arguments.baseline))
        )


def conclude(
    gate: Ledger, report: GateReport, arguments: Namespace, more: Mapping[str, object] | None = None
) -> int:
    """Shows `report`, accepts it if asked to, and gives the exit code. `more` is for the JSON."""
    # A run that validated nothing, as with a broken compiler, must not wipe out the baseline.
    if NOTHING_VALIDATED in report.failures:
        return show_gate(report, arguments, more=more)
    if not arguments.update_baseline:
        if unpinned := gate.unpinned(report):
            bugs = counted(len(unpinned), "known bug names", "known bugs name")
            said = f"warning: {bugs} no fault, and would hide a second one in the same function"
            print(f"{said}: --update-baseline records the faults", file=sys.stderr)
        return show_gate(report, arguments, _hint(report, gate.has_baseline), more)
    accepted = gate.accept(report, arguments.reason)
    print(printable(_what_was_accepted(gate, report, accepted)), file=sys.stderr)
    return show_gate(accepted, arguments, more=more)


def _hint(report: GateReport, has_baseline: bool) -> str:
    if not has_baseline:
        return "There is no baseline yet: --update-baseline records this run as one."
    settled = {Standing.OK, Standing.KNOWN_BUG}
    differs = report.removed or report.standings.keys() - settled
    return "To accept these changes, run again with --update-baseline." if differs else ""


def _what_was_accepted(gate: Ledger, before: GateReport, after: GateReport) -> str:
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
