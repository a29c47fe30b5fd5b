"""How far a hunt has come and what it has found, kept in a file from which it can go on."""

from __future__ import annotations

import json
import re
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, get_args

from mlir_validator.system.files import write_atomically
from mlir_validator.workflows.gate.documents import Table, load_json
from mlir_validator.workflows.hunt.causes import Cause, Example, Kind

FORMAT = 1
FILE_NAME = "hunt.json"
_FOLDER = re.compile(r"\w[\w.-]*")


@dataclass(kw_only=True)
class Group:
    """The failures that have one cause."""

    folder: str
    cause: Cause
    example: Example
    failures: int = 1
    triage: str | None = None
    """How its triage ended, with the runner's word on the reproducer. None until it has."""
    replaces: tuple[str, ...] = ()
    """The folders of groups that turned out to be special cases of this one."""


@dataclass(kw_only=True)
class State:
    seed: int
    tools: dict[str, str]
    """Each tool's version."""
    seconds: float = 0.0
    next_batch: int = 0
    unfinished: list[int] = field(default_factory=list)
    """The batches below `next_batch` that have no result yet."""
    outcomes: Counter[str] = field(default_factory=Counter)
    groups: list[Group] = field(default_factory=list)

    def of_kind(self, kind: Kind) -> list[Group]:
        return [group for group in self.groups if group.cause.kind == kind]

    def record(self, cause: Cause, example: Example | None) -> Group | None:
        """Counts a failure. It gives the group that this starts, if the cause is a new one."""
        if known := next((group for group in self.groups if group.cause.explains(cause)), None):
            known.failures += 1
            return None
        if example is None:
            return None
        number = 1 + sum(1 + len(group.replaces) for group in self.groups)
        special = [group for group in self.groups if cause.explains(group.cause)]
        step = re.sub(r"\W+", "-", re.sub(r"^transform\.(structured\.)?", "", cause.step))
        group = Group(
            folder=f"{number:03}-{step}",
            cause=cause,
            example=example,
            failures=1 + sum(each.failures for each in special),
            replaces=tuple(name for each in special for name in (*each.replaces, each.folder)),
        )
        self.groups = [*(each for each in self.groups if each not in special), group]
        return group

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            **vars(self),
            "seconds": round(self.seconds, 1),
            "outcomes": dict(self.outcomes.most_common()),
            "groups": [asdict(group) for group in self.groups],
        }

    def save(self, path: Path) -> None:
        write_atomically(path, json.dumps(self.to_json(), indent=2) + "\n")


def load_state(path: Path) -> State:
    table = load_json(path)
    table.require_format(FORMAT)
    tools, outcomes = table.table("tools"), table.table("outcomes")
    seconds, unfinished = table.values.get("seconds"), table.values.get("unfinished")
    if not isinstance(seconds, int | float) or not 0 <= seconds < float("inf"):
        raise table.error("'seconds' must be a number", "seconds")
    if not isinstance(unfinished, list) or any(type(each) is not int for each in unfinished):
        raise table.error("'unfinished' must be a list of whole numbers", "unfinished")
    return State(
        seed=_whole(table, "seed"),
        tools={name: tools.string(name) for name in tools.values},
        seconds=seconds,
        next_batch=_whole(table, "next_batch"),
        unfinished=unfinished,
        outcomes=Counter({name: _whole(outcomes, name) for name in outcomes.values}),
        groups=[_group(each) for each in table.tables("groups")],
    )


def _whole(table: Table, key: str) -> int:
    if type(number := table.values.get(key)) is not int:
        raise table.error(f"'{key}' must be a whole number", key)
    return number


def _optional(table: Table, key: str) -> str | None:
    return None if table.values.get(key) is None else table.string(key)


def _group(table: Table) -> Group:
    cause, example = table.table("cause"), table.table("example")
    if not _FOLDER.fullmatch(table.string("folder")):
        raise table.error("'folder' must be a plain name", "folder")
    kinds: dict[str, Kind] = {kind: kind for kind in get_args(Kind)}
    return Group(
        folder=table.string("folder"),
        cause=Cause(
            kind=kinds[cause.choice("kind", kinds) or cause.string("kind")],
            needs=cause.strings("needs"),
            **{key: cause.string(key) for key in ("tool", "step", "kin", "family")},
        ),
        example=Example(
            text=example.string("text"),
            arguments=example.strings("arguments"),
            failure=example.string("failure"),
            precondition=_optional(example, "precondition"),
        ),
        failures=_whole(table, "failures"),
        triage=_optional(table, "triage"),
        replaces=table.strings("replaces"),
    )
