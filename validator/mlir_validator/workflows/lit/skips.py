"""Why a test, a RUN line or a chunk gets no verdict."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum


class Why(StrEnum):
    NO_RUN_LINE = "no-run-line"
    UNREADABLE = "unreadable"
    REQUIRES = "requires"
    EXPECTS_FAILURE = "expects-failure"
    OTHER_PROGRAM = "other-program"
    NO_INPUT = "no-input"
    NO_PASS = "no-pass"
    UNSAFE = "unsafe"
    REPEATED = "repeated"
    NO_CODE = "no-code"


class Skip(Exception):
    def __init__(self, why: Why, reason: str, line: int | None = None) -> None:
        super().__init__(why, reason, line)
        self.why = why
        self.reason = reason
        self.line = line


@contextmanager
def failing_as_unreadable(what: str, line: int | None = None) -> Iterator[None]:
    """Lit explains some mistakes in a `ValueError`, and trips over others in many ways."""
    try:
        yield
    except (ValueError, re.error) as error:
        said = str(error).replace("\n", "; ")
        raise Skip(Why.UNREADABLE, f"lit cannot read this {what}: {said}", line) from None
    except (AssertionError, AttributeError, IndexError, OverflowError, RecursionError):
        raise Skip(Why.UNREADABLE, f"lit cannot read this {what}", line) from None
