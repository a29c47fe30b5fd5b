"""Changes such as a compiler makes, without the checks that would make them right."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from . import syntax as s
from .sources import FLAGGED, Drawer

_Edit = Callable[[Any, Drawer], Iterator[Any]]
"""Gives the replacements for one node, which may be of any type."""


def _is_block(node: object) -> bool:
    return isinstance(node, tuple) and bool(node) and isinstance(node[0], s.Statement)


def _at_each_statement(edit: Callable[[Any, s.Block, Drawer], Iterator[s.Block]]) -> _Edit:
    """`edit` gets a statement and those after it, and replaces them all."""

    def in_block(node: Any, draw: Drawer) -> Iterator[s.Block]:
        if _is_block(node):
            for at, statement in enumerate(node):
                yield from (node[:at] + each for each in edit(statement, node[at + 1 :], draw))

    return in_block


@_at_each_statement
def _sink(statement: s.Statement, rest: s.Block, draw: Drawer) -> Iterator[s.Block]:
    for distance in range(1, min(2, len(rest)) + 1):
        yield (*rest[:distance], statement, *rest[distance:])


@_at_each_statement
def _remove(statement: s.Statement, rest: s.Block, draw: Drawer) -> Iterator[s.Block]:
    yield rest


@_at_each_statement
def _repeat(statement: s.Statement, rest: s.Block, draw: Drawer) -> Iterator[s.Block]:
    """Later uses see the second result, so an open one is chosen twice."""
    if not isinstance(statement, s.Let):
        at = draw.random.randint(0, len(rest))
        yield (statement, *rest[:at], statement, *rest[at:])


@_at_each_statement
def _choose_again(statement: s.Statement, rest: s.Block, draw: Drawer) -> Iterator[s.Block]:
    if isinstance(statement, s.Fold | s.Either) and rest:
        yield (statement, rest[0], statement, *rest[1:])


@_at_each_statement
def _forward(statement: s.Statement, rest: s.Block, draw: Drawer) -> Iterator[s.Block]:
    if isinstance(statement, s.Store | s.Load):
        value = statement.value if isinstance(statement, s.Store) else statement.name
        for at, later in enumerate(rest):
            if isinstance(later, s.Load) and later.buffer == statement.buffer:
                yield (statement, *rest[:at], s.Let(later.name, value), *rest[at + 1 :])


@_at_each_statement
def _store_back(statement: s.Statement, rest: s.Block, draw: Drawer) -> Iterator[s.Block]:
    if isinstance(statement, s.Load):
        at = draw.random.randint(0, len(rest))
        store = s.Store(statement.name, statement.buffer, statement.index)
        yield (statement, *rest[:at], store, *rest[at:])


@_at_each_statement
def _hoist(statement: s.Statement, rest: s.Block, draw: Drawer) -> Iterator[s.Block]:
    if isinstance(statement, s.Loop | s.If) and statement.body:
        yield (statement.body[0], replace(statement, body=statement.body[1:]), *rest)


@_at_each_statement
def _split_loop(statement: s.Statement, rest: s.Block, draw: Drawer) -> Iterator[s.Block]:
    if isinstance(statement, s.Loop) and len(statement.body) > 1:
        halves = statement.body[:-1], statement.body[-1:]
        yield (*(replace(statement, body=half) for half in halves), *rest)


@_at_each_statement
def _split_fold(statement: s.Statement, rest: s.Block, draw: Drawer) -> Iterator[s.Block]:
    if isinstance(statement, s.Fold) and len(statement.accumulators) > 1:
        yield (*(replace(statement, accumulators=(a,)) for a in statement.accumulators), *rest)


@_at_each_statement
def _add_initial_last(statement: s.Statement, rest: s.Block, draw: Drawer) -> Iterator[s.Block]:
    if isinstance(statement, s.Fold):
        first, *others = statement.accumulators
        if isinstance(first.step, s.Binary):
            fold = replace(statement, accumulators=(replace(first, initial=0), *others))
            merge = replace(first.step, left=first.initial, right=first.name)
            yield (fold, s.Let(first.name, merge), *rest)


@_at_each_statement
def _read_a_copy(statement: s.Statement, rest: s.Block, draw: Drawer) -> Iterator[s.Block]:
    if isinstance(statement, s.Map):
        copy = s.Clone("fresh copy", statement.other_buffer)
        yield (copy, replace(statement, other_buffer=copy.name), *rest)
    elif isinstance(statement, s.Call | s.Fold) and statement.buffer:
        copy = s.Clone("fresh copy", statement.buffer)
        yield (copy, replace(statement, buffer=copy.name), *rest)


def _reschedule(node: Any, draw: Drawer) -> Iterator[s.Statement]:
    if isinstance(node, s.Fold):
        yield from (replace(node, kind=kind) for kind in s.FOLD_KINDS)
    elif isinstance(node, s.Loop):
        yield from (replace(node, kind=kind) for kind in s.LOOP_KINDS)
    elif isinstance(node, s.Map):
        yield from (s.as_loop(node, kind, draw.size) for kind in s.LOOP_KINDS)
    elif isinstance(node, s.Either):
        yield from (s.Let(node.name, node.first), s.Let(node.name, node.second))
        yield s.Either(node.name, node.second, node.first)


def _change_trips(node: Any, draw: Drawer) -> Iterator[s.Statement]:
    if isinstance(node, s.Fold | s.Loop):
        yield from (replace(node, count=n) for n in (s.DYNAMIC, draw.size, draw.size - 1))


def _change_flag(node: Any, draw: Drawer) -> Iterator[s.Binary]:
    if isinstance(node, s.Binary) and node.op in FLAGGED:
        yield from (replace(node, flag=flag) for flag in ("", "nsw", "nuw"))


def _change_arithmetic(node: Any, draw: Drawer) -> Iterator[s.Expression]:
    if isinstance(node, s.Binary):
        yield replace(node, left=node.right, right=node.left)
        yield draw.binary(node.left, node.right)
    elif isinstance(node, s.Select):
        yield from (node.then, s.Binary("andi", node.condition, node.then))


def _change_value(node: Any, draw: Drawer) -> Iterator[s.Statement]:
    if isinstance(node, s.Store | s.Let | s.Allocate):
        yield replace(node, value=draw.leaf())
    elif isinstance(node, s.Load):
        yield s.Let(node.name, draw.random.choice((0, draw.constant())))
    elif isinstance(node, s.Call) and node.callee.gives == "scalar":
        yield s.Let(node.name, draw.scalar())


def _change_place(node: Any, draw: Drawer) -> Iterator[object]:
    if getattr(node, "buffer", ""):
        yield replace(node, buffer=draw.buffer())
    if isinstance(node, s.Load | s.Store):
        yield replace(node, index=draw.index())
    if isinstance(node, s.Counter):
        yield s.Counter(not node.mirrored)


def _return_a_copy(node: Any, draw: Drawer) -> Iterator[s.Program]:
    if isinstance(node, s.Program) and node.buffer:
        copy = s.Clone("fresh result", node.buffer)
        yield replace(node, body=(*node.body, copy), buffer=copy.name)


def _change_private_initial(node: Any, draw: Drawer) -> Iterator[s.Program]:
    if isinstance(node, s.Program) and s.PRIVATE in draw.buffers:
        yield replace(node, private_initial=draw.constant())


_WEIGHTS: dict[_Edit, int] = {
    _sink: 8,
    _remove: 3,
    _repeat: 3,
    _choose_again: 6,
    _forward: 8,
    _store_back: 2,
    _hoist: 3,
    _split_loop: 3,
    _split_fold: 6,
    _add_initial_last: 2,
    _read_a_copy: 1,
    _reschedule: 14,
    _change_trips: 2,
    _change_flag: 3,
    _change_arithmetic: 2,
    _change_value: 2,
    _change_place: 2,
    _return_a_copy: 4,
    _change_private_initial: 1,
}


def _anywhere(edit: _Edit, node: Any, draw: Drawer) -> Iterator[Any]:
    yield from edit(node, draw)
    if isinstance(node, tuple):
        for at, part in enumerate(node):
            yield from ((*node[:at], new, *node[at + 1 :]) for new in _anywhere(edit, part, draw))
    elif not isinstance(node, s.Callee):
        for field, part in getattr(node, "__dict__", {}).items():
            if not isinstance(part, str | int):
                yield from (replace(node, **{field: new}) for new in _anywhere(edit, part, draw))


def edited(program: s.Program, draw: Drawer) -> s.Program:
    """The program after one edit, which may leave it invalid, or as it was if none applies."""
    for edit in draw.random.choices(list(_WEIGHTS), list(_WEIGHTS.values()), k=12):
        changed: list[s.Program] = [new for new in _anywhere(edit, program, draw) if new != program]
        if changed:
            return draw.random.choice(changed)
    return program
