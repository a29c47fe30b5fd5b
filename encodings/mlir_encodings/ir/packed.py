"""The bytes of large constants. Equal ones are held once, whichever program they are in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Literal, overload
from weakref import WeakValueDictionary

from mlir_encodings.lazy_dataclasses import dataclass

FORMATS: dict[int, Literal["B", "H", "I", "Q"]] = {1: "B", 2: "H", 4: "I", 8: "Q"}
_STRETCH = 1 << 12


class Blob:
    """Bytes that nothing changes. `of` makes each just once."""

    def __init__(self, data: bytes | bytearray, digest: str) -> None:
        self.data, self.digest = data, digest

    @staticmethod
    def of(data: bytes | bytearray) -> Blob:
        import hashlib  # Few programs need it, and it is slow to load.

        digest = hashlib.sha256(data).hexdigest().upper()
        return _BLOBS.setdefault(digest, Blob(data, digest))

    @staticmethod
    def named(digest: str) -> Blob | None:
        return _BLOBS.get(digest)

    def __reduce__(self) -> tuple[Any, ...]:
        return Blob.of, (self.data,)

    def __repr__(self) -> str:
        return self.digest


_BLOBS: WeakValueDictionary[str, Blob] = WeakValueDictionary()


@dataclass(frozen=True)
class Packed(Sequence[int]):
    """Unsigned little-endian integers, of `size` bytes each."""

    blob: Blob
    size: int

    @property
    def view(self) -> memoryview:
        return memoryview(self.blob.data).toreadonly().cast(FORMATS[self.size])

    def __len__(self) -> int:
        return len(self.blob.data) // self.size

    @overload
    def __getitem__(self, at: int) -> int: ...
    @overload
    def __getitem__(self, at: slice) -> tuple[int, ...]: ...
    def __getitem__(self, at: int | slice) -> int | tuple[int, ...]:
        return tuple(self.view[at]) if isinstance(at, slice) else self.view[at]

    def __iter__(self) -> Iterator[int]:
        return iter(self.view)

    def differences(self, other: Packed) -> Iterator[int]:
        """The positions at which one of the same length and size has other values."""
        for start in range(0, len(self), _STRETCH):
            span = slice(start * self.size, (start + _STRETCH) * self.size)
            if self.blob.data[span] != other.blob.data[span]:
                pairs = zip(*(x[start : start + _STRETCH] for x in (self, other)), strict=True)
                yield from (at for at, (a, b) in enumerate(pairs, start) if a != b)
