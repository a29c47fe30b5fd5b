"""`compare`: what a change to a compiler broke or mended, as Markdown for a PR comment."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mlir_validator.cli.common import add_validation_options, options_of, print_json, transform_of
from mlir_validator.cli.gate_common import add_running_options, resources_of
from mlir_validator.outputs import markdown
from mlir_validator.outputs.ci import findings
from mlir_validator.outputs.terminal import cross_check_lines
from mlir_validator.verdicts.gate import counted
from mlir_validator.workflows.gate.comparison import Change, Comparison, Difference, compare
from mlir_validator.workflows.gate.gate import selected
from mlir_validator.workflows.gate.subjects import subjects

_MOST_BYTES = 60_000
"""GitHub takes 65,536 characters in a comment."""
_MOST_ROWS = 40
_MOST_STORIES = 10
_STORY_CHARACTERS = 3_000
_REASON_CHARACTERS = 160
_CUT_SHORT = "The rest is left out for lack of room. `--json` holds every entry."
_NEWS = (Change.NEWLY_BROKEN, Change.NEWLY_UNDECIDED, Change.NO_LONGER_APPLIES, Change.NEWLY_MENDED)


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "For plain files, the compilers' arguments follow '--'. exit codes: 0 nothing is worse, "
        "1 newly broken, 2 it could not run, 3 newly undecided or no longer applies."
    )
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a corpus, or .mlir files and folders")
    for flag, when in (("--base", "before"), ("--head", "after")):
        add(
            flag,
            action="append",
            required=True,
            metavar="[NAME=]CMD",
            help=f"the compiler {when} the change; repeatable, for a corpus with several tools",
        )
    add("--schedule", metavar="FILE", help="a transform schedule to run on plain files")
    add("--each-pass", action="store_true", help="validate each pass, as 'pipeline' does")
    add_validation_options(parser)
    add_running_options(parser)


def run(arguments: Namespace) -> int:
    options = options_of(arguments)
    entries = selected(subjects(arguments.paths, transform_of(arguments)), arguments.only)
    entries = [replace(each, each_pass=True) if arguments.each_pass else each for each in entries]
    comparison = compare(entries, arguments.base, arguments.head, options, resources_of(arguments))
    if arguments.json:
        print_json(comparison.to_json())
    else:
        print(comment(comparison))
    return comparison.exit_code()


def comment(comparison: Comparison) -> str:
    parts: list[str] = []
    room = _MOST_BYTES
    for part in _parts(comparison):
        room -= len(part.encode(errors="replace")) + 2
        if room < 0:
            return "\n\n".join([*parts, _CUT_SHORT])
        parts.append(part)
    return "\n\n".join(parts)


def _parts(comparison: Comparison) -> Iterator[str]:
    counts = {change: len(comparison.with_change(change)) for change in Change}
    news = [f"{counts[change]:,} {findings.words(change)}" for change in _NEWS if counts[change]]
    mark = {0: "✅", 1: "❌"}.get(comparison.exit_code(), "⚠️")
    yield f"## {mark} mlir-validator: {', '.join(news) or 'nothing newly broken'}"
    total = counted(comparison.same + len(comparison.differences), "entry", "entries")
    yield (
        f"From {markdown.code(comparison.base)} to {markdown.code(comparison.head)}, "
        f"the output differs for {len(comparison.differences):,} of {total}."
    )
    if comparison.differences:
        shown = {findings.words(change): f"{count:,}" for change, count in counts.items() if count}
        yield markdown.table(list(shown), [list(shown.values())])
    if lines := "\n".join(cross_check_lines(comparison.functions)):
        yield markdown.block(lines)
    for change in filter(counts.get, _NEWS):
        yield f"### {findings.words(change).capitalize()}"
        rows = [_row(each) for each in comparison.with_change(change)[:_MOST_ROWS]]
        yield markdown.table(["entry", "base", "head", "why"], rows)
        if counts[change] > _MOST_ROWS:
            yield f"And {counts[change] - _MOST_ROWS:,} more, which `--json` lists."
    for each in comparison.with_change(Change.NEWLY_BROKEN)[:_MOST_STORIES]:
        story = markdown.block(findings.story(each.head, _STORY_CHARACTERS))
        yield f"#### {markdown.code(each.head.id)}\n\n{story}"


def _row(difference: Difference) -> list[str]:
    base, head = difference.base, difference.head
    told = base if difference.change == Change.NEWLY_MENDED else head
    found = [f.counterexample for f in (told.report.functions if told.report else ())]
    why = ", ".join(f"{c.failure} at {c.op}" if c.op else c.failure for c in found if c)
    names = why and findings.culprit_names(told)
    why = " ".join((f"{names}: {why}" if names else why or told.details).split())
    why = why if len(why) <= _REASON_CHARACTERS else why[:_REASON_CHARACTERS] + "…"
    outcomes = [findings.words(side.outcome) for side in (base, head)]
    return [markdown.code(head.id), *outcomes, markdown.text(why)]
