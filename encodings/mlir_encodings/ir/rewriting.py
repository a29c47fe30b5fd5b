"""Editing programs. An edit makes a copy, since analyses are cached by the identity of ops."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import field, replace
from typing import Any, TypeVar, cast

from mlir_encodings.ir import (
    Attribute,
    Block,
    Dictionary,
    FunctionType,
    Op,
    ShapedType,
    Type,
    Value,
)
from mlir_encodings.ir.uses import users
from mlir_encodings.lazy_dataclasses import dataclass

A = TypeVar("A", bound=Attribute)


@dataclass(frozen=True)
class Edit:
    ops: Mapping[Op, Sequence[Op]] = field(default_factory=dict)
    """What stands in the place of each op: nothing, other ops, or the op itself among others.

    The new ops may share values and regions with the old one, and are edited in their turn.
    """
    uses: Mapping[Value, Value] = field(default_factory=dict)
    """What is used in place of each value, which may itself be replaced."""
    types: Callable[[Type], Type] = lambda type: type
    """What becomes of the type of each value."""
    retyped: Mapping[Value, Type] = field(default_factory=dict)
    """The types of some values, whatever `types` says."""

    def applied_to(self, root: Op) -> Op:
        """A copy that shares no op, block or value with `root`, and has the same locations."""
        values: dict[Value, Value] = {}
        blocks: dict[Block, Block] = {}

        def defined(value: Value) -> Value:
            if value not in values:
                values[value] = Value(value.name, self.retyped.get(value) or self.types(value.type))
            return values[value]

        def used(value: Value) -> Value:
            return used(self.uses[value]) if value in self.uses else defined(value)

        def replaced(op: Op) -> Iterable[Op]:
            for new in self.ops.get(op, [op]):
                yield from [copied(op)] if new is op else replaced(new)

        def filled(block: Block) -> Block:
            copy = blocks.setdefault(block, Block())
            copy.arguments = tuple(map(defined, block.arguments))
            copy.ops = [new for op in block.ops for new in replaced(op)]
            return copy

        def copied(op: Op) -> Op:
            return Op(
                op.name,
                tuple(map(used, op.operands)),
                tuple(map(defined, op.results)),
                dict(op.attributes),
                tuple(tuple(map(filled, region)) for region in op.regions),
                tuple(blocks.setdefault(block, Block()) for block in op.successors),
                op.location,
                op.discardable,
            )

        [copy] = replaced(root)
        return copy


def with_attributes(op: Op, attributes: Mapping[str, Attribute | None]) -> Op:
    """An op to take the place of `op`, with these attributes set, or removed for None."""
    merged = {**op.attributes, **attributes}
    return replace(op, attributes={name: x for name, x in merged.items() if x is not None})


def with_signature(function: Op, arguments: Sequence[Value], results: Sequence[Value]) -> Op:
    """An op to take the place of a function of one block. What stays keeps its attributes."""
    entry = function.body()
    *ops, end = entry.ops
    given, returned = (tuple(value.type for value in side) for side in (arguments, results))
    type = replace(
        function.attribute("function_type", FunctionType), inputs=given, results=returned
    )
    attributes: dict[str, Attribute | None] = {"function_type": type}
    for name, old, new in (
        ("arg_attrs", entry.arguments, arguments),
        ("res_attrs", end.operands, results),
    ):
        known = dict(zip(old, function.attribute(name, tuple, ()), strict=False))
        kept = tuple(known.get(value, Dictionary(())) for value in new)
        attributes[name] = kept if any(each.entries for each in kept) else None
    body = Block(tuple(arguments), [*ops, replace(end, operands=tuple(results))])
    return replace(with_attributes(function, attributes), regions=((body,),))


def left_unused(function: Op, erased: Collection[Op], kept: Collection[Value] = ()) -> set[Op]:
    """The ops of `function` whose results only `erased` uses, directly or through others of them.

    They may have effects. Those that give a value in `kept` stay.
    """
    gone = {inner for op in erased for inner in op.walk()}
    for op in reversed(list(function.walk())):
        needing = [user for result in op.results for user in users(function, result)]
        if needing and gone.issuperset(needing) and not any(x in kept for x in op.results):
            gone.update(op.walk())
    return gone.difference(erased)


def mapped(attribute: A, new: Callable[[Attribute], Attribute]) -> A:
    """An attribute or a type, with `new` applied to each of those in it, innermost first."""
    old: Any = attribute
    match attribute:
        case tuple():
            old = tuple(mapped(entry, new) for entry in attribute)
        case Dictionary():
            old = Dictionary(tuple((name, mapped(x, new)) for name, x in attribute.entries))
        case FunctionType():
            old = replace(old, inputs=mapped(old.inputs, new), results=mapped(old.results, new))
        case _ if isinstance(attribute, ShapedType):
            old = replace(old, element=mapped(attribute.element, new))
    return cast(A, new(old))
