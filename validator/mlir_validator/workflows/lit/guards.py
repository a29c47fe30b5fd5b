"""What a test may not ask of the tool: to write a file, load code, or start a program."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from mlir_validator.compilers.arguments import option_name
from mlir_validator.workflows.lit.skips import Skip, Why

# Names are judged by their words, since every downstream tool has options of its own.
_NAMES_A_PLACE = re.compile(
    r"^load(-|$)|-to$|(^|-)(plugins?|files?|filename|paths?|dir|directory|folder|output"
    r"|reproducer|executable|toolkit|libs?|dump|debugger|log)(-|$)"
)
_ONLY_READ = {"cost-file", "irdl-file", "pdl-file", "pdl-interp-file", "transform-library-paths"}
_UNSAFE_PASS = re.compile(
    r"(?<![\w./-])(mlir-opt|snapshot-op-locations|gpu-module-to-binary|gpu-to-(?:cubin|hsaco)"
    r"|gpu-lower-to-\w+-pipeline|sparsifier|iree-hal-serialize[\w-]*)(?![\w./-])"
)
_PASS_OPTION = re.compile(r"(?<![\w-])([\w-]+)[\"'\s]*=")
_LIBRARIES = re.compile(r"transform-library-paths\s*=\s*([^\s)]+)")
_ESCAPE = re.compile(r"\\([0-9A-Fa-f]{2})")
_RUNS_PASSES = "apply_registered_pass"


def check_options(options: Sequence[str], allowed: Collection[str]) -> None:
    """Each option is `--name` or `--name=value`, and a value may hold passes and their options."""
    for option in options:
        name, value = option_name(option), option.partition("=")[2]
        for each in (name, *_PASS_OPTION.findall(value)):
            if _names_a_place(each):
                _refuse(each, allowed)
        for each in _UNSAFE_PASS.findall(f"{name} {value}"):
            _refuse(each, allowed)
        for library in _libraries(value):
            check_schedules(library, allowed)


def check_schedules(content: str, allowed: Collection[str]) -> None:
    """A schedule can run a pass by name."""
    content = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), content)
    if _RUNS_PASSES in content:
        code = re.sub(r'(?m)^[^"\n]*?//.*', lambda match: match[0].partition("//")[0], content)
        for name in _UNSAFE_PASS.findall(code):
            _refuse(name, allowed)


def _names_a_place(name: str) -> bool:
    name = name.replace("_", "-").lower()
    # A tool written in Python takes any prefix of an option.
    abbreviates = "output-file".startswith(name)
    return name not in _ONLY_READ and (abbreviates or bool(_NAMES_A_PLACE.search(name)))


def _libraries(value: str) -> Iterator[str]:
    for paths in _LIBRARIES.findall(value):
        for path in (Path(each.strip("{}\"'")) for each in paths.split(",")):
            try:
                files = path.glob("*.mlir") if path.is_dir() else [path]
                yield from (file.read_text("utf-8", "replace") for file in files if file.is_file())
            except (OSError, ValueError):
                raise Skip(Why.NO_INPUT, f"{path} cannot be read") from None


def _refuse(name: str, allowed: Collection[str]) -> None:
    if name not in allowed:
        reason = f"'{name}' may write a file, load code or start a program (see --allow)"
        raise Skip(Why.UNSAFE, reason)
