"""Smaller programs with fewer functions, ops, arguments and results.

A cut need not be valid, nor mean the same: the compiler and the validator judge each one.
"""

from collections.abc import Iterator, Mapping, Sequence

from mlir_encodings.ir import Op, ShapedType, Value
from mlir_encodings.ir.rewriting import Edit, left_unused, with_signature
from mlir_encodings.ir.symbols import definitions, name_of, references, symbol_table
from mlir_encodings.ir.traits import CountedLoop, StructuredOp
from mlir_encodings.ir.uses import users
from mlir_validator.workflows.triage.reproducer.constants import constant

Cut = tuple[str, Edit]
"""What identifies the cut from one version of the program to the next, and the cut."""
_LEAST_RUN = 4


def unneeded_symbols(module: Op, function: Op) -> list[Op]:
    needed = symbol_table(module).reachable(function)
    named = {ref.path[-1] for each in needed for op in each.walk() for ref in references(op)}
    return [op for _, op in definitions(module) if op not in needed and name_of(op) not in named]


def other_symbols(module: Op, function: Op) -> Iterator[Cut]:
    """Without all that `function` does not need, and failing that, without each."""
    others = unneeded_symbols(module, function)
    for group in [others, *([op] for op in others if len(others) > 1)]:
        if group:
            yield f"drop {[name_of(op) for op in group]}", Edit(dict.fromkeys(group, ()))


def _key(action: str, op: Op) -> str:
    return f"{action} {op.name} {[value.name for value in (*op.results, *op.operands)]}"


def _is_combiner(op: Op, parent: Op) -> bool:
    """A reduction without one depends on the visit order, and would fail for another reason."""
    may_reduce = "reduction" in str(parent.attributes.get("iterator_types", "reduction"))
    is_structured = may_reduce and parent.has(StructuredOp)
    return is_structured and any(last in op.operands for last in parent.body().arguments[-1:])


class FunctionCuts:
    def __init__(self, function: Op) -> None:
        self._function, self._entry = function, function.regions[0][0]
        self._returned = self._entry.ops[-1].operands
        # An op that its parent's custom form implies has that op's location.
        self._parents = {
            op: parent
            for parent in function.walk()
            for region in parent.regions
            for block in region
            for op in block.ops[:-1]
            if op.location != parent.location
        }
        self._ops = [op for op in function.walk() if op in self._parents]

    def __iter__(self) -> Iterator[Cut]:
        has_one_block = len(self._function.regions[0]) == 1
        yield from self._unused_ops()
        if has_one_block:
            yield from self._fewer_results()
            yield from self._ops_as_arguments()
            yield from self._earlier_results()
        yield from self._bypassed_ops()
        yield from self._unwrapped_loops()
        if has_one_block:
            yield from self._fewer_arguments()

    def _erasing(self, ops: Sequence[Op], kept: Sequence[Value] = ()) -> dict[Op, Sequence[Op]]:
        return dict.fromkeys([*ops, *left_unused(self._function, ops, kept)], ())

    def _signed(
        self, arguments: Sequence[Value], results: Sequence[Value]
    ) -> Mapping[Op, Sequence[Op]]:
        return {self._function: [with_signature(self._function, arguments, results)]}

    def _unused_ops(self) -> Iterator[Cut]:
        unused = [op for op in self._ops if not any(users(self._function, r) for r in op.results)]
        size = len(unused)
        while size:
            for start in range(0, len(unused), size):
                run = unused[start : start + size]
                yield _key(f"drop {len(run)} from", run[0]), Edit(self._erasing(run))
            size = size // 2 if size > _LEAST_RUN else int(size > 1)

    def _returning(self, results: Sequence[Value]) -> Edit:
        erased = self._erasing(self._entry.ops[-1:], results)
        return Edit({**erased, **self._signed(self._entry.arguments, results)})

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
        for op in reversed(self._entry.ops[:-1]):
            if len(op.results) != 1 or (value := op.results[0]) in self._returned:
                continue
            if op.operands or isinstance(value.type, ShapedType):
                new = Value("%input" if value.name[1].isdigit() else value.name, value.type)
                signed = self._signed([*self._entry.arguments, new], self._returned)
                yield _key("pass in", op), Edit({**self._erasing([op]), **signed}, {value: new})

    def _fewer_arguments(self) -> Iterator[Cut]:
        used = [value for value in self._entry.arguments if users(self._function, value)]
        if unused := [value.name for value in self._entry.arguments if value not in used]:
            yield f"drop {unused}", Edit(self._signed(used, self._returned))

    def _bypassed_ops(self) -> Iterator[Cut]:
        for op in reversed(self._ops):
            if len(op.results) == 1 and not _is_combiner(op, self._parents[op]):
                for value in dict.fromkeys(op.operands):
                    if value.type == op.results[0].type:
                        edit = Edit(self._erasing([op], [value]), {op.results[0]: value})
                        yield _key(f"use {value.name} for", op), edit

    def _unwrapped_loops(self) -> Iterator[Cut]:
        """A loop as one iteration: at its first operands, as lower bounds come first, or at 0."""
        for op in (each for each in self._ops if each.has(CountedLoop)):
            body, carried = op.body(), len(op.results)
            *ops, end = body.ops
            if not ops or len(end.operands) != carried or len(body.arguments) < carried:
                continue
            variables = body.arguments[: len(body.arguments) - carried]
            bounds = op.operands[: len(op.operands) - carried]
            uses = dict(
                zip(body.arguments[len(variables) :], op.operands[len(bounds) :], strict=True)
            )
            uses |= zip(op.results, end.operands, strict=True)
            if len(bounds) >= len(variables):
                starts = dict(zip(variables, bounds, strict=False))
                yield _key("unwrap", op), Edit({op: ops}, uses | starts)
            zeros = [constant(variable, 0) for variable in variables]
            yield _key("unwrap at 0", op), Edit({op: [*zeros, *ops]}, uses)
