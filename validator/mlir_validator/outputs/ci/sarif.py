"""SARIF 2.1.0: a result for each entry that fails the gate, and for each known bug."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from mlir_encodings.errors import InvalidInput
from mlir_validator.outputs.ci import findings
from mlir_validator.outputs.printable import printable
from mlir_validator.system.files import read_text
from mlir_validator.verdicts.gate import EntryResult, GateReport, Standing

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_RULES = [standing for standing in Standing if standing.fails or standing == Standing.KNOWN_BUG]
_MOST_RESULTS = 5_000  # GitHub keeps no more of a run.
_MOST_LOCATIONS = 100
_STORY_CHARACTERS = 4_000


def render(report: GateReport) -> str:
    entries = [entry for entry in findings.by_standing(report) if entry.standing in _RULES]
    notices = [("error", findings.conclusion(report))] if findings.fails_as_a_whole(report) else []
    if len(entries) > _MOST_RESULTS:
        notices.append(("warning", f"{len(entries) - _MOST_RESULTS:,} more results are left out"))
    driver = {"name": "mlir-validator", "version": report.validator}
    invocation = {
        "executionSuccessful": not findings.fails_as_a_whole(report),
        "toolExecutionNotifications": [
            {"level": level, "message": _message(text)} for level, text in notices
        ],
    }
    run: dict[str, Any] = {
        "tool": {
            "driver": {**driver, "rules": [_rule(standing, report) for standing in _rules(report)]}
        },
        "invocations": [invocation],
        "columnKind": "unicodeCodePoints",
        "results": [_result(entry, _rules(report)) for entry in entries[:_MOST_RESULTS]],
    }
    if shard := report.shard:
        # GitHub keeps one upload of a category, so each shard needs its own.
        run["automationDetails"] = {"id": f"mlir-validator/shard-{shard.index}-of-{shard.count}/"}
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _rules(report: GateReport) -> list[Standing]:
    return _RULES if report.HAS_BASELINE else list(findings.WITHOUT_BASELINE)


def _level(standing: Standing) -> str:
    return "error" if standing.fails else "note"


def _rule(standing: Standing, report: GateReport) -> dict[str, Any]:
    meaning = findings.meaning(standing, report)
    advice = " Mend it, or record it with gate --update-baseline." * report.HAS_BASELINE
    return {
        "id": str(standing),
        "shortDescription": {"text": findings.words(standing).capitalize()},
        "fullDescription": {"text": meaning},
        "help": {"text": meaning + advice},
        "defaultConfiguration": {"level": _level(standing)},
    }


def _result(entry: EntryResult, rules: list[Standing]) -> dict[str, Any]:
    name = printable(entry.id)
    text = f"{name}: {findings.headline(entry)}.\n\n{findings.story(entry, _STORY_CHARACTERS)}"
    result: dict[str, Any] = {
        "ruleId": str(entry.standing),
        "ruleIndex": rules.index(entry.standing),
        "level": _level(entry.standing),
        "message": _message(text.rstrip()),
        "locations": [_location(entry, findings.place_of(entry))],
        # Many entries share a kernel's line, and GitHub tells results apart by this key alone.
        "partialFingerprints": {
            "primaryLocationLineHash": hashlib.sha256(name.encode()).hexdigest()[:32]
        },
        "properties": {"entry": name, "outcome": entry.outcome},
    }
    if len(places := findings.places_of(entry)) > 1:
        result["relatedLocations"] = [
            {**_location(entry, place), "message": _message(printable(f"@{function}"))}
            for function, place in list(places.items())[:_MOST_LOCATIONS]
        ]
    if entry.standing == Standing.KNOWN_BUG:
        result["suppressions"] = [
            {"kind": "external", "justification": printable(entry.note or "")}
        ]
    else:
        result["suppressions"] = []  # A run's results must all have this property, or none.
    return result


def _location(entry: EntryResult, place: findings.Place) -> dict[str, Any]:
    path = place.path
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="backslashreplace")
    region = _region(entry, place.line)
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _region(entry: EntryResult, line: int) -> dict[str, int]:
    """The whole line: GitHub requires all four bounds. It is empty if the file is not at hand."""
    length = 0
    with suppress(InvalidInput, IndexError):
        length = len(read_text(Path(entry.source)).split("\n")[line - 1])
    return {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": length + 1}


def _message(text: str) -> dict[str, str]:
    """In SARIF's plain text, `{0}` is a placeholder and `[words](target)` is a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}
