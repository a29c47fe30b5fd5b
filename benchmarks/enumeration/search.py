"""Exhaustive search that splits only on the unknowns that a computation asks for."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")
Known = dict[Hashable, Any]


class TooLarge(Exception):
    """The search ran out of steps, and so has no answer."""


@dataclass
class Unknown(Exception):
    key: Hashable
    domain: Sequence[object]


def ask(known: Known, key: Hashable, domain: Sequence[T]) -> T:
    if key not in known:
        raise Unknown(key, domain)
    answer: T = known[key]
    return answer


@dataclass
class Search:
    steps_left: int

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise TooLarge

    def cases(
        self, compute: Callable[[Known], T], known: Known, cost: int = 1
    ) -> Iterator[tuple[Known, T]]:
        """Results for extensions of `known` that cover every value of every unknown."""
        pending = [known]
        while pending:
            self.spend(cost)
            case = pending.pop()
            try:
                result = compute(case)
            except Unknown as unknown:
                pending += ({**case, unknown.key: each} for each in reversed(unknown.domain))
            else:
                yield case, result
