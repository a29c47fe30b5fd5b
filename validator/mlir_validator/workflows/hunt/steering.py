"""Spending the solver's time on what a pass has not yet been seen to change."""

from collections import Counter
from collections.abc import Collection, Sequence

from mlir_encodings.ir import Op
from mlir_validator.pipelines.steps import Step
from mlir_validator.syntax import Program

_FAILURE = "no program"


def _links(module: Op) -> Counter[str]:
    """Each op, and each pair of an op and a user of its result."""
    makers = {result: op.name for op in module.walk() for result in op.results}
    links = Counter(op.name for op in module.walk())
    for op in module.walk():
        links.update(f"{makers[each]} > {op.name}" for each in op.operands if each in makers)
    return links


def changes_of(step: Step) -> frozenset[str]:
    """The ops and pairs of ops of the source of which the target has more or fewer."""
    if not (isinstance(step.source, Program) and isinstance(step.target, Program)):
        return frozenset([_FAILURE])
    before, after = _links(step.source.module), _links(step.target.module)
    return frozenset(link for link, count in before.items() if after[link] != count)


def most_novel(changes: Sequence[frozenset[str]], seen: Collection[str], count: int) -> list[int]:
    """The positions of `count` trials, each of which adds the most to what the others show.

    Among those that add nothing, one that was changed comes first, and one that failed last.
    """
    known, chosen = set(seen), list[int]()

    def worth(position: int) -> tuple[int, bool, bool]:
        each = changes[position]
        return len(each - known), _FAILURE not in each, bool(each)

    for _ in range(count):
        chosen.append(max((n for n in range(len(changes)) if n not in chosen), key=worth))
        known |= changes[chosen[-1]]
    return sorted(chosen)
