"""Smaller programs with fewer functions, ops, arguments and results.

A cut need not be valid, nor mean the same: the compiler and the validator judge each one.
"""

import re
from collections.abc import Iterator, Sequence

from mlir_encodings.ir import Op, ShapedType, Value
from mlir_encodings.ir.symbols import definitions, name_of, symbol_table
from mlir_validator.workflows.triage.brackets import Change, Span, changed
from mlir_validator.workflows.triage.layout import Layout, blocks_of, symbol

Cut = tuple[str, str]
"""What identifies the cut from one version of the program to the next, and the new text."""
_LEAST_RUN = 4


def unneeded_symbols(layout: Layout, function: Op) -> list[Op]:
    needed = symbol_table(layout.module).reachable(function)
    mentions = " ".join(layout.text(op) for op in needed if op in layout.spans)
    return [
        op
        for _, op in definitions(layout.module)
        if op in layout.spans
        and op not in needed
        and not re.search(rf"{re.escape(symbol(name_of(op)))}(?![\w$.])", mentions)
    ]


def other_symbols(layout: Layout, function: Op) -> Iterator[Cut]:
    """Without all that `function` does not need, and failing that, without each."""
    others = unneeded_symbols(layout, function)
    for group in [others, *([op] for op in others if len(others) > 1)]:
        if group:
            yield f"drop {[name_of(op) for op in group]}", _without(layout, group)


def _without(layout: Layout, ops: Sequence[Op]) -> str:
    return changed(layout.content, [(layout.spans[op], "") for op in ops])


def _dead(layout: Layout, function: Op, doomed: Sequence[Op], kept: Sequence[Value]) -> list[Op]:
    """`doomed`, and the ops with results that only they used. None lies inside another."""
    gone = {inner for op in doomed for inner in op.walk()}
    for op in reversed(list(function.walk())):
        users = [user for result in op.results for user in layout.users.get(result, ())]
        needed = any(result in kept for result in op.results)
        if users and op in layout.spans and not needed and gone.issuperset(users):
            gone.update(op.walk())
    outermost = (op for op in function.walk() if op in gone and layout.parents[op][0] not in gone)
    return [op for op in outermost if op in layout.spans]


class FunctionCuts:
    def __init__(self, layout: Layout, function: Op) -> None:
        self._layout, self._function = layout, function
        self._entry = blocks_of(function)[0]
        self._ops = [
            op
            for op in function.walk()
            if op is not function and op in layout.spans and op is not layout.parents[op][1].ops[-1]
        ]
        self._returned = self._entry.ops[-1].operands
        self._has_plain_body = len(blocks_of(function)) == 1 and all(
            op in layout.spans for op in (function, *self._entry.ops)
        )

    def __iter__(self) -> Iterator[Cut]:
        yield from self._unused_ops()
        if self._has_plain_body:
            yield from self._fewer_results()
            yield from self._ops_as_arguments()
            yield from self._earlier_results()
        yield from self._bypassed_ops()
        yield from self._unwrapped_loops()
        if self._has_plain_body:
            yield from self._fewer_arguments()

    def _key(self, action: str, op: Op) -> str:
        return f"{action} {self._layout.text(op)[:80]}"

    def _removals(self, doomed: Sequence[Op], kept: Sequence[Value] = ()) -> list[Change]:
        dead = _dead(self._layout, self._function, doomed, kept)
        return [(self._layout.spans[op], "") for op in dead]

    def _unused_ops(self) -> Iterator[Cut]:
        unused = [op for op in self._ops if not any(r in self._layout.users for r in op.results)]
        size = len(unused)
        while size:
            for start in range(0, len(unused), size):
                run = unused[start : start + size]
                key = self._key(f"drop {len(run)} from", run[0])
                yield key, changed(self._layout.content, self._removals(run))
            size = size // 2 if size > _LEAST_RUN else int(size > 1)

    def _rebuilt(
        self, arguments: Sequence[Value], results: Sequence[Value], changes: Sequence[Change]
    ) -> str:
        """The program with a new signature and return."""
        spans, ops = self._layout.spans, self._entry.ops
        (start, end), last = spans[self._function], spans[ops[-1]]
        indent = self._layout.indent(self._function)
        types = ", ".join(str(value.type) for value in results)
        header = (
            f"func.func {symbol(name_of(self._function))}"
            f"({', '.join(f'{value.name}: {value.type}' for value in arguments)})"
            + ("", f" -> {types}", f" -> ({types})")[min(len(results), 2)]
        )
        ending = f"func.return {', '.join(value.name for value in results)} : {types}"
        frame: list[Change] = [
            ((start, spans[ops[0]][0]), f"{header} {{\n{indent}  "),
            ((last[0], end), f"{ending if results else 'func.return'}\n{indent}}}"),
        ]
        inside = [change for change in changes if change[0][0] < last[0]]
        return changed(self._layout.content, [*frame, *inside])

    def _returning(self, results: Sequence[Value]) -> str:
        removals = self._removals([self._entry.ops[-1]], results)
        return self._rebuilt(self._entry.arguments, results, removals)

    def _fewer_results(self) -> Iterator[Cut]:
        for value in self._returned:
            rest = [other for other in self._returned if other is not value]
            if len(rest) > 1:
                yield f"return only {value.name}", self._returning([value])
            yield f"do not return {value.name}", self._returning(rest)

    def _earlier_results(self) -> Iterator[Cut]:
        for op in self._entry.ops[:-1]:
            for value in op.results:
                if op.operands and value not in self._returned:
                    yield f"return {value.name}", self._returning([value])

    def _ops_as_arguments(self) -> Iterator[Cut]:
        layout = self._layout
        for op in reversed(self._entry.ops[:-1]):
            if len(op.results) != 1 or (value := op.results[0]) in self._returned:
                continue
            if op.operands or isinstance(value.type, ShapedType):
                numbered = value.name[1].isdigit()
                new = Value(layout.fresh_name("input") if numbered else value.name, value.type)
                changes = self._replaced(op, [new])
                arguments = [*self._entry.arguments, new]
                yield self._key("pass in", op), self._rebuilt(arguments, self._returned, changes)

    def _fewer_arguments(self) -> Iterator[Cut]:
        arguments = self._entry.arguments
        unused = [value for value in arguments if value not in self._layout.users]
        if unused:
            used = [value for value in arguments if value not in unused]
            yield f"drop {[v.name for v in unused]}", self._rebuilt(used, self._returned, [])

    def _replaced(self, op: Op, values: Sequence[Value]) -> list[Change]:
        return [*self._removals([op], values), *self._renames(op, [v.name for v in values])]

    def _renames(self, op: Op, names: Sequence[str]) -> list[Change]:
        pairs = zip(op.results, names, strict=True)
        after = self._layout.after(op)
        return [change for old, new in pairs for change in self._layout.renamed(old, new, after)]

    def _bypassed_ops(self) -> Iterator[Cut]:
        for op in reversed(self._ops):
            if len(op.results) == 1 and not self._is_combiner(op):
                for value in dict.fromkeys(op.operands):
                    if value.type == op.results[0].type:
                        text = changed(self._layout.content, self._replaced(op, [value]))
                        yield self._key(f"use {value.name} for", op), text

    def _is_combiner(self, op: Op) -> bool:
        """A reduction without one depends on the visit order, and would fail for another reason."""
        parent, block = self._layout.parents[op]
        reduces = parent.name == "linalg.reduce" or "reduction" in str(
            parent.attributes.get("iterator_types")
        )
        return reduces and any(value in op.operands for value in block.arguments[-1:])

    def _unwrapped_loops(self) -> Iterator[Cut]:
        """An `scf.for` as its first iteration."""
        layout = self._layout
        for op in self._ops:
            body = op.body() if op.name == "scf.for" else None
            if body and len(body.ops) > 1 and all(each in layout.spans for each in body.ops[:-1]):
                inside: Span = layout.spans[body.ops[0]][0], layout.spans[body.ops[-2]][1]
                first = dict(zip(body.arguments, (op.operands[0], *op.operands[3:]), strict=True))
                changes = [c for a, b in first.items() for c in layout.renamed(a, b.name, inside)]
                changes += self._renames(op, [first.get(v, v).name for v in body.ops[-1].operands])
                start, end = layout.spans[op]
                changes += [((start, inside[0]), ""), ((inside[1], end), "")]
                yield self._key("unwrap", op), changed(layout.content, changes)
