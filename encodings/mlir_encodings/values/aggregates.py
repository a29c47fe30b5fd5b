"""Values of LLVM's structs and arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from mlir_encodings.errors import Malformed
from mlir_encodings.ir import AggregateType, ArrayType, Type, Value
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import Term
from mlir_encodings.values.data import Data, Opaque, choose


@dataclass(frozen=True, eq=False)
class Aggregate(Opaque):
    """Each field is a scalar, a vector or an aggregate, with poison of its own."""

    fields: tuple[Data, ...]

    def chosen(self, condition: Term, otherwise: Opaque) -> Aggregate:
        pairs = zip(self.fields, fields_of(otherwise), strict=True)
        return Aggregate(tuple(choose(condition, ours, theirs) for ours, theirs in pairs))


def fields_of(value: Data) -> tuple[Data, ...]:
    if not isinstance(value, Aggregate):
        raise Malformed("expected a struct or an array")
    return value.fields


def leaves(value: Data) -> Iterator[Data]:
    """Its scalars and vectors, in order. Any other value is its own one leaf."""
    if isinstance(value, Aggregate):
        for field in value.fields:
            yield from leaves(field)
    else:
        yield value


def leaf_types(type: Type, path: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Type]]:
    """The position and the type of each leaf."""
    if isinstance(type, AggregateType):
        for at, field in enumerate(type.fields):
            yield from leaf_types(field, (*path, at))
    else:
        yield path, type


def leaf_count(type: Type) -> int:
    """An aggregate without fields counts as one, since it is work too."""
    if isinstance(type, ArrayType):
        return max(type.count * leaf_count(type.element), 1)
    return max(sum(map(leaf_count, type.fields)), 1) if isinstance(type, AggregateType) else 1


def built(type: Type, leaf: Callable[[Type], Data]) -> Data:
    """A value of `type`, from a function that gives its leaves in order."""
    if isinstance(type, AggregateType):
        return Aggregate(tuple(built(field, leaf) for field in type.fields))
    return leaf(type)


def assembled(type: Type, parts: Sequence[Data]) -> Data:
    """The inverse of `leaves`."""
    supply = iter(parts)
    return built(type, lambda _: next(supply))


def flattened(values: Iterable[Data]) -> list[Data]:
    return [leaf for value in values for leaf in leaves(value)]


def regrouped(names: Iterable[Value], parts: Iterable[Data]) -> list[Data]:
    """The inverse, for the values of `names`."""
    supply = iter(parts)
    return [built(name.type, lambda _: next(supply)) for name in names]
