"""Complex numbers, as integers that hold the bits of both parts.

That lets them go wherever an integer goes. All NaNs are alike, so a literal holds just one pattern
for them. An unknown may hold any, which is why two values are compared part by part.
"""

from collections.abc import Sequence

from mlir_encodings.ir import ComplexType, FloatType
from mlir_encodings.terms import floats, ieee
from mlir_encodings.terms.booleans import ite
from mlir_encodings.terms.core import INT, KINDS, Kind, Term, integer, make, remembered
from mlir_encodings.terms.integers import value_range, wrap, wrapped


def to_bits(format: FloatType, real: float, imaginary: float) -> int:
    low, high = (ieee.to_bits(format, ieee.round_to(format, x)) for x in (real, imaginary))
    return wrapped(high << format.width | low, 2 * format.width)


def from_bits(format: FloatType, bits: int) -> tuple[float, float]:
    return ieee.from_bits(format, bits), ieee.from_bits(format, bits >> format.width)


def joined(real: Term, imaginary: Term) -> Term:
    format = floats.format_of(real)
    if real.is_literal and imaginary.is_literal:
        return integer(to_bits(format, *map(floats.literal_value, (real, imaginary))))
    return make("complex", INT, (real, imaginary), None, *value_range(2 * format.width))


def _part(number: Term, format: FloatType, position: int) -> Term:
    if number.kind == "int":
        return floats.floating(format, from_bits(format, number.low)[position])
    if number.kind == "complex" and number.args[0].sort == format:
        return number.args[position]
    node = make("complex_part", format, (number,), position)
    return remembered(_in_each_case, node) if number.kind == "ite" else node


def _in_each_case(node: Term) -> Term:
    condition, *cases = node.args[0].args
    return ite(condition, *(_part(case, floats.format_of(node), node.data) for case in cases))


def parts(number: Term, type: ComplexType) -> tuple[Term, Term]:
    """The real part and the imaginary one."""
    return _part(number, type.part, 0), _part(number, type.part, 1)


def same(first: Term, second: Term, type: ComplexType) -> Term:
    (a, b), (c, d) = parts(first, type), parts(second, type)
    return a.eq(c) & b.eq(d)


def in_bits(term: Term) -> Term:
    """A `complex` or a `complex_part` node, by integer arithmetic on bit patterns."""
    if term.kind == "complex":
        width = floats.format_of(term.args[0]).width
        real, imaginary = map(floats.float_bits, term.args)
        return imaginary * (1 << width) + wrap(real, width, signed=False)
    format = floats.format_of(term)
    return floats.float_from_bits(term.args[0] // (1 << format.width * term.data), format)


def _evaluate_part(term: Term, values: Sequence[int]) -> float:
    position: int = term.data
    return from_bits(floats.format_of(term), values[0])[position]


KINDS.update(
    complex=Kind(
        lambda _, args: joined(*args),
        lambda term, values: to_bits(floats.format_of(term.args[0]), *values),
    ),
    complex_part=Kind(
        lambda term, args: _part(args[0], floats.format_of(term), term.data), _evaluate_part
    ),
)
