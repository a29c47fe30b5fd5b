"""Telling whether two failures have one cause."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Kind = Literal["miscompile", "unsound schedule", "crash", "error"]


@dataclass(frozen=True, kw_only=True)
class Cause:
    """A step, and the traits without which it does not fail. Sizes and widths are no traits."""

    kind: Kind
    tool: str
    step: str
    kin: str
    family: str
    needs: tuple[str, ...]

    def explains(self, other: Cause) -> bool:
        """Whether `other` could be this cause again, with more traits than it needs."""
        if (self.kind, self.tool, self.family) != (other.kind, other.tool, other.family):
            return False
        # A step that fails on the plainest kernel says nothing about its kin.
        related = self.kin == other.kin if self.needs else self.step == other.step
        return related and set(self.needs) <= set(other.needs)

    def __str__(self) -> str:
        return f"{self.step} with {', '.join(self.needs) or f'plain {self.family}'}"


@dataclass(frozen=True, kw_only=True)
class Example:
    """The narrowed trial that shows a cause."""

    text: str
    arguments: tuple[str, ...]
    failure: str
    """What goes wrong: a counterexample's kind of failure, or else the message."""
    precondition: str | None = None
    """For an unsound schedule, the rule that it breaks."""
