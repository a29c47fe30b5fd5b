"""What one call of the opt tool reads, does and writes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import field

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.compilers.arguments import (
    OUTPUT_OPTIONS,
    PIPELINE_OPTIONS,
    SPLIT_OPTION,
    option_name,
    option_value,
    split_marker,
)
from mlir_validator.workflows.lit.skips import Skip, Why

_VALUED = {"f", "frontend", "irdl-file", "pass-pipeline", "t", "target"}
# These say only what the tool prints, and the validator needs the plain program.
_PRESENTATION = re.compile(
    r"mlir-(print|pretty|elide|timing|pass-statistics|diagnostic|disable|use-nameloc).*"
    r"|print-(op-generic|no-properties|debuginfo|between-passes)|(emit|elide)-.*bytecode.*"
    r"|debug(-only)?|dump-pass-pipeline|output-split-marker|syntax-highlight|t|target|time-passes"
    r"|verify-(each|roundtrip)"
)
_DIAGNOSTICS = re.compile(r"(verify|parsing)-diagnostics?")
_SETTINGS = {"allow-unregistered-dialect", "disable-verify", "irdl-file", "no-implicit-module"}


@dataclass
class Invocation:
    inputs: list[str] = field(default_factory=list)
    output: str | None = None
    options: list[str] = field(default_factory=list)
    """Each is `--name` or `--name=value`, so that no tool can take a word for something else."""
    marker: str | None = None
    """What the input is split at."""
    expects_diagnostics: bool = False

    @property
    def transforms(self) -> bool:
        return any(option_name(option) not in _SETTINGS for option in self.options)

    @property
    def arguments(self) -> tuple[str, ...]:
        """The options, but for one of a single letter, which takes a single dash."""
        words: list[str] = []
        for option in self.options:
            short = re.fullmatch(r"-(-\w)=(.*)", option, re.DOTALL)
            words += short.groups() if short else [option]
        return tuple(words)


def invocation_of(words: Sequence[str], is_file: Callable[[str], bool]) -> Invocation:
    """`words` follow the tool's name."""
    call = Invocation()
    for option in _options(words, is_file, call.inputs):
        name, value = option_name(option), option.partition("=")[2]
        if name in OUTPUT_OPTIONS:
            call.output = None if value == "-" else value
        elif name == SPLIT_OPTION:
            call.marker = split_marker([option])
        elif _DIAGNOSTICS.fullmatch(name):
            call.expects_diagnostics = True
        elif not _PRESENTATION.fullmatch(name):
            call.options.append(option)
    return call


def _options(words: Sequence[str], is_file: Callable[[str], bool], inputs: list[str]) -> list[str]:
    options: list[str] = []
    rest, takes_value = iter(words), False
    for word in rest:
        name = option_name(word)
        if word.startswith("@"):
            raise Skip(Why.UNSAFE, f"'{word}' would read further options from a file")
        if name in _VALUED | OUTPUT_OPTIONS | PIPELINE_OPTIONS:
            options.append(f"--{name}={option_value(word, rest)}")
        elif name:
            options.append(f"--{word.lstrip('-')}")
        elif takes_value and word != "-" and not is_file(word) and not word.endswith(".mlir"):
            options[-1] += f"={word}"
        elif word != "--":
            inputs.append(word)
        takes_value = bool(name) and "=" not in options[-1]
    if any(option.partition("=")[2].startswith("@") for option in options):
        raise Skip(Why.UNSAFE, "an option's value would be read from a file")
    return options
