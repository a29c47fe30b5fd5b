"""Takes long hex constants out of a text as it is read, so that each is held once, as bytes.

What is left is the text's outline. It is valid MLIR with the same lines, in which each of those
constants goes by its digest.
"""

import binascii
import re
from collections.abc import Callable

from mlir_encodings.ir.packed import Blob
from mlir_validator.syntax import limits
from mlir_validator.system.memory import check_memory

SHORTEST = 1 << 16
"""In digits."""
ALIGNMENT_DIGITS = 8
"""They start each resource."""
NAME = "weights_"
_BLOCK = 1 << 22
_START = re.compile(rb'"0x(?=[0-9a-fA-F]{%d})' % SHORTEST)
_BEFORE = re.compile(rb"(?:dense(<)|: )\Z")
_TAKEN_OUT = re.compile(rf'_resource<{NAME}([0-9A-F]{{64}})|(?<=: )("0x\w{{8}})([0-9A-F]{{64}})"')


class TooLarge(Exception):
    """The message says what is past which limit."""


def outline_of(read: Callable[[int], bytes]) -> tuple[bytes, list[Blob]]:
    """Raises `TooLarge`."""
    outline, blobs, pending, taken = bytearray(), [], b"", 0
    while (block := read(_BLOCK)) or pending:
        pending += block
        while found := _START.search(pending):
            outline += pending[: found.start()]
            before, pending = _BEFORE.search(outline[-len("dense<") :]), pending[found.end() :]
            if before is None:
                outline += found[0]
                continue
            kept = 0 if before[1] else ALIGNMENT_DIGITS
            start = found[0] + pending[:kept]
            data, pending = _digits(pending[kept:], read, limits.WEIGHT_BYTES - taken)
            if not pending.startswith(b'"'):
                outline += start + binascii.hexlify(data)
                continue
            blobs.append(blob := Blob.of(data))
            taken += len(data)
            if before[1]:
                outline[-1:], pending = f"_resource<{NAME}{blob.digest}".encode(), pending[1:]
            else:
                outline += start + blob.digest.encode()
        done = max(len(pending) - SHORTEST - len('"0x'), 0) if block else len(pending)
        outline += pending[:done]
        pending = pending[done:]
        if len(outline) > limits.FILE_BYTES:
            raise TooLarge(f"is larger than {limits.FILE_BYTES >> 20} MiB")
    return bytes(outline), blobs


def _digits(pending: bytes, read: Callable[[int], bytes], most: int) -> tuple[bytearray, bytes]:
    """The bytes that the digits at the start spell, and the text that was read beyond those."""
    data = bytearray()
    while True:
        end = pending.find(b'"')
        whole = (len(pending) if end < 0 else end) & ~1
        try:
            data += binascii.unhexlify(memoryview(pending)[:whole])
        except binascii.Error:
            return data, pending
        pending = pending[whole:]
        if len(data) > most:
            raise TooLarge(f"has more than {limits.WEIGHT_BYTES >> 30} GiB of constants")
        check_memory()
        if end >= 0 or not (block := read(_BLOCK)):
            return data, pending
        pending += block


def restored(outline: str) -> str:
    def digits(found: re.Match[str]) -> str:
        if (blob := Blob.named(found[1] or found[3])) is None:
            return found[0]
        start = found[2] or '<"0x'
        return f'{start}{blob.data.hex().upper()}"'

    return _TAKEN_OUT.sub(digits, outline)
