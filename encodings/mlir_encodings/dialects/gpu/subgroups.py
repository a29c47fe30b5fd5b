"""How the threads of a block fall into subgroups, whose size a program seldom says."""

from __future__ import annotations

import re

from mlir_encodings.ir import DialectAttribute, Op
from mlir_encodings.ir.symbols import members
from mlir_encodings.ir.traits import Module
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine, OutOfReach
from mlir_encodings.terms import ZERO, Term, product
from mlir_encodings.values.windows import Index, linearize

SIZE = "mlir_validator.subgroup_size"
"""The attribute of the outermost module by which a check sets it."""
COMMON_SIZES = (32, 64)
SIZES = (*COMMON_SIZES, 16, 8, 128, 4, 2, 1)
_ONLY_WAVE64 = re.compile(r'chip\s*=\s*"gfx[6-9]\w\w"')


def subgroup_size(m: Machine) -> int:
    if SIZE not in m.module.attributes:
        raise OutOfReach("the size of a subgroup is not known", m.op.location)
    return m.module.attribute(SIZE, int)


def _of_target(target: object) -> tuple[int, ...]:
    if isinstance(target, DialectAttribute) and target.name == "nvvm.target":
        return (32,)
    if isinstance(target, DialectAttribute) and target.name == "rocdl.target":
        return (64,) if _ONLY_WAVE64.search(target.body) else COMMON_SIZES
    return SIZES


def possible_sizes(module: Op, ops: set[Op]) -> set[int]:
    """Those of the targets that `ops`, which are in `module`, are to be compiled for."""
    if targets := module.attribute("targets", tuple, ()):
        is_used = not ops.isdisjoint(module.walk())
        return {size for target in targets if is_used for size in _of_target(target)}
    found = set[int]()
    for op in members(module):
        if op.has(Module):
            found |= possible_sizes(op, ops)
        elif not ops.isdisjoint(op.walk()):
            found |= set(SIZES)
    return found


@dataclass(frozen=True)
class Lane:
    """Subgroups are runs of threads, with x the fastest axis. The last one may be short."""

    subgroup: Term
    number: Term
    size: int
    threads: Index

    @staticmethod
    def of(m: Machine, thread: Index, threads: Index) -> Lane:
        position, size = linearize(thread[::-1], threads[::-1]), subgroup_size(m)
        return Lane(position // size, position % size, size, threads)

    def exists(self, number: Term) -> Term:
        """Whether the subgroup has a thread in that lane."""
        inside = self.subgroup * self.size + number < product(self.threads)
        return (number >= 0) & (number < self.size) & inside

    def thread(self, number: Term = ZERO) -> Index:
        """The one in that lane of the subgroup."""
        position, (x, y, z) = self.subgroup * self.size + number, self.threads
        if y.high == z.high == 1:
            return position, ZERO, ZERO
        return position % x, position // x % y, ZERO if z.high == 1 else position // x // y
