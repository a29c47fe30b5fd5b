"""`corpus.toml`, and the transform files that it names. docs/gate.md is their reference."""

import glob
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import cast

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.compilers import OverflowFlags, Transform
from mlir_validator.compilers.interface import OVERFLOW_POLICIES
from mlir_validator.syntax import Text, load_text
from mlir_validator.verdicts.gate import FIXED
from mlir_validator.verdicts.report import Verdict
from mlir_validator.workflows.gate.documents import Table, load_toml
from mlir_validator.workflows.gate.entries import DEFAULT_TOOL, Entry
from mlir_validator.workflows.gate.entry_options import overrides_in

FORMAT = 1
_SETTING = re.compile(r"\s*//!(.*)")
_TOOL_NAME = re.compile(r"\w[\w.+-]*")


def manifest_entries(path: Path) -> list[Entry]:
    manifest = load_toml(path)
    manifest.require_format(FORMAT)
    manifest.allow("format", "cross", "pair")
    found = [(table, entry) for table in manifest.tables("cross") for entry in _crossed(table)]
    found += [(table, _pair(table)) for table in manifest.tables("pair")]
    entries: dict[str, Entry] = {}
    for table, entry in found:
        # Globs may overlap, as long as they mean the same.
        if entries.setdefault(entry.id, entry) != entry:
            raise table.error(
                f"two different entries are called '{entry.id}': rename a file, "
                "or give a [[cross]] a 'label' or a [[pair]] a 'name'"
            )
    return list(entries.values())


def fixed_entry(table: Table, name: str, source: Path, target: Path) -> Entry:
    """A pair of files, with the `options`, `expect` and `why` that `table` gives."""
    expect = table.choice("expect", [verdict.value for verdict in Verdict])
    return Entry(
        id=name,
        kernel=name,
        transform_name=FIXED,
        source=source,
        target=target,
        overrides=overrides_in(table),
        expect=Verdict(expect) if expect else None,
        why=table.string("why") if table.values.get("why") else None,
    )


def _pair(table: Table) -> Entry:
    table.allow("name", "source", "target", "options", "expect", "why")
    source, target = _file(table, "source"), _file(table, "target")
    return fixed_entry(table, table.string("name", _name(table, target, "")), source, target)


def _crossed(table: Table) -> Iterator[Entry]:
    table.allow("kernels", "transforms", "exclude", "options", "label")
    kernels = {path: _name(table, path, "kernels/") for path in _matches(table, "kernels", ".mlir")}
    label, excluded, overrides = (
        table.string("label", ""),
        table.strings("exclude"),
        overrides_in(table),
    )
    for file in _matches(table, "transforms", ".mlir", ".toml"):
        template = _transform(file)
        transform = _name(table, file, "transforms/") + (label and f"+{label}")
        for path, kernel in kernels.items():
            name = f"{kernel}@{transform}"
            if not any(fnmatchcase(name, pattern) for pattern in excluded):
                yield replace(
                    template,
                    id=name,
                    kernel=kernel,
                    transform_name=transform,
                    source=path,
                    overrides=template.overrides + overrides,
                )


def _transform(path: Path) -> Entry:
    """What a transform file says, as an entry that has no kernel yet."""
    keys = ("tool", "arguments", "options", "overflow_flags", "each_pass")
    schedule: Text | None
    if path.suffix == ".toml":
        table = load_toml(path)
        table.allow(*keys, "schedule")
        schedule = load_text(_file(table, "schedule")) if "schedule" in table.values else None
    else:
        schedule = load_text(path)
        settings = map(_SETTING.match, schedule.content.split("\n"))
        table = load_toml(path, "\n".join(match[1] if match else "" for match in settings))
        table.allow(*keys)
    tool = table.string("tool", DEFAULT_TOOL)
    if not _TOOL_NAME.fullmatch(tool):
        raise table.error(
            "'tool' is a name, such as mlir-opt, xdsl or builtin; "
            "point it at a command with --tool NAME=COMMAND",
            "tool",
        )
    flags = table.choice("overflow_flags", OVERFLOW_POLICIES)
    if flags and tool != "builtin":
        raise table.error("'overflow_flags' needs tool = \"builtin\"", "overflow_flags")
    return Entry(
        id="",
        kernel="",
        transform_name="",
        source=path,
        tool=tool,
        transform=Transform(table.strings("arguments"), schedule),
        each_pass=table.switch("each_pass"),
        overflow_flags=cast(OverflowFlags | None, flags),
        overrides=overrides_in(table),
    )


def _matches(table: Table, key: str, *suffixes: str) -> list[Path]:
    folder = table.path.parent
    if not table.strings(key):
        raise table.error(f"a [[cross]] needs '{key}', a list of globs", key)
    found: set[Path] = set()
    for pattern in table.strings(key):
        paths = [folder / name for name in glob.glob(pattern, root_dir=folder, recursive=True)]
        files = {path for path in paths if path.suffix in suffixes and path.is_file()}
        if not files:
            raise table.error(f"'{pattern}' matches no {' or '.join(suffixes)} file", key)
        found |= files
    return sorted(found)


def _file(table: Table, key: str) -> Path:
    path = table.path.parent / table.string(key)
    if not os.path.isfile(path):
        raise table.error(f"there is no file '{path}'", key)
    return path


def _name(table: Table, path: Path, usual_folder: str) -> str:
    relative = Path(os.path.relpath(path, table.path.parent))
    name = relative.with_suffix("").as_posix().removeprefix(usual_folder)
    return checked_name(name, path)


def checked_name(name: str, path: Path) -> str:
    if not name.isprintable():
        raise InvalidInput(
            "rename this file: its name is not printable", Location(ascii(str(path)))
        )
    return name
