"""Which ops of a function may run after which, as far as its text tells."""

from collections.abc import Iterable
from itertools import pairwise

from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import RunsOnce


class RunOrder:
    def __init__(self, function: Op) -> None:
        self._next: dict[Op, list[Op]] = {function: []}
        for op in function.walk():
            entries = [region[0].ops[0] for region in op.regions if region and region[0].ops]
            on_leaving = self._next[op] + ([] if op.has(RunsOnce) else entries)
            self._next[op] += entries
            for block in (block for region in op.regions for block in region if block.ops):
                self._next.update({first: [second] for first, second in pairwise(block.ops)})
                targets = [target.ops[0] for target in block.ops[-1].successors if target.ops]
                self._next[block.ops[-1]] = targets or list(on_leaving)

    def after(self, ops: Iterable[Op], until: Op | None = None) -> set[Op]:
        """The ops that may run later than one of `ops`, with no run of `until` in between."""
        found: set[Op] = set()
        pending = list(ops)
        while pending:
            for op in self._next[pending.pop()]:
                if op not in found and op is not until:
                    found.add(op)
                    pending.append(op)
        return found
