"""A finding as one HTML page, with no script and nothing to fetch."""

import html
import itertools
from collections.abc import Iterator
from importlib.resources import files

from mlir_encodings.machine.inputs import Position
from mlir_validator.outputs.printable import printable
from mlir_validator.syntax import Text
from mlir_validator.workflows.triage import wording
from mlir_validator.workflows.triage.evidence import Grid
from mlir_validator.workflows.triage.finding import Finding
from mlir_validator.workflows.triage.runner import Confirmation

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_MOST_PLANES, _MOST_ROWS, _MOST_COLUMNS = 4, 32, 32
_DIFF_LINES = {"+": "added", "-": "removed"}


def _escaped(text: str) -> str:
    return html.escape(printable(text))


def _tag(name: str, text: str, kind: str = "") -> str:
    attribute = f' class="{kind}"' if kind else ""
    return f"<{name}{attribute}>{_escaped(text)}</{name}>"


def page_text(finding: Finding, confirmation: Confirmation) -> str:
    style = files(__package__).joinpath("page.css").read_text("utf-8")
    head = [
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        _tag("title", wording.title(finding)),
        f"<style>\n{style}</style>",
    ]
    return "\n".join([*head, *_body(finding, confirmation), "</html>\n"])


def _body(finding: Finding, confirmation: Confirmation) -> Iterator[str]:
    yield _tag("h1", wording.title(finding))
    rows = [*wording.facts(finding), ("mlir-runner", f"{confirmation.status}: {confirmation.why}")]
    yield "<dl>" + "".join(_tag("dt", label) + _tag("dd", fact) for label, fact in rows) + "</dl>"
    yield from (_tag("p", note) for note in (*finding.notes, *finding.report.warnings))
    yield from _programs(finding)
    if finding.evidence and finding.evidence.grid:
        yield from _output(finding, finding.evidence.grid)
    yield _tag("h2", "What goes wrong") + _tag("pre", finding.counterexample.story)
    for repair in finding.repairs:
        lines = repair.diff.splitlines()[2:]
        diff = "\n".join(_tag("span", line, _DIFF_LINES.get(line[0], "")) for line in lines)
        yield _tag("h2", f"A proved repair: {repair.summary}") + f"<pre>{diff}</pre>"
    if finding.command:
        yield _tag("h2", "The command") + _tag("pre", wording.command_line(finding))
    if finding.transform and (schedule := finding.transform.schedule):
        yield _tag("h3", schedule.name) + _tag("pre", schedule.content)


def _programs(finding: Finding) -> Iterator[str]:
    blame, evidence = finding.blame, finding.evidence
    origin = {blame.origin.location.line: "origin"} if blame and blame.origin else {}
    guilty = {blame.op.location.line: "guilty"} if blame else {}
    yield _tag("h2", "The programs, on the witness")
    yield (
        '<p class="legend"><span class="guilty">goes wrong here</span> '
        '<span class="origin">came from here</span> '
        "Beside each op stands what it gave, each time that it ran.</p>"
    )
    yield '<div class="sides">'
    yield from _program(
        "source", finding.source.text, origin, evidence.source_values if evidence else {}
    )
    yield from _program(
        "target", finding.target.text, guilty, evidence.target_values if evidence else {}
    )
    yield "</div>"


def _program(
    side: str, text: Text, marks: dict[int, str], values: dict[int, list[str]]
) -> Iterator[str]:
    yield f'<section id="{side}">{_tag("h3", f"{side.capitalize()}: {text.name}")}'
    yield '<table class="program">'
    for number, line in enumerate(text.content.rstrip().split("\n"), 1):
        indent = len(line) - len(line.lstrip())
        yield (
            f'<tr class="{marks.get(number, "")}"><th>{number}</th>'
            f'<td class="code" style="--indent: {indent}">{_escaped(line.strip())}</td>'
            f"{_tag('td', '; '.join(values.get(number, ())), 'values')}</tr>"
        )
    yield "</table></section>"


def _output(finding: Finding, grid: Grid) -> Iterator[str]:
    assert finding.evidence
    wrong = {
        each.index: "poison" if each.target == "poison" else "wrong"
        for each in finding.evidence.differences
        if each.output == grid.name
    }
    yield _tag("h2", f"The output: {grid.name}")
    yield (
        '<p class="legend"><span class="wrong">wrong</span> <span class="poison">poison</span>'
        f"{' Thick lines are the borders of tiles.' * bool(grid.tiles)}</p>"
    )
    yield f'<div class="sides"><section id="expected">{_tag("h3", "Source")}'
    yield from _tables(grid, grid.source, {}, next(iter(wrong), None))
    yield f'</section><section id="actual">{_tag("h3", "Target")}'
    if finding.failure == "ub":
        yield _tag("p", "It has undefined behaviour before it gives any. Its tiles so far:")
    yield from _tables(grid, grid.target, wrong, next(iter(wrong), None))
    yield "</section></div>"


def _window(size: int, centre: int, most: int) -> range:
    start = max(min(centre - most // 2, size - most), 0)
    return range(start, min(start + most, size))


def _tables(
    grid: Grid, cells: dict[Position, str], wrong: dict[Position, str], focus: Position | None
) -> Iterator[str]:
    """The last two axes as rows and columns, with a table for each index of the others."""
    padding = (0,) * max(2 - len(grid.shape), 0)
    *outer, height, width = (1,) * len(padding) + grid.shape
    *plane, row, column = padding + (focus or (0,) * len(grid.shape))
    rows, columns = _window(height, row, _MOST_ROWS), _window(width, column, _MOST_COLUMNS)
    others = itertools.islice(itertools.product(*map(range, outer)), _MOST_PLANES)
    for prefix in sorted(list(dict.fromkeys([tuple(plane), *others]))[:_MOST_PLANES]):
        yield '<table class="grid">'
        if prefix:
            yield _tag("caption", f"[{', '.join(map(str, prefix))}, :, :]")
        if grid.shape:
            numbers = "".join(f"<th>{number}</th>" for number in columns)
            yield f"<tr>{'<th></th>' * (not padding)}{numbers}</tr>"
        for row in rows:
            positions = [(*prefix, row, column)[len(padding) :] for column in columns]
            tags = (
                _tag(
                    "td",
                    cells.get(at, ""),
                    " ".join([wrong.get(at, ""), *_borders(grid, at)]).strip(),
                )
                for at in positions
            )
            yield f"<tr>{f'<th>{row}</th>' * (not padding)}{''.join(tags)}</tr>"
        yield "</table>"


def _borders(grid: Grid, position: Position) -> list[str]:
    found: set[str] = set()
    for tile in grid.tiles:
        if position and all(at in span for at, span in zip(position, tile, strict=True)):
            *_, rows, columns = range(1), *tile
            *_, row, column = 0, *position
            edges = {"top": row == rows[0], "bottom": row == rows[-1]}
            edges |= {"left": column == columns[0], "right": column == columns[-1]}
            found.update(edge for edge, is_on in edges.items() if is_on)
    return sorted(found)
