"""Why a program has no encoding, and where in the user's text."""

from mlir_encodings.lazy_dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Location:
    """A place in the user's text. A line or column of 0 is not known."""

    file: str = ""
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)


class LocatedError(Exception):
    """An error meant for the user, printed as `file:line:column: message`."""

    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(message, location)
        self.message = message
        self.location = location

    def __str__(self) -> str:
        place = str(self.location or "")
        return f"{place}: {self.message}" if place else self.message


class InvalidInput(LocatedError):
    """The input is unreadable or breaks MLIR's rules. The verdict is `error`."""


class Unsupported(LocatedError):
    """The input is valid, but its meaning is not modelled. The verdict is `unsupported`."""

    def __init__(self, message: str, location: Location | None = None, what: str = "") -> None:
        super().__init__(message, location)
        self.what = what
        """The op, type or attribute at fault, for ranking what is missing."""


class Malformed(Exception):
    """The running op breaks its definition. The machine adds its name and place."""


class InternalError(Exception):
    """A fault of the validator's own, which must never pass for one of the input."""
