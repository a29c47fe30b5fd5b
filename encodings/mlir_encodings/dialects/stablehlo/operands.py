"""How ops are given their dimensions, sizes and indices: as attributes, or as small tensors."""

import re
from collections.abc import Sequence

from mlir_encodings.ir import Elements, Op
from mlir_encodings.ir.types import fixed_shape
from mlir_encodings.machine import Machine
from mlir_encodings.terms import ZERO, Term, integer
from mlir_encodings.terms.integers import wrapped
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.typing_rules import is_unsigned, shaped_type
from mlir_encodings.values.windows import Index

_FIELD = re.compile(r"(\w+)\s*=\s*(\[[^\]]*\]|-?\d+)")
Padding = list[tuple[Term, Term]]


class Numbers:
    """An attribute such as `#stablehlo.dot<lhs_contracting_dimensions = [1]>`."""

    def __init__(self, op: Op, attribute: str, known: Sequence[str]) -> None:
        self._fields = {
            name: tuple(map(int, re.findall(r"-?\d+", text)))
            for name, text in _FIELD.findall(op.keyword(attribute))
        }
        if unknown := self._fields.keys() - set(known):
            raise op.unsupported(f"with '{min(unknown)}' in '{attribute}'")
        self.lists = [self._fields.get(name, ()) for name in known]
        """One for each of the `known` fields. One that is not printed is empty."""


def others(rank: int, *taken: Sequence[int]) -> list[int]:
    """The axes that are in none of `taken`."""
    return [axis for axis in range(rank) if not any(axis in each for each in taken)]


def placed(*groups: tuple[Sequence[int], Sequence[Term]]) -> Index:
    """The index that has each group's parts at that group's axes."""
    parts = {axis: part for axes, each in groups for axis, part in zip(axes, each, strict=True)}
    return tuple([parts[axis] for axis in range(len(parts))])


def picked(index: Sequence[Term], axes: Sequence[int]) -> Index:
    return tuple([index[axis] for axis in axes])


def reading(op: Op, position: int, value: Scalar) -> Term:
    """The number in an element of the operand at `position`. A Boolean is 0 or 1."""
    is_natural = value.width == 1 or is_unsigned(op.operands[position].type)
    return value.unsigned if is_natural else value.signed


def number(m: Machine, op: Op, position: int, value: Scalar, role: str = "an index") -> Term:
    """As `reading`, with UB if it is poison."""
    m.index(value, role)
    return reading(op, position, value)


def listed(m: Machine, op: Op, position: int, tensor: Tensor, role: str = "a size") -> Index:
    """The numbers in the operand at `position`, which has rank 1."""
    [length] = fixed_shape(shaped_type(op.operands[position].type))
    if length is None:
        raise op.unsupported(f"with a list of unknown length as operand {position}")
    return tuple(number(m, op, position, tensor.at([integer(at)]), role) for at in range(length))


def steps(op: Op, name: str, count: int) -> tuple[int, ...]:
    """Strides or dilations, which are 1 unless given."""
    found = op.integers(name, ()) or (1,) * count
    if len(found) != count or min(found, default=1) < 1:
        raise op.invalid(f"needs {count} positive numbers in '{name}'")
    return found


def padding_of(op: Op, count: int) -> Padding:
    if "padding" not in op.attributes:
        return [(ZERO, ZERO)] * count
    values = tuple(op.attribute("padding", Elements).values)
    flat = [integer(wrapped(bits, 64)) for bits in (values * 2 * count)[: 2 * count]]
    return list(zip(flat[::2], flat[1::2], strict=True))
