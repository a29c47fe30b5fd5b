"""Cutting the code of a kernel wherever its threads meet, from its text alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from mlir_encodings.dialects.gpu.collectives import COLLECTIVES
from mlir_encodings.dialects.gpu.ids import IDS
from mlir_encodings.dialects.gpu.memory import WORKGROUP, space_of
from mlir_encodings.ir import Block, IntegerType, MemRefType, Op, Region, Type, Value
from mlir_encodings.ir.block_graphs import joins, natural_loops, successors
from mlir_encodings.ir.symbols import symbol_table
from mlir_encodings.ir.traits import Constant, GetsGlobal, Pure, View
from mlir_encodings.ir.uses import captured
from mlir_encodings.lazy_dataclasses import dataclass

BARRIER = "gpu.barrier"
ATTRIBUTION = "gpu.attribution"
"""Marks the op that stands for one, with its kind of memory."""
ANY_VALUE = ("llvm.freeze", "llvm.mlir.undef")
_MOVE = "gpu.move"
_ALLOCS = ("memref.alloc", "memref.alloca")


def with_prologue(region: Region, given: int, ops: Sequence[Op]) -> Region:
    entry, *rest = region
    return Block(entry.arguments[:given], [*ops, *entry.ops]), *rest


def is_of_the_block(op: Op) -> bool:
    """Whether it makes or frees workgroup memory, which happens once for all threads."""
    if op.name in _ALLOCS:
        return op.attributes.get(ATTRIBUTION, space_of(op.results[0].type)) == WORKGROUP
    is_freed = op.name == "memref.dealloc" and space_of(op.operands[0].type) == WORKGROUP
    return is_freed or op.name == "gpu.dynamic_shared_memory"


def can_be_repeated(op: Op) -> bool:
    """Whether running it again gives the same. Such indices stay terms in the thread's own."""
    if op.name in ANY_VALUE:
        return False
    if op.name in IDS or _MOVE in op.attributes or op.has(Constant) or op.has(GetsGlobal):
        return True
    is_function = op.has(Pure) or op.has(View) or op.name in ("memref.dim", "memref.rank")
    types = (value.type for value in (*op.operands, *op.results))
    return (
        is_function
        and not op.regions
        and all(isinstance(x, IntegerType | MemRefType) for x in types)
    )


@lru_cache(maxsize=4096)
def inputs_of(op: Op) -> tuple[Value, ...]:
    return (*op.operands, *(captured(op) if op.regions else ()))


@dataclass(frozen=True, eq=False)
class Stretch:
    """Ops that each thread runs on its own."""

    ops: tuple[Op, ...]
    needed: frozenset[Value]
    """What later ops use."""


class Cutter:
    """For the code of one function."""

    def __init__(self, module: Op, function: Op) -> None:
        self._table, self._function = symbol_table(module), function
        self._steps: dict[Block, list[Stretch | Op]] = {}
        self._structured: dict[Region, Block] = {}

    def meets(self, op: Op) -> bool:
        """Whether threads may have to meet in it."""
        inside = list(op.walk())
        for callee in filter(None, (self._table.callee(x, self._function) for x in op.walk())):
            inside += [x for each in self._table.reachable(callee) for x in each.walk()]
        return any(x.name == BARRIER or x.name in COLLECTIVES or is_of_the_block(x) for x in inside)

    def steps(self, block: Block) -> list[Stretch | Op]:
        """All but its terminator."""
        if block not in self._steps:
            steps, end = list[Stretch | Op](), 0
            for meets, group in groupby(block.ops[:-1], self.meets):
                end += len(ops := tuple(group))
                needed = frozenset(value for op in block.ops[end:] for value in inputs_of(op))
                steps += ops if meets else [Stretch(ops, needed)]
            self._steps[block] = steps
        return self._steps[block]

    def as_one_block(self, region: Region) -> Block:
        """The same code, with its branches as `scf` ops if threads meet in it."""
        if len(region) == 1:
            return region[0]
        if region not in self._structured:
            ends = (block.ops[-1] for block in region if not successors(block))
            types = next(([value.type for value in end.operands] for end in ends), [])
            if any(self.meets(op) for block in region[1:] for op in block.ops):
                ops = _Structure(self, region, types).ops(region[0], None)
            else:
                *ops, branch = region[0].ops
                rest = Op(
                    "scf.execute_region",
                    (),
                    _fresh(types),
                    {},
                    ((Block((), [branch]), *region[1:]),),
                )
                rest.location = branch.location
                ops += [rest, _yield(rest.results)]
            self._structured[region] = Block(region[0].arguments, ops)
        return self._structured[region]


@lru_cache(maxsize=16)
def cutter_of(module: Op, function: Op) -> Cutter:
    return Cutter(module, function)


def _fresh(types: Sequence[Type]) -> tuple[Value, ...]:
    return tuple(Value("", type) for type in types)


def _copies(values: Sequence[Value]) -> tuple[Value, ...]:
    return tuple(map(replace, values))


def _yield(values: Sequence[Value]) -> Op:
    return Op("scf.yield", tuple(values))


def _moves(names: Sequence[Value], values: Sequence[Value]) -> list[Op]:
    return [
        Op("scf.execute_region", (), (name,), {_MOVE: True}, ((Block((), [_yield([value])]),),))
        for name, value in zip(names, values, strict=True)
    ]


class _Structure:
    """Threads that part at a branch meet again at the first block that all ways pass."""

    def __init__(self, cutter: Cutter, region: Region, results: Sequence[Type]) -> None:
        self._cutter, self._region, self._results = cutter, region, results
        self._joins, self._loops = joins(region), natural_loops(region)
        self._seen: dict[Block, int] = {}

    def ops(self, block: Block, stop: Block | None, is_in_its_loop: bool = False) -> list[Op]:
        """From `block`, whose arguments are bound. The last yields those of `stop`."""
        ops: list[Op] = []
        passed: Sequence[Value]
        after: Block | None
        while True:
            if block in self._loops and not is_in_its_loop:
                after, passed = self._loop(block, ops)
            else:
                after, passed = self._through(block, ops)
            if after is stop or after is None:
                if after is not stop:
                    raise self._too_tangled(block)
                return [*ops, _yield(passed)]
            block, is_in_its_loop = after, False
            ops += _moves(block.arguments, passed)

    def _too_tangled(self, block: Block) -> Exception:
        return block.ops[-1].unsupported("in this tangle of branches, among which threads meet,")

    def _own_ops(self, block: Block) -> list[Op]:
        self._seen[block] = self._seen.get(block, 0) + 1
        if self._seen[block] > (1 if any(map(self._cutter.meets, block.ops)) else 8):
            raise self._too_tangled(block)
        return block.ops[:-1]

    def _edges(self, block: Block) -> tuple[Value, list[tuple[Block, Sequence[Value]]]]:
        if (ending := block.ops[-1]).name != "cf.cond_br":
            raise self._too_tangled(block)
        [condition], *passed = ending.segments(ending.operands, 3)
        return condition, list(zip(ending.successors, passed, strict=True))

    def _way(self, block: Block, passed: Sequence[Value], stop: Block | None) -> list[Op]:
        if block is stop:
            return [_yield(passed)]
        return [*_moves(block.arguments, passed), *self.ops(block, stop)]

    def _through(self, block: Block, ops: list[Op]) -> tuple[Block | None, Sequence[Value]]:
        ops += self._own_ops(block)
        if (ending := block.ops[-1]).name == "cf.br":
            return ending.successors[0], ending.operands
        if ending.name in ("gpu.return", "gpu.terminator", "func.return", "scf.yield"):
            return None, ending.operands
        (condition, edges), join = self._edges(block), self._joins[block]
        regions = tuple((Block((), self._way(*edge, join)),) for edge in edges)
        results = _copies(join.arguments) if join else _fresh(self._results)
        ops.append(Op("scf.if", (condition,), results, {}, regions, location=ending.location))
        return join, results

    def _loop(self, header: Block, ops: list[Op]) -> tuple[Block, Sequence[Value]]:
        """It has one way out, which each trip comes by."""
        blocks = self._loops[header]
        exits = [each for each in blocks if not set(successors(each)) <= set(blocks)]
        if len(exits) != 1:
            raise self._too_tangled(header)
        [last], carried = exits, _copies(header.arguments)
        before = _moves(header.arguments, carried)
        if last is not header:
            *first, passing = self.ops(header, last, is_in_its_loop=True)
            before += [*first, *_moves(last.arguments, passing.operands)]
        before += self._own_ops(last)
        condition, edges = self._edges(last)
        if edges[0][0] not in blocks:
            condition, edges = self._negated(condition, before), edges[::-1]
        after = self._way(*edges[0], header)
        # What the test's side defines goes through the loop's op to where it is used.
        rest = [op for each in self._region if each not in blocks for op in each.ops]
        used = {value for op in (*after, *rest) for value in inputs_of(op)} | {*edges[1][1]}
        live = list(dict.fromkeys(x for op in before for x in op.results if x in used))
        given, results = _copies(live), _copies(live)
        regions = (
            (Block(carried, [*before, Op("scf.condition", (condition, *live))]),),
            (Block(given, [*_moves(live, given), *after]),),
        )
        place = last.ops[-1].location
        ops += [Op("scf.while", header.arguments, results, {}, regions, location=place)]
        ops += _moves(live, results)
        return edges[1]

    def _negated(self, condition: Value, ops: list[Op]) -> Value:
        true, result = _copies([condition, condition])
        ops += [Op("arith.constant", (), (true,), {"value": True})]
        ops += [Op("arith.xori", (condition, true), (result,))]
        return result
