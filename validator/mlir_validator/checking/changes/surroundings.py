"""What an unknown op may depend on besides its operands: the ops that it is in.

It may read their attributes, as a thread's number depends on a loop's mapping. And it may give
memory on the stack, which lasts only as long as the function or the scope around it.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from mlir_encodings.ir import DialectAttribute, MemRefType, Op
from mlir_encodings.ir.attributes import parts
from mlir_encodings.ir.symbols import is_definition, name_of
from mlir_encodings.ir.traits import EndsStack, Pure, Uninterpreted, builtin_dialects
from mlir_encodings.ir.types import TokenType
from mlir_validator.checking.obligations.problem import Function

_OF_THE_SIGNATURE = ("function_type", "arg_attrs", "res_attrs")


class _Place(NamedTuple):
    attributes: tuple[str, ...]
    callee: str | None
    """None in the function that is checked."""
    scopes: int = 0

    def may_replace(self, old: "_Place", op: Op) -> bool:
        may_allocate = any(isinstance(x.type, MemRefType | TokenType) for x in op.results)
        lasts = self.callee in (None, old.callee) and self.scopes <= old.scopes
        return self.attributes == old.attributes and (lasts or not may_allocate)


def _is_foreign(name: str) -> bool:
    dialect, dot, _ = name.partition(".")
    # Where a loop is mapped to means nothing to the ops that have a model, and may to others.
    return bool(dot) and (dialect not in builtin_dialects() or dialect == "gpu")


def _foreign_attributes(op: Op) -> Iterator[str]:
    for name, value in sorted(op.attributes.items()):
        inside = () if name in _OF_THE_SIGNATURE else parts([value])
        kinds = (each.name for each in inside if isinstance(each, DialectAttribute))
        if any(map(_is_foreign, (name, *kinds))):
            yield f"{name} = {value!r}"


def _inside(parent: Op, place: _Place) -> Iterator[tuple[Op, _Place]]:
    attributes = (*place.attributes, *_foreign_attributes(parent))
    place = _Place(attributes, place.callee, place.scopes + parent.has(EndsStack))
    for op in (op for region in parent.regions for block in region for op in block.ops):
        if op.has(Uninterpreted) and not op.has(Pure):
            yield op, place
        elif op.regions:
            yield from _inside(op, place)


def _places(function: Function) -> Iterator[tuple[Op, _Place]]:
    yield from _inside(function.op, _Place((), None))
    outermost = tuple(_foreign_attributes(function.op))
    for op in function.symbols:
        if is_definition(op) and op is not function.op:
            yield from _inside(op, _Place(outermost, name_of(op)))


def displaced(source: Function, target: Function) -> Op | None:
    """A stand-in of the target whose surroundings fit none of its twins' in the source."""
    known = defaultdict[object, set[_Place]](set)
    for op, place in _places(source):
        known[op.attributes["label"]].add(place)
    for op, place in _places(target):
        if not any(place.may_replace(old, op) for old in known[op.attributes["label"]]):
            return op
    return None
