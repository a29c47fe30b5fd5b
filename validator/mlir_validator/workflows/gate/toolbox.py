"""Which compiler each of a corpus's tool names stands for."""

import os
import re
from collections.abc import Mapping, Sequence

from mlir_encodings.errors import InvalidInput
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.compilers import Compiler, CompilerFailure, OverflowFlags, find_compiler
from mlir_validator.compilers.builtin import BUILTIN
from mlir_validator.system.processes import find_mlir_opt
from mlir_validator.workflows.gate.documents import suggestion
from mlir_validator.workflows.gate.entries import DEFAULT_TOOL, Entry

XDSL = "xdsl"
_NAMED = re.compile(r"(\w[\w.+-]*)=(.*)", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Tool:
    compiler: Compiler
    title: str
    """Its name and version."""
    reader: tuple[str, ...] | None
    flags: tuple[str, ...]
    """What chooses it in `mlir-validate run`."""


def commands_by_name(
    given: Sequence[str], entries: Sequence[Entry], hints: Sequence[str] = ()
) -> dict[str, str]:
    """Reads `NAME=COMMAND` and `COMMAND`. `hints` are other commands for the same tool."""
    names = sorted({entry.tool for entry in entries if entry.tool})
    if given and not names:
        raise InvalidInput(f"'{given[0]}' would never run: no entry here has a transform")
    commands: dict[str, str] = {}
    for written in given:
        if (match := _NAMED.fullmatch(written)) and not os.path.isfile(written):
            name, command = match[1], match[2]
            if name not in names:
                raise InvalidInput(f"no transform uses the tool '{name}'{suggestion(name, names)}")
        else:
            name, command = _likely_name([written, *hints], names), written
        if commands.setdefault(name, command) != command:
            raise InvalidInput(f"two commands for '{name}'; write each as NAME=COMMAND")
    return commands


def _likely_name(commands: Sequence[str], names: Sequence[str]) -> str:
    for command in commands:
        programs = [os.path.basename(word) for word in command.split()]
        for name in sorted(names, key=len, reverse=True):
            if any(program.startswith(name) for program in programs):
                return name
    if len(names) > 1 and DEFAULT_TOOL not in names:
        raise InvalidInput(
            f"which tool is '{commands[0]}'? Write NAME=COMMAND, with one of {', '.join(names)}"
        )
    return names[0] if len(names) == 1 else DEFAULT_TOOL


class Toolbox:
    """The compilers that `entries` need. A missing one is an error at once."""

    def __init__(self, entries: Sequence[Entry], commands: Mapping[str, str]) -> None:
        wanted = dict.fromkeys((entry.tool, entry.overflow_flags) for entry in entries)
        self._tools = {
            (name, flags): _tool(name, commands.get(name), flags) for name, flags in wanted if name
        }

    @property
    def tools(self) -> list[Tool]:
        return list(self._tools.values())

    def for_entry(self, entry: Entry) -> Tool | None:
        return self._tools[entry.tool, entry.overflow_flags] if entry.tool else None


def _tool(name: str, command: str | None, flags: OverflowFlags | None) -> Tool:
    chosen = _usual_command(name) if command is None else command
    flags = flags if chosen == BUILTIN else None
    compiler = find_compiler(chosen, flags)
    try:
        compiler.require()
    except CompilerFailure:
        if command is not None:
            raise
        raise InvalidInput(
            f"the corpus uses the tool '{name}', which is not on PATH; "
            f"point at it with --tool {name}=COMMAND"
        ) from None
    reader = tuple(compiler.reader) if compiler.reader else None
    choice = ("--tool", chosen, *(("--overflow-flags", flags) if flags else ()))
    return Tool(compiler, compiler.title, reader, choice)


def _usual_command(name: str) -> str:
    if name == DEFAULT_TOOL:
        return os.path.basename(find_mlir_opt() or name)
    return "xdsl-opt" if name == XDSL else name
