"""Why a test, a RUN line or a chunk gets no verdict."""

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
