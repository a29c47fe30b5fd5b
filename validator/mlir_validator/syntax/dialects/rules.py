"""Typing rules that ops of several dialects share."""

from collections.abc import Iterable, Sequence

from mlir_encodings.ir import Op, OpaqueType, ShapedType, Type, Value
from mlir_encodings.ir.traits import Terminator, Trait, Unreachable


def types_of(values: Iterable[Value]) -> list[Type]:
    return [value.type for value in values]


def element_of(type: Type) -> Type:
    return type.element if isinstance(type, ShapedType) else type


def check_same(op: Op, verb: str, found: Sequence[Type], wanted: Sequence[Type]) -> None:
    if list(found) != list(wanted):
        found_text, wanted_text = (", ".join(map(str, side)) for side in (found, wanted))
        raise op.invalid(f"{verb} ({found_text}), but ({wanted_text}) is needed")


def check_yields(op: Op, wanted: Sequence[Type], kind: type[Trait] = Terminator) -> None:
    """The types that each terminator of a `kind` gives, if it leaves a region of `op`."""
    for last in (block.ops[-1] for region in op.regions for block in region if block.ops):
        if last.has(kind) and not last.successors and not last.has(Unreachable):
            check_same(last, "gives", types_of(last.operands), wanted)


def gives_results(op: Op) -> None:
    check_yields(op, types_of(op.results))


def check_branches(op: Op) -> None:
    gives_results(op)
    if op.results and not (op.regions and op.regions[-1]):
        raise op.invalid("needs an else region, since it has results")


def check_uniform(kind: type[Type], op: Op) -> None:
    types = types_of(op.operands + op.results)
    if len(op.results) != 1 or any(type != types[0] for type in types):
        raise op.invalid("needs one type for all its operands and its result")
    element = element_of(types[0])
    if not isinstance(element, kind | OpaqueType) or getattr(element, "prefix", "") in ("si", "ui"):
        raise op.invalid(f"cannot work on {types[0]}")
