"""The options of an opt-like command that say where and how it prints, not what it does."""

from collections.abc import Iterator, Sequence

from mlir_encodings.errors import InvalidInput
from mlir_validator.syntax.texts import CHUNK_MARKER

PIPELINE_OPTIONS = {"p", "passes"}
OUTPUT_OPTIONS = {"o", "output-file"}
SPLIT_OPTION = "split-input-file"
_VALUED = {
    "emit-bytecode-version",
    "mlir-elide-elementsattrs-if-larger",
    "mlir-elide-resource-strings-if-larger",
    "output-split-marker",
}
_SWITCHES = {
    "elide-resource-data-from-bytecode",
    "emit-bytecode",
    "mlir-pretty-debuginfo",
    "mlir-print-debuginfo",
    "mlir-print-skip-regions",
    "print-debuginfo",
    "syntax-highlight",
}


def option_name(argument: str) -> str:
    """`cse` for `-cse`, `--cse` or `--cse=...`; empty for what is not an option."""
    return argument.lstrip("-").partition("=")[0] if argument.startswith("-") else ""


def without_output_options(arguments: Sequence[str]) -> tuple[str, ...]:
    """The validator needs the whole program as text, so it drops what would hide some of it."""
    kept = []
    rest = iter(arguments)
    for argument in rest:
        name = option_name(argument)
        if name in OUTPUT_OPTIONS | _VALUED:
            value = option_value(argument, rest)
            if name in OUTPUT_OPTIONS and value != "-":
                raise InvalidInput(
                    f"leave out '{argument}': the validator collects the compiler's output itself"
                )
        elif name not in _SWITCHES:
            kept.append(argument)
    return tuple(kept)


def without_split_option(arguments: Sequence[str]) -> tuple[str, ...]:
    return tuple(each for each in arguments if option_name(each) != SPLIT_OPTION)


def split_marker(arguments: Sequence[str]) -> str | None:
    """What `arguments` ask to split the input at, if anything."""
    given = [each for each in arguments if option_name(each) == SPLIT_OPTION]
    return (given[-1].partition("=")[2] or CHUNK_MARKER) if given else None


def split_pipeline(arguments: Sequence[str]) -> tuple[str, list[str]]:
    """The last pipeline given as xdsl-opt takes one, and the other arguments."""
    pipeline, others = "", []
    rest = iter(arguments)
    for argument in rest:
        if option_name(argument) in PIPELINE_OPTIONS:
            pipeline = option_value(argument, rest)
        else:
            others.append(argument)
    return pipeline, others


def option_value(argument: str, rest: Iterator[str]) -> str:
    """What follows the `=`, or else the next argument."""
    return argument.partition("=")[2] if "=" in argument else next(rest, "")
