"""How far a hunt has come and what it has found, kept in a file from which it can go on."""

from __future__ import annotations

import json
import re
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta

from mlir_validator.system.files import write_atomically
from mlir_validator.workflows.gate.documents import load_json
from mlir_validator.workflows.hunt.causes import Cause, Example, Kind

FORMAT = 1
FILE_NAME = "hunt.json"


@dataclass(kw_only=True)
class Group:
    """The failures that have one cause."""

    folder: Annotated[str, Meta(pattern=r"\A\w[\w.-]*\Z")]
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
    seconds: Annotated[float, Meta(ge=0)] = 0.0
    next_batch: int = 0
    unfinished: list[int] = field(default_factory=list)
    """The batches below `next_batch` that have no result yet."""
    outcomes: Counter[str] = field(default_factory=Counter)
    groups: list[Group] = field(default_factory=list)
    changes: dict[str, list[str]] = field(default_factory=dict)
    """For each tool and step, the ops and pairs of ops that it was seen to change."""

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
    return replace(table, values={"changes": {}, **table.values}).as_a(State)
