"""Files as people save them, and writing so that a kill never leaves half of one."""

import codecs
import os
from pathlib import Path

from mlir_encodings.errors import InvalidInput, Location


def encoding_of(data: bytes) -> str:
    """UTF-8, unless a byte order mark says UTF-16, which Windows PowerShell's `>` writes."""
    return "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path` with `content` in one step, making its folder if need be."""
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            path.write_bytes(data)  # A device or a pipe, such as /dev/stdout, must not be replaced.
            return
        destination = path.resolve()
        destination.parent.mkdir(parents=True, exist_ok=True)
        scratch = destination.with_name(f".{os.urandom(8).hex()}.tmp")
        try:
            scratch.write_bytes(data)
            os.replace(scratch, destination)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InvalidInput(f"cannot write: {error.strerror}", Location(str(path))) from error
