"""Limits on one function's check: work, which is repeatable, and the clock as a backstop."""

import time

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import OutOfReach


class TimedOut(Exception):
    """The time for this function is used up."""


class TooMuchWork(OutOfReach):
    """An engine has used up its share, and another may go on."""

    def __init__(self, message: str = "it is too large to unroll", location: None = None) -> None:
        super().__init__(message, location)


@dataclass
class Deadline:
    """The time by which a function's check must end."""

    ends: float
    """On the monotonic clock."""
    whole: "Deadline | None" = None

    @staticmethod
    def after(seconds: float) -> "Deadline":
        return Deadline(time.monotonic() + seconds)

    @property
    def remaining(self) -> float:
        return self.ends - time.monotonic()

    def check(self) -> None:
        if time.monotonic() >= self.ends:
            raise TimedOut

    def share(self, fraction: float) -> "Deadline":
        """An earlier one, whose cancelling ends this one too."""
        return Deadline(time.monotonic() + fraction * self.remaining, self)

    def cancel(self) -> None:
        self.ends = 0
        if self.whole:
            self.whole.cancel()


@dataclass
class Budget:
    """Work is counted in ops run and elements touched."""

    deadline: Deadline
    limit: int
    spent: int = 0

    def spend(self, work: int = 1) -> None:
        self.spent += work
        if self.spent > self.limit:
            raise TooMuchWork
        self.deadline.check()
