"""Dataclasses as JSON's values, and back. Their annotations are the schema.

Only reading needs msgspec. Its import would add to the time of every `pair --json`.
"""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import fields
from typing import Any, TypeVar

T = TypeVar("T")


def encoded(value: object) -> dict[str, Any]:
    """A dataclass or a dict, with nothing but dicts and lists in it."""
    return dict(json.loads(json.dumps(value, default=_members, check_circular=False)))


def _members(instance: object) -> dict[str, Any]:
    """What its class calls `DERIVED`, and its fields but for those that are None."""
    members = {name: getattr(instance, name) for name in getattr(instance, "DERIVED", ())}
    return members | {name: value for name, value in vars(instance).items() if value is not None}


def decoded(data: object, kind: type[T]) -> T:
    """Raises a `ValueError` that says what is wrong, and where. Unknown keys are ignored."""
    import msgspec

    return msgspec.convert(data, kind, dec_hook=_counter)


def _counter(_: type, counts: object) -> Counter[str]:
    """The one type in our schemas that msgspec lacks."""
    if not isinstance(counts, dict) or any(type(count) is not int for count in counts.values()):
        raise ValueError("Expected an `object` of `int`")
    return Counter(counts)


def require_every_field(data: Mapping[str, Any], kind: Any) -> None:
    """For a file that is always written whole, in which a default would hide a loss."""
    for member in fields(kind):
        if member.name not in data:
            raise ValueError(f"Object missing required field `{member.name}`")
