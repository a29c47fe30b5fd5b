"""The `options` of a manifest, a transform or a case: flags, as the command line takes them."""

from collections.abc import Callable
from typing import Any

from mlir_validator.checking.options import Options
from mlir_validator.workflows.gate.documents import Table, suggestion

Overrides = tuple[tuple[str, Any], ...]
"""Fields of `Options`, with their values. Of two with one name, the later counts."""


def _range(written: str) -> tuple[int, int]:
    start, _, end = written.partition(":")
    return int(start, 0), int(end, 0)


_SWITCHES = (
    "--strict-float", "--equivalent", "--cross-check",
    "--may-alias", "--no-may-alias", "--require-proof", "--no-require-proof",
)  # fmt: skip
_VALUED: dict[str, Callable[[str], Any]] = {
    "--timeout": float,
    "--function": lambda name: name.removeprefix("@"),
    "--order": str,
    "--floats": str,
    "--ulps": int,
    "--method": str,
    "--scratch": _range,
    "--iab-unit": int,
    "--subgroup-size": int,
}


def overrides_in(table: Table) -> Overrides:
    fields: dict[str, Any] = {}
    words = iter(table.strings("options"))
    for word in words:
        flag, equals, written = word.partition("=")
        name = _field(flag)
        if word in _SWITCHES:
            fields[name] = _is_on(word)
            continue
        if flag not in _VALUED:
            advice = suggestion(flag, [*_SWITCHES, *_VALUED])
            raise table.error(f"unknown option '{word}'{advice}", "options")
        written = written if equals else next(words, "")
        if not written:
            raise table.error(f"{flag} needs a value", "options")
        try:
            value = _VALUED[flag](written)
        except ValueError:
            raise table.error(f"{flag} cannot be '{written}'", "options") from None
        fields[name] = (*fields.get(name, ()), value) if flag == "--scratch" else value
    try:
        Options(**fields)
    except ValueError as error:
        raise table.error(str(error), "options") from None
    return tuple(fields.items())


def flags_of(options: Options) -> list[str]:
    """The flags that ask for `options`."""
    flags = []
    for flag in (*_SWITCHES, *_VALUED):
        value = getattr(options, _field(flag))
        if flag == "--scratch":
            flags += [word for start, end in value for word in (flag, f"{start}:{end}")]
        elif value != getattr(Options(), _field(flag)):
            flags += [flag] * (value == _is_on(flag)) if flag in _SWITCHES else [flag, str(value)]
    return flags


def _is_on(switch: str) -> bool:
    return not switch.startswith("--no-")


def _field(flag: str) -> str:
    return flag.removeprefix("--").removeprefix("no-").replace("-", "_")
