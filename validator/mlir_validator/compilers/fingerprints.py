"""Hashes of all that a compiler is made of, so that its cached output is never stale."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from mlir_encodings.errors import InvalidInput
from mlir_validator.processes import run_process

_SYSTEM_LIBRARY = re.compile(r"(ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))[-.]")
_NATIVE_MAGIC = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_SYSTEM_FOLDERS = ("/bin", "/sbin", "/usr/bin", "/usr/sbin")
_COMPILER_NAME = re.compile("opt|mlir|compile|translate")
_CODE_SUFFIXES = (".py", ".sh", ".so", ".mlir")
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)[^}]*\}")
_ASSIGNMENT = re.compile(r"^[ \t]*(?:export )?(\w+)=(.*)", re.MULTILINE)
_RUNS_MODULE = re.compile(r"""([^\s"']*python[\d.]*)["']?(?: +-\w+)*? +-m +([\w.]+)""")
_WORD_BREAKS = ("=", r"""["']""", r"""[=,{}()"'\s]""")
"""A path may stand whole after `=`, in quotes, or bare among a pipeline's options."""
XDSL_PLUGINS = "xdsl.universe"
"""The entry points by which a package adds its passes to xdsl-opt."""
_LOCATE = f"""
import importlib.util, sys
sys.path[0], names = sys.argv[1], sys.argv[2:]
if "xdsl" in names:
    from importlib.metadata import entry_points
    names += [entry.module.partition(".")[0] for entry in entry_points(group="{XDSL_PLUGINS}")]
for spec in filter(None, map(importlib.util.find_spec, names)):
    print(*(spec.submodule_search_locations or [spec.origin]), sep="\\n")
"""
_Stamp = tuple[int, int, int, int]


def hash_files(files: Iterable[Path], *facts: str) -> str:
    """It depends on contents alone, so a copy of a compiler has the same hash."""
    digests = [_digest(file, _stamp(file)) for file in files if file.is_file()]
    return hashlib.sha256("\0".join([*sorted(digests), *facts]).encode()).hexdigest()


def package_files(*roots: Path) -> Iterator[Path]:
    for root in roots:
        if root.is_file():
            yield root
        for folder, folders, names in os.walk(root):
            folders[:] = [name for name in folders if name != "__pycache__"]
            yield from (Path(folder, name) for name in names)


def command_files(argv: Sequence[str]) -> set[Path]:
    """The program, the files that its options name, and what those load or start in turn."""
    words = [part.removeprefix("@") for word in argv[1:] for part in word.split("=")]
    program = shutil.which(argv[0])
    pending = [Path(program)] if program else []
    pending += [*_programs_among(words), *files_named_by(argv[1:])]
    if program and "-m" in argv[1:-1]:
        pending += package_files(*_locate(program, "", [argv[argv.index("-m") + 1]]))
    python = program if program and Path(program).name.startswith("python") else None
    found: set[Path] = set()
    while pending:
        file = pending.pop().resolve()
        if file not in found:
            found.add(file)
            programs, data = _needs(file, _stamp(file), python)
            pending += programs
            found.update(package_files(*data))
    return found


def files_named_by(arguments: Iterable[str]) -> set[Path]:
    """Such as a plug-in, a file of patterns or flags, or the schedules in a library's folder."""
    words = {
        word.removeprefix("@")
        for argument in arguments
        for breaks in _WORD_BREAKS
        for word in re.split(breaks, argument)
    }
    schedules = (
        file for word in filter(os.path.isdir, words) for file in Path(word).glob("*.mlir")
    )
    return {*map(Path, filter(os.path.isfile, words)), *schedules}


def is_native(file: str | Path) -> bool:
    return _head(Path(file), 4) in _NATIVE_MAGIC


def _stamp(file: Path) -> _Stamp:
    status = file.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _head(file: Path, length: int) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(length)
    except OSError:
        return b""


@cache
def _digest(file: Path, stamp: _Stamp) -> str:
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return repr(stamp)


@cache
def _needs(file: Path, stamp: _Stamp, python: str | None) -> tuple[list[Path], list[Path]]:
    """The programs that `file` may start, and the libraries or packages that it loads."""
    if is_native(file):
        paths = map(Path, re.findall(r"=> (/.*) \(0x", _output(["ldd", str(file)])))
        return [], [path.resolve() for path in paths if not _SYSTEM_LIBRARY.match(path.name)]
    script = _head(file, 1 << 16).decode(errors="replace")
    if not script.startswith("#!") and file.suffix not in (".py", ".sh"):
        return [], []
    programs = _started_by(script, file.parent)
    interpreter = re.search(r"""[^\s!"']*python[\d.]*""", "\n".join(script.split("\n")[:2]))
    python = python or (interpreter[0] if interpreter else None)
    modules = re.findall(r"^\s*(?:from|import) (\w+)", script, re.MULTILINE)
    packages = _locate(python, str(file.parent), modules) if python else []
    for named, module in _RUNS_MODULE.findall(script):
        packages += _locate(shutil.which(named) or sys.executable, "", [module])
    return programs, packages


def _started_by(script: str, folder: Path) -> list[Path]:
    """The code that a wrapper names: outright, through a variable, or from its own folder."""
    variables = dict(os.environ)

    def expanded(text: str) -> str:
        return _VARIABLE.sub(lambda use: variables.get(use[1] or use[2], " "), text)

    for name, value in _ASSIGNMENT.findall(script):
        variables[name] = expanded(value).replace('"', "").replace("'", "")
    words = set(re.findall(r"[\w./+-]+", script + " " + re.sub("[\"']", "", expanded(script))))
    named = [path for word in words for path in (word, f"{folder}/{word}") if os.path.isfile(path)]
    code = [path for path in named if os.access(path, os.X_OK) or path.endswith(_CODE_SUFFIXES)]
    return _programs_among(words) + [Path(path) for path in code if not _is_utility(path)]


def _is_utility(path: str) -> bool:
    folder, name = os.path.split(path)
    return folder in _SYSTEM_FOLDERS and not _COMPILER_NAME.search(name)


def _programs_among(words: Iterable[str]) -> list[Path]:
    found = map(shutil.which, set(words))
    return [Path(path) for path in found if path and not _is_utility(path)]


def _locate(python: str, folder: str, modules: Iterable[str]) -> list[Path]:
    names = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names
    lines = _output([python, "-c", _LOCATE, folder, *sorted(names)]).splitlines()
    return [Path(line) for line in lines if line]


def _output(argv: list[str]) -> str:
    try:
        return run_process(argv, None, 30).stdout
    except InvalidInput:
        return ""
