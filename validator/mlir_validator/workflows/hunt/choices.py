"""Seeded choices that can be taken back one at a time.

A kernel is plain except for its twists. Each choice is drawn from its own name, so leaving a twist
out disturbs no other choice. That is how a failure is narrowed to the traits that it needs.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import TypeVar

T = TypeVar("T")

Twist = tuple[str, str]
"""A trait, such as "overflow flags", and the place that has it."""


@dataclass(frozen=True)
class Choices:
    seed: str
    batch_seed: str
    left_out: frozenset[Twist] = frozenset()
    avoided: frozenset[str] = frozenset()
    """Traits that are never taken."""
    taken: dict[Twist, None] = field(default_factory=dict)

    @property
    def shared(self) -> Choices:
        """Choices that a whole batch makes alike, so that one call can compile it."""
        return replace(self, seed=self.batch_seed)

    def pick(self, name: str, options: Sequence[T]) -> T:
        return self._random(name).choice(options)

    def number(self, name: str, low: int, high: int) -> int:
        return self._random(name).randint(low, high)

    def reordered(self, name: str, items: Sequence[T]) -> list[T]:
        """`items` in another order, if they have one."""
        shuffled = self._random(name).sample(list(items), len(items))
        return shuffled[::-1] if shuffled == list(items) else shuffled

    def twist(self, trait: str, chance: float, place: str = "") -> bool:
        twist = (trait, place)
        allowed = twist not in self.left_out and trait not in self.avoided
        if not allowed or self._random(f"{trait} at {place}").random() >= chance:
            return False
        self.taken[twist] = None
        return True

    def one_twist(self, place: str, traits: Sequence[str], chance: float) -> str | None:
        """At most one of `traits`."""
        trait = self.pick(f"twist at {place}", traits)
        return trait if self.twist(trait, chance, place) else None

    def _random(self, name: str) -> Random:
        return Random(f"{self.seed}/{name}")
