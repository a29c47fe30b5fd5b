"""Kernels in which each op takes the result of the one before, as folds and rewrites expect."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.writing import Kernel, Value, Writer

T = TypeVar("T")
_PLACES = ("first", "second", "third")


class Chain:
    """A link replaces `value`, and must suit whatever the links before it left there."""

    value: Value

    def __init__(self, choices: Choices) -> None:
        self.choices, self.writer, self.place = choices, Writer(), "start"

    def twist(self, trait: str, chance: float = 0.35) -> bool:
        return self.choices.twist(trait, chance, self.place)

    def pick(self, name: str, options: Sequence[T]) -> T:
        return self.choices.pick(f"{name} at {self.place}", options)

    def take(self, text: str, type: str | None = None) -> None:
        self.value = self.writer.op(text, type or self.value.type)

    def grow(self, links: Mapping[str, Callable[[], None]], length: int = 3) -> None:
        """Each link's name is a trait. Folds mostly join an op to one of its own kind."""
        names = (*links, *[self.choices.pick("favourite", list(links))] * (len(links) // 4))
        for self.place in _PLACES[:length]:
            if name := self.choices.one_twist(self.place, names, 0.85):
                links[name]()
        self.place = "end"

    def kernel(self) -> Kernel:
        return Kernel(text=self.writer.function([self.value]))
