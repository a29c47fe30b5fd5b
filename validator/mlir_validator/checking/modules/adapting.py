"""Giving a function, or a declaration and its calls, another signature."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mlir_encodings.dialects.shared.support import means_something
from mlir_encodings.errors import Location
from mlir_encodings.ir import Attribute, Dictionary, FunctionType, Op, Value
from mlir_encodings.ir.rewriting import Edit, with_attributes
from mlir_encodings.ir.symbols import symbol_table
from mlir_validator.checking.modules.readings import attribute_groups, edited, exits_of, restated
from mlir_validator.checking.obligations.problem import Function

Carried = tuple[list[Op], list[Value]]
"""Some ops, and the values that they give."""


class Adapter(ABC):
    """Relates the signature that a function has, the inner one, to an outer one."""

    def __init__(self, function: Op, type: FunctionType) -> None:
        self.function, self.type = function, type
        self.inner_type = function.attribute("function_type", FunctionType)

    @property
    def outer(self) -> Op:
        """The function with the outer signature."""
        attributes = {"function_type": self.type, **self.value_attributes(self.function)}
        return with_attributes(self.function, attributes)

    def value_attributes(self, op: Op) -> dict[str, Attribute | None]:
        """Of the function or a call of it. An outer value has all that its inner ones have."""
        found: dict[str, Attribute | None] = {}
        inner = self.inner_type.inputs, self.inner_type.results
        for key, types, origins in zip(
            ("arg_attrs", "res_attrs"), inner, self.origins(), strict=True
        ):
            groups = attribute_groups(op, key, len(types))
            merged = [{k: v for at in own for k, v in groups[at].entries} for own in origins]
            new = tuple(Dictionary(tuple(sorted(each.items()))) for each in merged)
            found[key] = new if any(merged) else None
            held = {at for own in origins for at in own}
            # Under a name that has no model, what the outer signature cannot say is not skipped.
            found |= {
                f"{name} in {key}[{at}]": value
                for at, group in enumerate(groups)
                for name, value in group.entries
                if means_something(name)
                and (at not in held or self.is_of_a_part(op, key, at, name))
            }
        return found

    def is_of_a_part(self, op: Op, key: str, at: int, name: str) -> bool:
        """Whether that attribute of an inner value would say something else of the outer one."""
        return False

    @abstractmethod
    def origins(self) -> tuple[list[Sequence[int]], list[Sequence[int]]]:
        """For each outer argument and result, the positions of the inner ones that hold it."""

    @abstractmethod
    def parameters(self, inner: Sequence[Value]) -> list[Value]:
        """New arguments for the outer signature."""

    @abstractmethod
    def arguments(self, values: Sequence[Value], place: Location, inward: bool) -> Carried:
        """The arguments of one signature, from those of the other."""

    @abstractmethod
    def results(self, values: Sequence[Value], place: Location, inward: bool) -> Carried:
        """Likewise."""


def with_outer_signature(function: Function, adapter: Adapter) -> Function:
    op, (entry, *others) = function.op, function.op.regions[0]
    parameters = adapter.parameters(entry.arguments)
    first, given = adapter.arguments(parameters, op.location, inward=True)
    edits = dict[Op, list[Op]]()
    for exit in exits_of(op):
        ops, results = adapter.results(exit.operands, exit.location, inward=False)
        edits[exit] = [*ops, replace(exit, operands=tuple(results))]
    entry_block = replace(entry, arguments=tuple(parameters), ops=[*first, *entry.ops])
    new = replace(adapter.outer, regions=((entry_block, *others),))
    return restated(function, new, Edit(edits, dict(zip(entry.arguments, given, strict=True))))


def _calls(module: Op) -> Iterator[tuple[Op, Op | None]]:
    table = symbol_table(module)
    for user in table.symbol_users():
        yield from ((op, table.callee(op, user)) for op, _ in table.uses(user))


def with_outer_declarations(function: Function, adapters: Mapping[Op, Adapter]) -> Function:
    """Those that have an adapter are declared and called with its outer signature."""
    edits, uses = dict[Op, list[Op]](), dict[Value, Value]()
    for call, callee in _calls(function.module) if adapters else ():
        if callee is None or (adapter := adapters.get(callee)) is None:
            continue
        before, operands = adapter.arguments(call.operands, call.location, inward=False)
        name = call.results[0].name if call.results else ""
        results = [Value(name, type) for type in adapter.type.results]
        after, given = adapter.results(results, call.location, inward=True)
        new = with_attributes(call, {**adapter.value_attributes(call), "operandSegmentSizes": None})
        new.operands, new.results = tuple(operands), tuple(results)
        edits[call] = [*before, new, *after]
        uses.update(zip(call.results, given, strict=True))
    edits |= {op: [adapter.outer] for op, adapter in adapters.items()}
    return edited(function, Edit(edits, uses)) if edits else function
