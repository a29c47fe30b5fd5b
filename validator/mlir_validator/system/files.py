"""Files as people save them, and writing so that a kill never leaves half of one."""

import codecs
import os
from pathlib import Path

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.system.endings import unwinding_on_termination

FILE_BYTES = 128 << 20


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
        with unwinding_on_termination():
            try:
                scratch.write_bytes(data)
                os.replace(scratch, destination)
            finally:
                scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InvalidInput(f"cannot write: {error.strerror}", Location(str(path))) from error


def read_text(path: Path) -> str:
    try:
        if not path.is_file():
            why = "this is not a file" if path.exists() else "no such file"
            raise InvalidInput(why, Location(str(path)))
        if path.stat().st_size > FILE_BYTES:
            why = f"the file is larger than {FILE_BYTES >> 20} MiB"
            raise InvalidInput(why, Location(str(path)))
        data = path.read_bytes()
        return data.decode(encoding_of(data)).replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InvalidInput("the file is not UTF-8 text", Location(str(path), line)) from None
    except OSError as error:
        raise InvalidInput(f"cannot read: {error.strerror}", Location(str(path))) from None
