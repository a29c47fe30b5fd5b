"""The named results of a function's top-level ops.

A proof unfolds a name only until it is known to be refined. That keeps each step small, however
long the chain of ops before it.
"""

from collections.abc import Iterable, Sequence
from functools import partial

from mlir_encodings.ir import Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import Term, elements
from mlir_encodings.terms.elements import is_unspecified
from mlir_encodings.terms.rewriting import Reader, Substitution, substitute
from mlir_encodings.values.windows import Index

_MOST_REOPENED = 8


@dataclass(frozen=True, eq=False)
class Definition:
    """The tensor called `array`, which `op` gives."""

    array: Term
    shape: Index
    index: Index
    element: Term
    """The element at `index`."""
    op: Op


def instantiate(element: Term, index: Index, at: Sequence[Term]) -> Term:
    pairs = zip(index, at, strict=True)
    return substitute(element, {name: value for name, value in pairs if name.kind == "variable"})


class Unfolding:
    """Replaces reads of names by what they stand for, all the way down to the opaque ones."""

    def __init__(self, definitions: Iterable[Definition]) -> None:
        self._definitions = {definition.array: definition for definition in definitions}
        self._elements: dict[tuple[Term, Index], Term] = {}
        self._leaves: dict[Term, frozenset[Term]] = {}
        self.rename = Substitution({})
        """Applied last, to read some of the target's unknowns as the source's."""
        self.opaque: dict[Term, Term] = {}
        """The names that are not unfolded, each with the name to read in its place."""

    def equate(self, target: Term, source: Term) -> None:
        """From now on read both as `source`, and unfold neither."""
        self.opaque[source] = self.opaque[target] = source
        self._elements.clear()
        self._leaves.clear()

    def __call__(self, term: Term) -> Term:
        readers: dict[Term, Reader] = {
            array: partial(self.read, array) for array in term.free if array in self._definitions
        }
        return self.rename(Substitution({}, readers)(term))

    def leaves(self, array: Term) -> frozenset[Term]:
        """The arrays that unfolding `array` may end at, apart from unspecified contents."""
        if array in self.opaque or array not in self._definitions:
            return frozenset(() if is_unspecified(array) else [self.opaque.get(array, array)])
        if array not in self._leaves:
            self._leaves[array] = self._leaves_inside(array)
        return self._leaves[array]

    def _latest_unshared(self, first: frozenset[Term], second: frozenset[Term]) -> Term | None:
        unshared = [array for array in first ^ second if array in self.opaque]
        return max(unshared, key=lambda array: array.serial, default=None)

    def aligned(self, source: Term, target: Term) -> tuple[Term, Term]:
        """Both terms, with the names unfolded that only one of them stops at.

        A fused op recomputes what the program may also have stored under a name.
        """
        for _ in range(_MOST_REOPENED):
            array = self._latest_unshared(source.free, target.free)
            if array is None:
                break
            reopen = Substitution({}, {array: partial(self._inside, self._definitions[array])})
            source, target = reopen(source), reopen(target)
        return source, target

    def can_align(self, source: Term, target: Term) -> bool:
        """Whether `aligned` would leave the elements of two names reading the same arrays."""
        sides = [self.leaves(source), self.leaves(target)]
        for _ in range(_MOST_REOPENED):
            if (array := self._latest_unshared(*sides)) is not None:
                inner = self._leaves_inside(array)
                sides = [side - {array} | inner if array in side else side for side in sides]
        return sides[0] == sides[1]

    def _leaves_inside(self, array: Term) -> frozenset[Term]:
        symbols = self._definitions[array].element.free
        inner = [self.leaves(s) for s in symbols if s.kind == "array" and s.data[2] > 0]
        return frozenset().union(*inner)

    def _inside(self, definition: Definition, index: Sequence[Term]) -> Term:
        key = (definition.array, tuple(index))
        if key not in self._elements:
            self._elements[key] = self(instantiate(definition.element, definition.index, index))
        return self._elements[key]

    def read(self, array: Term, index: Sequence[Term]) -> Term:
        if array in self.opaque:
            return elements.read(self.opaque[array], index)
        return self._inside(self._definitions[array], index)
