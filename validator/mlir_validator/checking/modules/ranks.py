"""The cases into which the ranks of unranked arguments split a pair."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice, product

from mlir_encodings.dialects.unranked import Generic, NoRank, Ranking, generic_rank, is_unranked
from mlir_encodings.ir.types import UnrankedType
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.checking.modules.readings import Reading, edited
from mlir_validator.checking.obligations.problem import Function

_MOST_CASES = 64
_USUAL_RANKS = (0, 1, 2, 3)

Ranks = tuple[int, ...]
"""One for each unranked argument."""


def has_unranked(function: Function) -> bool:
    values = (value for op in function.ops for value in op.results)
    return any(map(is_unranked, (*function.op.regions[0][0].arguments, *values)))


def _unranked_places(function: Function) -> list[list[int]]:
    sides = function.type.inputs, function.type.results
    return [[at for at, x in enumerate(side) if isinstance(x, UnrankedType)] for side in sides]


@dataclass(frozen=True)
class RankCases:
    source: Function
    target: Function
    is_one_way: bool = True
    """If not, the source is checked as a target too."""

    @cached_property
    def generic(self) -> Generic:
        return generic_rank((*self.source.ops, *self.target.ops))

    @cached_property
    def names(self) -> list[str]:
        return [
            value.name for value in self.source.op.regions[0][0].arguments if is_unranked(value)
        ]

    def _among(self, ranks: Iterable[int]) -> list[Ranks]:
        return list(islice(product(sorted(set(ranks)), repeat=len(self.names)), _MOST_CASES + 1))

    def complete(self) -> list[Ranks] | None:
        """With the generic rank, these are all that there are. None if they are too many."""
        cases = self._among((*self.generic.others, self.generic.rank))
        return cases if len(cases) <= _MOST_CASES else None

    def samples(self) -> list[Ranks]:
        return self._among((*self.generic.others, self.generic.rank, *_USUAL_RANKS))

    def at(self, ranks: Sequence[int], is_generic: bool = False) -> Reading | None:
        """The pair with ranked types. None if `ranks` do not settle all of those."""
        first, second = map(_unranked_places, (self.source, self.target))
        if first != second:
            return None
        supply = iter(ranks)
        arguments = self.source.op.regions[0][0].arguments
        given = [next(supply) if is_unranked(value) else None for value in arguments]
        ours, theirs = (
            Ranking(
                side.module,
                self.generic if is_generic else None,
                self.is_one_way and side is self.source,
            )
            for side in (self.source, self.target)
        )
        try:
            theirs.of_results(self.target.op, given, ours.of_results(self.source.op, given))
            return Reading(edited(self.source, ours.edit()), edited(self.target, theirs.edit()))
        except NoRank:
            return None
