"""A gate's report as Markdown, within a size limit."""

from collections.abc import Iterator
from itertools import groupby

from mlir_validator.outputs import markdown
from mlir_validator.outputs.ci import findings
from mlir_validator.verdicts.gate import EntryResult, GateReport, Standing

_MOST_STORIES = 50
_STORY_CHARACTERS = 4_000
_LINE_CHARACTERS = 400
_UNLISTED = (Standing.NEW_ENTRY, Standing.OK)
_CUT_SHORT = "\nThe rest is left out for lack of room. `--html` and `--json` hold every entry.\n"


def render(report: GateReport, most_bytes: int) -> str:
    """Whole parts, the most urgent first, for as long as they fit."""
    parts: list[str] = []
    room = most_bytes - len(_CUT_SHORT)
    for part in _parts(report):
        room -= len(part.encode())
        if room < 0:
            return "".join([*parts, _CUT_SHORT]) if parts else ""
        parts.append(part)
    return "".join(parts)


def _parts(report: GateReport) -> Iterator[str]:
    yield f"\n## {'✅' if report.passed else '❌'} {findings.conclusion(report)}\n\n"
    yield f"{markdown.text(findings.circumstances(report))}\n"
    for counts in (report.outcomes, report.standings):
        if counts:
            row = [f"{count:,}" for count in counts.values()]
            yield f"\n{markdown.table([findings.words(name) for name in counts], [row])}\n"
    listed = [entry for entry in findings.by_standing(report) if entry.standing not in _UNLISTED]
    stories = _MOST_STORIES
    for standing, group in groupby(listed, key=lambda entry: entry.standing):
        entries = list(group)
        title = f"{findings.words(standing).capitalize()} ({len(entries):,})"
        yield f"\n### {title}\n\n{findings.meaning(standing, report)}\n"
        told = entries[:stories] if standing.fails else []
        stories -= len(told)
        yield from map(_story, told)
        yield from _table(entries[len(told) :])
    if report.removed:
        yield f"\n### In the baseline, but not in the corpus ({len(report.removed):,})\n\n"
        yield from (f"- {markdown.code(name)}\n" for name in report.removed)


def _story(entry: EntryResult) -> str:
    story = findings.story(entry, _STORY_CHARACTERS)
    title = f"\n#### {markdown.code(entry.id)}\n\n{_line(findings.headline(entry))}\n"
    return f"{title}\n{markdown.block(story)}\n" if story else title


def _table(entries: list[EntryResult]) -> Iterator[str]:
    if entries:
        rows = [
            [markdown.code(entry.id), findings.words(entry.outcome), _line(entry.note or "")]
            for entry in entries
        ]
        yield "\n"
        table = markdown.table(["entry", "verdict", "note"], rows)
        yield from (f"{line}\n" for line in table.split("\n"))


def _line(text: str) -> str:
    return markdown.text(findings.clipped(text, _LINE_CHARACTERS))
