"""A program's freedom: each thing that an op leaves open is one choice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING

from mlir_encodings.ir import I1, Op
from mlir_encodings.terms import Term, choices, integer
from mlir_encodings.values import Scalar
from mlir_encodings.values.windows import (
    Index,
)

if TYPE_CHECKING:
    from mlir_encodings.machine.interpreter import Machine

FASTMATH, TIE, ORDER, GROUPING, FUSING = "fastmath", "tie", "order", "grouping", "fusing"
"""Kinds of choices that the engines know."""


@lru_cache(maxsize=8)
def _ordinals(module: Op) -> dict[Op, int]:
    return {op: ordinal for ordinal, op in enumerate(module.walk())}


class Choices:
    """Leaves each choice an unknown, unless the inputs make it. A replay brings its own way."""

    def __init__(self, m: Machine) -> None:
        self._m = m
        self.sites: dict[str, Op] = {}
        """The op behind each kind of choice, and each array of unspecified contents."""
        self._occurrences: Counter[str] = Counter()
        self._made: list[Term] = []
        self._given: list[Term] = []

    def ordinal(self) -> int:
        """The running op's place in the text of its module."""
        return _ordinals(self._m.module).get(self._m.op, 0)

    def instance(self, site: str) -> Index:
        """What tells this run of the op from each other one."""
        self.sites[site] = self._m.op
        self._occurrences[site] += 1
        return (integer(self._occurrences[site] - 1), *self._m.variables)

    @property
    def instances_made(self) -> int:
        return self._occurrences.total()

    def choose(self, kind: str) -> Term:
        """A new choice. A target must be right for both values, and a source may take either.

        It is false where the op does what is usual. The source follows a target's of like `kind`.
        """
        if self._given:
            return self._given.pop(0)
        site = choices.site_name(self._m.is_source, self.ordinal(), kind)
        self._made.append(choice := self.new_choice(site, self.instance(site)))
        return choice

    def new_choice(self, site: str, instance: Index) -> Term:
        if site in self._m.inputs.contents:
            return self._m.inputs.element(site, I1, instance).truth
        return choices.choice(site, instance)

    def made_in(self, run: Callable[[], object]) -> list[Term]:
        """The choices that `run` makes."""
        mark = len(self._made)
        run()
        return self._made[mark:]

    @contextmanager
    def given(self, given: Sequence[Term]) -> Iterator[None]:
        """What runs inside makes these choices again."""
        outer, self._given = self._given, list(given)
        try:
            yield
        finally:
            self._given = outer

    def relaxed(self, exact: Term, flags: frozenset[str], operands: Sequence[Term]) -> Term:
        """The result of a float op that fastmath `flags` allow to differ from `exact`."""
        return choices.relaxed(exact, flags, self.choose(FASTMATH))

    def one_of(self, kind: str, usual: Scalar, given: Sequence[Term], other: Scalar) -> Scalar:
        """A result with many outcomes, such as `usual` and `other`. `given` decides which."""
        return Scalar.of(choices.open_element(usual.element, given, self.choose(kind)))
