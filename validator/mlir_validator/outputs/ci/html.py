"""One HTML page that needs nothing else. Its script builds it from JSON, by `textContent` alone."""

import json
from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from mlir_validator.outputs.ci import findings
from mlir_validator.outputs.printable import printable
from mlir_validator.verdicts.gate import EntryResult, GateReport

_TEXT_CHARACTERS = 50_000
_PLAIN_STORY_CHARACTERS = 4_000
MARKS = {
    "proved": "✓",
    "vacuous": "∅",
    "bounded": "≤",
    "unknown": "?",
    "unsupported": "U",
    "counterexample": "✗",
    "error": "!",
    "unchanged": "=",
    "does-not-apply": "/",
    "compiler-crashed": "C",
    "worker-failed": "W",
}


def render(report: GateReport) -> str:
    failures = [entry for entry in findings.by_standing(report) if entry.fails]
    return page(
        "gate.html",
        asset("style.css"),
        asset("script.js"),
        state="passes" if report.passed else "fails",
        conclusion=escape(findings.conclusion(report)),
        circumstances=escape(findings.circumstances(report)),
        plain_failures="".join(map(_plain_failure, failures)),
        # With no "<" in it, nothing can end the script element or open a comment there.
        data=json.dumps(_data(report), separators=(",", ":")).replace("<", "\\u003c"),
    )


def page(body: str, style: str, script: str = "", **parts: str) -> str:
    """The template `body` in the common frame. Its policy allows that style and script alone."""
    policy = f"default-src 'none'; style-src {_digest(style)}"
    policy += f"; script-src {_digest(script)}" if script else ""
    whole = Template(asset("frame.html")).safe_substitute(body=asset(body))
    return Template(whole).substitute(parts, policy=policy, style=style, script=script)


def asset(name: str) -> str:
    return (files("mlir_validator.outputs.ci") / "page" / name).read_text("utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _plain_failure(entry: EntryResult) -> str:
    """For viewers that run no scripts, as some CI servers insist."""
    story = f"{findings.headline(entry)}\n\n{findings.story(entry, _PLAIN_STORY_CHARACTERS)}"
    return f"<h2>{escape(printable(entry.id))}</h2><pre>{escape(story)}</pre>\n"


def _data(report: GateReport) -> dict[str, Any]:
    return {
        "outcomes": [
            {"name": name, "label": findings.words(name), "count": count, "mark": MARKS[name]}
            for name, count in report.outcomes.items()
        ],
        "standings": [
            {
                "name": standing,
                "label": findings.words(standing),
                "count": count,
                "fails": standing.fails,
                "meaning": findings.MEANINGS[standing],
            }
            for standing, count in report.standings.items()
        ],
        "removed": [printable(name) for name in report.removed],
        "entries": [_entry(entry) for entry in findings.by_standing(report)],
    }


def _entry(entry: EntryResult) -> dict[str, Any]:
    functions = entry.report.functions if entry.report else ()
    warnings = [*(entry.report.warnings if entry.report else ())]
    warnings += [warning for function in functions for warning in function.warnings]
    assumptions = [assumption for function in functions for assumption in function.assumptions]
    facts = {
        "Source": entry.source,
        "Compiler": entry.compiler,
        "Baseline": entry.baseline and findings.words(entry.baseline),
        "Functions": ", ".join(f"@{function.name} {function.verdict}" for function in functions),
        "Assumes": "\n".join(dict.fromkeys(assumptions)),
        "Warnings": "\n".join(dict.fromkeys(warnings)),
        "Time": f"{entry.seconds:.2f} s{', cached' if entry.cached else ''}",
    }
    is_fixed = entry.kernel == entry.id
    return {
        "id": printable(entry.id),
        "kernel": printable(entry.kernel),
        "transform": None if is_fixed else printable(entry.transform),
        "outcome": entry.outcome,
        "standing": entry.standing,
        "headline": findings.headline(entry),
        "story": findings.details(entry, _TEXT_CHARACTERS),
        "command": findings.command_line(entry),
        # Only its end may go, since the story counts its lines.
        "target": printable((entry.target or "")[:_TEXT_CHARACTERS]),
        "targetIsCut": len(entry.target or "") > _TEXT_CHARACTERS,
        "facts": {name: printable(value) for name, value in facts.items() if value},
    }
