"""Ways to print a module for people: custom form by a tool or by xDSL, or else generic form.

Only the last is sure to keep the meaning, since the others parse what they print.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from mlir_encodings.errors import LocatedError
from mlir_encodings.ir import AffineMap, AffineSet, Attribute, Op
from mlir_encodings.ir.rewriting import mapped
from mlir_validator.compilers import CompilerFailure
from mlir_validator.compilers.in_process import run_in_process
from mlir_validator.syntax import Program, Text, parse_xdsl, read_programs
from mlir_validator.syntax.dialects.transform import without_schedule
from mlir_validator.syntax.plugins import plugin_dialects
from mlir_validator.syntax.printer import print_op
from mlir_validator.syntax.source import Source
from mlir_validator.syntax.texts import CHUNK_MARKER, without_blank_lines
from mlir_validator.syntax.tools import normalisers
from mlir_validator.system.batches import map_batched
from mlir_validator.system.processes import run_process

Style = Callable[[Sequence[Op]], list[str | None]]
"""Prints modules, with None for each that it refuses."""
Reader = Sequence[str] | None
KEEP_NAMES, NO_ALIASES = "--mlir-use-nameloc-as-prefix", "--mlir-print-local-scope"
_FLAGS = (
    "--allow-unregistered-dialect",
    "--split-input-file",
    "--disable-symbolication",
    "--mlir-disable-threading",
)
_SECONDS = 60.0


def payload_of(text: Text) -> str:
    """The user's text without schedules, comments, locations and blank lines."""
    return without_blank_lines(without_schedule(Source(text).content, keep_lines=False))


def unwrapped(printed: str) -> str:
    """What stands between the first line of a printed module and its last."""
    return without_blank_lines("\n".join(printed.strip().split("\n")[1:-1]))


def in_custom_form(tool: Sequence[str], texts: Sequence[str]) -> list[str | None]:
    def together(batch: Sequence[str]) -> list[str] | CompilerFailure:
        try:
            done = run_process([*tool, *_FLAGS], f"{CHUNK_MARKER}\n".join(batch), _SECONDS)
        except LocatedError as error:
            return CompilerFailure(error.message)
        outputs = re.split(rf"^{CHUNK_MARKER}$", done.stdout, flags=re.MULTILINE)
        is_whole = len(outputs) == len(batch) and done.returncode in (0, 1)
        return outputs if is_whole else CompilerFailure(done.stderr, kind="crashed")

    outputs = map_batched(together, texts, len(texts))
    return [f"{x.strip()}\n" if isinstance(x, str) and x.strip() else None for x in outputs]


def _by_tool(tool: Sequence[str], modules: Sequence[Op]) -> list[str | None]:
    return in_custom_form(tool, [print_op(module, name_locations=True) for module in modules])


def _by_xdsl(all_custom: bool, modules: Sequence[Op]) -> list[str | None]:
    from mlir_validator.compilers.embedded.printing import printed

    def one(text: Text) -> str | None:
        spell = str if all_custom else printed
        try:
            return run_in_process("xDSL", lambda: f"{spell(parse_xdsl(text)[1])}\n", text, _SECONDS)
        except CompilerFailure:
            return None

    return [one(Text("<printed>", print_op(module))) for module in modules]


def generic(modules: Sequence[Op]) -> list[str | None]:
    return [print_op(module) for module in modules]


def _bare(style: Style, modules: Sequence[Op]) -> list[str | None]:
    pairs = zip(modules, style(modules), strict=True)
    return [text if not text or module.attributes else unwrapped(text) for module, text in pairs]


def styles(program: Program, reader: Reader, bare: bool = True) -> Iterator[Style]:
    """For programs like this one, best first. A `bare` text has no alias and no needless module."""
    found: list[Style] = [
        partial(_by_tool, [*tool, *names, *[NO_ALIASES] * bare])
        for names in ([KEEP_NAMES], [])  # Releases before MLIR 20 cannot keep them.
        for tool in normalisers(reader)
    ]
    found.append(partial(_by_xdsl, False))
    # xDSL's own custom forms stray from MLIR's, but only it knows those of a plug-in.
    found.insert(
        0 if plugin_dialects(Source(program.text).prefixes()) else len(found),
        partial(_by_xdsl, True),
    )
    return (partial(_bare, style) if bare else style for style in (*found, generic))


def _outline(module: Op) -> list[object]:
    """What printing must keep. It may respell a map without division: no parser errs there."""

    def blurred(attribute: Attribute) -> Attribute:
        is_map = isinstance(attribute, AffineMap | AffineSet)
        return () if is_map and not re.search("div|mod", str(attribute)) else attribute

    return [
        (op.name, {name: mapped(each, blurred) for name, each in op.attributes.items()})
        for op in module.walk()
    ]


def faithful_text(program: Program, module: Op, reader: Reader) -> str:
    """`module`, an edit of `program`, in the best style that reads back as it is."""
    for style in styles(program, reader):
        if text := style([module])[0]:
            [again] = read_programs([Text(program.text.name, text)], reader)
            if isinstance(again, Program) and _outline(again.module) == _outline(module):
                return text
    return print_op(module)
