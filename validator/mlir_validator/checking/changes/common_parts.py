"""Putting one stand-in in the place of each long run of ops that two functions have in common.

Sound because a run gives refining results and memory if its operands and the memory refine, and
both programs must reach each stand-in in the same order. A failure with stand-ins says nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import field, replace
from difflib import SequenceMatcher
from itertools import takewhile

from mlir_encodings.dialects.uninterpreted import HAS_RANGE, MAY_FREE, stand_in
from mlir_encodings.ir import Block, MemRefType, Op, TensorType, Value
from mlir_encodings.ir.symbols import members, references
from mlir_encodings.ir.traits import (
    Accesses,
    Allocates,
    Asserts,
    Destinations,
    Forwards,
    Module,
    Pure,
    Terminator,
    Undefined,
    Uninterpreted,
    View,
)
from mlir_encodings.ir.uses import captured
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.values.pointers import holds_pointers
from mlir_validator.checking.obligations.problem import Function
from mlir_validator.checking.obligations.sameness import outline

_LEAST_SAVING = 100
"""With fewer ops to leave out, checking them costs less than a second attempt may."""
_CONTEXT = 2
"""So many definitions and uses away from a change, ops keep their meaning."""
_MOST_DIFFED = 3_000
_ON_BUFFERS = (Accesses, Allocates, Destinations, Forwards, Uninterpreted, View)
Twins = tuple[Op, Op]


def _is_alike(first: Op, second: Op) -> bool:
    """Whether the two are the same, but for the values that they are given."""
    if first.name != second.name or first.attributes != second.attributes:
        return False
    ours, theirs = ([x.type for x in (*op.operands, *op.results)] for op in (first, second))
    if ours != theirs or len(first.operands) != len(second.operands):
        return False
    return not first.regions or _shape(first) == _shape(second)


def _shape(op: Op) -> tuple[object, ...]:
    return tuple(outline(replace(op, operands=())))


def _twins(ours: Sequence[Op], theirs: Sequence[Op]) -> list[Twins]:
    """In order. A wrong guess only leaves a run shorter."""
    head = list(takewhile(lambda pair: _is_alike(*pair), zip(ours, theirs, strict=False)))
    ours, theirs = ours[len(head) :], theirs[len(head) :]
    ends = zip(reversed(ours), reversed(theirs), strict=False)
    tail = list(takewhile(lambda pair: _is_alike(*pair), ends))[::-1]
    ours, theirs = (ops[: len(ops) - len(tail)] for ops in (ours, theirs))
    if max(len(ours), len(theirs)) > _MOST_DIFFED:
        return head + tail
    keys = [
        [(op.name, op.attributes.get("label"), *(x.type for x in op.results)) for op in ops]
        for ops in (ours, theirs)
    ]
    blocks = SequenceMatcher(None, keys[0], keys[1], autojunk=False).get_matching_blocks()
    middle = [(ours[a + n], theirs[b + n]) for a, b, size in blocks for n in range(size)]
    return head + [pair for pair in middle if _is_alike(*pair)] + tail


def _inputs(op: Op) -> Sequence[Value]:
    return (*op.operands, *captured(op)) if op.regions else op.operands


def _is_like_a_call(op: Op) -> bool:
    """Whether it does nothing that a call could not: it frees nothing, and ties up no buffer."""
    if any(isinstance(result.type, MemRefType) for result in op.results):
        return False
    for inner in op.walk() if op.regions else (op,):
        types = {type(value.type) for value in (*inner.operands, *inner.results)}
        traits = _ON_BUFFERS if MemRefType in types else (*_ON_BUFFERS, Asserts, Pure, Terminator)
        if not any(map(inner.has, traits)) or types >= {MemRefType, TensorType}:
            return False
        if any(holds_pointers(value.type) for value in (*inner.operands, *inner.results)):
            return False
        if inner.has(Undefined) or (inner.attributes and references(inner)):
            return False
    return not op.has(Terminator)


def _near_a_change(ops: Sequence[Op], changed: set[Op]) -> set[Op]:
    near = set(changed)
    for _ in range(_CONTEXT):
        used = {value for op in near for value in _inputs(op)}
        given = {result for op in near for result in op.results}
        near.update(
            [
                op
                for op in ops
                if not (used.isdisjoint(op.results) and given.isdisjoint(op.operands))
            ]
        )
    return near


@dataclass
class _Run:
    """Twins that follow one another in both blocks, and are wired alike among themselves."""

    twins: list[Twins] = field(default_factory=list)
    inputs: dict[tuple[Value, Value], None] = field(default_factory=dict)
    results: dict[Value, Value] = field(default_factory=dict)
    """The target's for each of the source's."""
    _theirs: set[Value] = field(default_factory=set)

    def take(self, ours: Op, theirs: Op) -> bool:
        pairs = list(zip(_inputs(ours), _inputs(theirs), strict=True))
        outer = [(a, b) for a, b in pairs if self.results.get(a) is not b]
        if any(a in self.results or b in self._theirs for a, b in outer):
            return False
        self.twins.append((ours, theirs))
        self.inputs.update(dict.fromkeys(outer))
        self.results.update(zip(ours.results, theirs.results, strict=True))
        self._theirs.update(theirs.results)
        return True


def _runs(blocks: Sequence[Block], twins: Sequence[Twins]) -> Iterator[_Run]:
    ours, theirs = ({op: at for at, op in enumerate(block.ops)} for block in blocks)
    run, last = _Run(), (-1, -1)
    for first, second in twins:
        here = ours[first], theirs[second]
        if here != (last[0] + 1, last[1] + 1) or not run.take(first, second):
            yield run
            (run := _Run()).take(first, second)
        last = here
    yield run


def _with_body(function: Function, body: Block) -> Function:
    """The rest of the module is shared, so this costs nothing for each other op."""
    new = replace(function.op, regions=((body,),))

    def rebuilt(op: Op) -> Op:
        if not op.has(Module):
            return new if op is function.op else op
        return replace(op, regions=((Block((), list(map(rebuilt, members(op)))),),))

    return Function(rebuilt(function.module), new)


def without_common_parts(
    source: Function, target: Function, only_stand_ins: bool = False
) -> tuple[Function, Function] | None:
    """None if that saves little. With `only_stand_ins`, it just joins those, and loses nothing."""
    if any(len(side.op.regions[0]) > 1 for side in (source, target)):
        return None
    blocks = source.op.body(), target.op.body()
    if len(source.ops) < _LEAST_SAVING:
        return None
    twins = _twins(*(block.ops[:-1] for block in blocks))
    if only_stand_ins:
        twins = [pair for pair in twins if pair[0].has(Uninterpreted) and not pair[0].has(Pure)]
    else:
        near = _context(blocks, twins)
        twins = [pair for pair in twins if near.isdisjoint(pair)]
    runs = [run for run in _runs(blocks, [x for x in twins if _is_like_a_call(x[0])]) if run.twins]
    sizes = [sum(len(list(op.walk())) if op.regions else 1 for op, _ in run.twins) for run in runs]
    runs = [run for run, size in zip(runs, sizes, strict=True) if size > 1]
    if sum(sizes) - len(sizes) < _LEAST_SAVING:
        return None
    ours, theirs = _collapsed(blocks, runs)
    return _with_body(source, ours), _with_body(target, theirs)


def _context(blocks: Sequence[Block], twins: Sequence[Twins]) -> set[Op]:
    """The ops that have no twin or other operands than theirs, and those around them."""
    same = dict(zip(blocks[0].arguments, blocks[1].arguments, strict=False))
    same.update(pair for a, b in twins for pair in zip(a.results, b.results, strict=True))
    kept = {
        op
        for a, b in twins
        if all(same.get(x) is y for x, y in zip(_inputs(a), _inputs(b), strict=True))
        for op in (a, b)
    }
    sides = (_near_a_change(block.ops, set(block.ops[:-1]) - kept) for block in blocks)
    return set[Op]().union(*sides)


def _collapsed(blocks: Sequence[Block], runs: Sequence[_Run]) -> list[Block]:
    inside = {op for run in runs for pair in run.twins for op in pair}
    used = {x for block in blocks for op in block.ops if op not in inside for x in _inputs(op)}
    used.update(value for run in runs for pair in run.inputs for value in pair)
    new: dict[Op, Op] = {}
    for number, run in enumerate(runs, 1):
        results = [pair for pair in run.results.items() if not used.isdisjoint(pair)]
        lines = [op.location.line for op, _ in (run.twins[0], run.twins[-1])]
        label = f"common part {number} [lines {lines[0]} to {lines[1]}]"
        inner = (each for op, _ in run.twins for each in (op.walk() if op.regions else (op,)))
        marks = {MAY_FREE, HAS_RANGE} & {name for op in inner for name in op.attributes}
        for side, first in enumerate(run.twins[0]):
            operands, gives = (tuple(x[side] for x in pairs) for pairs in (run.inputs, results))
            new[first] = stand_in(replace(first, operands=operands, results=gives), label)
            new[first].attributes |= dict.fromkeys(marks, True)
    return [
        Block(
            block.arguments, [new.get(op, op) for op in block.ops if op in new or op not in inside]
        )
        for block in blocks
    ]
