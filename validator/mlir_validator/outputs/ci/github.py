"""GitHub Actions: annotations on the kernels' lines, and the step's summary."""

import os
import sys
from collections.abc import Iterator

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.outputs.ci import findings, summary
from mlir_validator.outputs.printable import printable
from mlir_validator.verdicts.gate import EntryResult, GateReport, Standing

# GitHub's own limits. It drops annotations past the first, and the whole of a larger summary.
_ANNOTATIONS_OF_A_LEVEL = 10
_MESSAGE_CHARACTERS = 4_096
_TITLE_CHARACTERS = 255
_SUMMARY_BYTES = 1 << 20

_MESSAGE_ESCAPES = {ord(character): f"%{ord(character):02X}" for character in "%\r\n"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {ord(":"): "%3A", ord(","): "%2C"}


def tell_github(report: GateReport) -> None:
    # The runner reads commands on both streams, and standard output may be kept for JSON.
    sys.stdout.flush()
    for line in annotations(report):
        print(line, file=sys.stderr)
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(path, "ab") as file:  # Earlier commands of the step may have written here.
                room = _SUMMARY_BYTES - os.fstat(file.fileno()).st_size
                file.write(summary.render(report, room).encode())
        except OSError as error:
            raise InvalidInput(f"cannot write: {error.strerror}", Location(path)) from error


def annotations(report: GateReport) -> Iterator[str]:
    """The workflow commands, one a line."""
    entries = findings.by_standing(report)
    if findings.fails_as_a_whole(report):
        yield _command("error", findings.conclusion(report), title="mlir-validate")
    yield from _limited("error", [entry for entry in entries if entry.fails])
    yield from _limited("notice", [entry for entry in entries if entry.standing == Standing.MENDED])


def _limited(level: str, entries: list[EntryResult]) -> Iterator[str]:
    shown = entries
    if len(entries) > _ANNOTATIONS_OF_A_LEVEL:
        shown = entries[: _ANNOTATIONS_OF_A_LEVEL - 1]
    for entry in shown:
        place = findings.place_of(entry)
        message = f"{findings.headline(entry)}\n{findings.story(entry, _MESSAGE_CHARACTERS // 2)}"
        title = printable(f"{findings.words(entry.standing)}: {entry.id}")[:_TITLE_CHARACTERS]
        yield _command(
            level, message, file=place.path.as_posix(), line=str(place.line), title=title
        )
    if len(shown) < len(entries):
        more = f"{len(entries) - len(shown):,} more like these are in the step's summary."
        yield _command(level, more, title="mlir-validate")


def _command(level: str, message: str, **properties: str) -> str:
    settings = ",".join(
        f"{name}={printable(value).translate(_PROPERTY_ESCAPES)}"
        for name, value in properties.items()
    )
    text = findings.clipped(message, _MESSAGE_CHARACTERS).translate(_MESSAGE_ESCAPES)
    return f"::{level} {settings}::{text}"
