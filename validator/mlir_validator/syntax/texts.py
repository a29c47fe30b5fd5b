"""Loads MLIR files as people save them."""

import re
import sys
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import suppress
from io import BytesIO
from os import PathLike, fspath

from mlir_encodings.errors import InvalidInput, Location
from mlir_encodings.ir.packed import Blob
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.syntax import limits, weights
from mlir_validator.syntax.tools import normalisers
from mlir_validator.system.files import encoding_of
from mlir_validator.system.processes import run_process

Span = tuple[int, int]

_BYTECODE_MAGIC = b"ML\xefR"
_CODE = re.compile(r"^[ \t]*+(?!//)\S", re.MULTILINE)
_BYTES = "latin-1"
_ANY = "surrogatepass"
CHUNK_MARKER = "// -----"


@dataclass(frozen=True, init=False)
class Text:
    """MLIR, and the name that messages call it by."""

    name: str
    outline: str
    """Without its long hex constants: see `weights`."""
    blobs: tuple[Blob, ...]

    def __init__(self, name: str, content: str, blobs: Sequence[Blob] = ()) -> None:
        """`content` may be an outline, if it comes with its `blobs`."""
        if len(content) > weights.SHORTEST and '"0x' in content:
            with suppress(weights.TooLarge):  # The reader refuses it, and says where.
                data, more = weights.outline_of(BytesIO(content.encode(errors=_ANY)).read)
                content, blobs = data.decode(errors=_ANY), [*blobs, *more]
        vars(self).update(name=name, outline=content, blobs=tuple(blobs))

    @property
    def content(self) -> str:
        return weights.restored(self.outline) if self.blobs else self.outline


def as_plain_lines(content: str) -> str:
    """`content` without a BOM, and with line feeds for its line endings."""
    content = content.removeprefix("\ufeff")
    if "\r" not in content:
        return content
    return content.replace("\r\n" if "\n" in content else "\r", "\n")


def without_blank_lines(content: str) -> str:
    lines = (f"{line.rstrip()}\n" for line in content.split("\n") if line.strip())
    return textwrap.dedent("".join(lines))


def blanked(content: str, spans: Iterable[Span]) -> str:
    """`content` with blanks in `spans`, so that the rest stays on its lines and columns."""
    pieces, position = [], 0
    for start, end in spans:
        blanks = "\n".join(" " * len(line) for line in content[start:end].split("\n"))
        pieces += [content[position:start], blanks]
        position = end
    return "".join([*pieces, content[position:]])


def load_text(path: str | PathLike[str]) -> Text:
    """The file at `path`, or standard input for `-`."""
    name = "<stdin>" if path == "-" else fspath(path)
    where = Location(name)
    data, blobs = _load_bytes(path, where)
    if data.startswith(_BYTECODE_MAGIC):
        return Text(name, _disassemble(weights.restored(data.decode(_BYTES)).encode(_BYTES), where))
    # Bytes that aren't UTF-8 can only be valid in comments and strings, where they don't matter.
    content = as_plain_lines(data.decode(encoding_of(data), errors="replace"))
    if "\0" in content:
        raise InvalidInput("the file is binary, not MLIR text in UTF-8", where)
    if not content.strip():
        raise InvalidInput("the file is empty", where)
    return Text(name, content, blobs)


def _load_bytes(path: str | PathLike[str], where: Location) -> tuple[bytes, list[Blob]]:
    try:
        if path == "-":
            return weights.outline_of(sys.stdin.buffer.read)
        with open(path, "rb") as file:
            return weights.outline_of(file.read)
    except weights.TooLarge as error:
        raise InvalidInput(f"the file {error}", where) from None
    except FileNotFoundError:
        raise InvalidInput("no such file", where) from None
    except IsADirectoryError:
        raise InvalidInput("this is a directory, not an MLIR file", where) from None
    except (OSError, ValueError) as error:
        raise InvalidInput(f"the file cannot be read: {error}", where) from None


def _disassemble(bytecode: bytes, where: Location) -> str:
    problems = []
    for tool in normalisers():
        argv = [*tool, "--allow-unregistered-dialect"]
        finished = run_process(argv, bytecode, limits.NORMALISER_SECONDS)
        if finished.returncode == 0:
            return finished.stdout
        problems.append(finished.stderr.strip().partition("\n")[0])
    if problems:
        raise InvalidInput(f"this MLIR bytecode cannot be read: {problems[0]}", where)
    raise InvalidInput("reading MLIR bytecode needs an mlir-opt, or the 'iree' extra", where)


def first_line_of_code(text: Text) -> int | None:
    """None if there are only comments."""
    code = _CODE.search(text.outline)
    return code and text.outline.count("\n", 0, code.end()) + 1


def split_chunks(text: Text, marker: str = CHUNK_MARKER) -> list[Text]:
    """The parts between markers, wherever those stand, padded to keep its lines and columns."""
    # MLIR takes a marker before a `0` for a near miss, and chokes on the rest of a longer rule.
    pattern = rf"{re.escape(marker)}(?![0{re.escape(marker[-1])}])"
    chunks, lines, column = [], 0, 0
    for part in re.split(pattern, text.outline):
        indent = " " * column if part.partition("\n")[0].strip() else ""
        chunks.append(Text(text.name, "\n" * lines + indent + part, text.blobs))
        lines += part.count("\n")
        column = len(part.rpartition("\n")[2]) + len(marker) + column * ("\n" not in part)
    return chunks
