"""`tosa.resize`."""

from mlir_encodings.dialects.shared.reals import Real
from mlir_encodings.dialects.tosa.arithmetic import converted
from mlir_encodings.dialects.tosa.operands import refuse_unsigned, require_rank, shaped, word
from mlir_encodings.dialects.tosa.shapes import parameter
from mlir_encodings.ir import FloatType, Op
from mlir_encodings.ir.traits import Pure
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ONE, Term, any_of, floats, integer, ite, maximum, minimum, wrap
from mlir_encodings.values import Data, Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import result_type
from mlir_encodings.values.windows import Index

_SIZE_LIMIT, _FINEST = 16384, 2048


@dataclass(frozen=True)
class _Axis:
    """The output's element `i` lies at `(i * step + offset) / unit` in the input."""

    size: Term
    unit: Term
    step: Term
    offset: Term
    border: Term

    def output_size(self, m: Machine) -> Term:
        unit, step, offset, border = self.unit, self.step, self.offset, self.border
        room = (self.size - 1) * unit - offset + border
        is_valid = (unit > 0) & (unit <= _FINEST) & (step > 0) & (step < 16 * unit)
        is_valid &= (-unit <= offset) & (offset < 16 * unit)
        is_valid &= (-16 * unit <= border) & (border < unit) & (room % step).eq(0)
        is_valid &= (self.size < _SIZE_LIMIT) & (room // step + 1 < _SIZE_LIMIT)
        reason = "the size {} cannot be scaled by {}/{} with the offset {} and the border {}"
        m.require(is_valid, reason, self.size, unit, step, offset, border)
        return room // step + 1

    def position(self, i: Term) -> Term:
        return i * self.step + self.offset

    def neighbours(self, i: Term) -> tuple[Term, Term]:
        below = self.position(i) // self.unit
        return maximum(below, 0), minimum(below + 1, self.size - 1)

    def rest(self, i: Term) -> Term:
        """How many units it is past the first neighbour."""
        return self.position(i) % self.unit


def _blended(m: Machine, corners: list[Scalar], axes: list[_Axis], at: Index) -> Scalar:
    """Along the rows, and then between them.

    The specification allows any way that is close, so no counterexample rests on its rounding.
    """
    type = corners[0].type
    assert isinstance(type, FloatType)

    def real(n: Term) -> Real:
        return Real(m, Scalar(type, floats.integer_to_float(n, type)))

    dy, dx = (real(axis.rest(i)) / real(axis.unit) for axis, i in zip(axes, at, strict=True))
    (a, b, c, d), one = (Real(m, corner) for corner in corners), real(ONE)

    def between(first: Real, second: Real, share: Real, axis: _Axis) -> Real:
        return first if axis.size is ONE else first * (one - share) + second * share

    by_rows = between(between(a, b, dx, axes[1]), between(c, d, dx, axes[1]), dy, axes[0])
    if not (m.is_source and m.inputs.concrete):
        return by_rows.scalar
    # Whole numbers, small enough, and shares in binary fractions leave nothing to round.
    units = axes[0].unit * axes[1].unit
    is_exact = (integer(_FINEST**2) % units).eq(0) & by_rows.differs(0)
    for corner in (a, b, c, d):
        is_small = abs(corner) * real(units) < 2 ** (type.precision - 2)
        is_exact &= is_small & corner.equals(corner.apply("math.floor"))
    anything = m.choices.one_of("rounding", by_rows.scalar, [], by_rows.scalar)
    return choose(is_exact, by_rows.scalar, anything)


@encodes("tosa.resize", attributes={"mode", "scale", "offset", "border"}, traits={Pure})
def resize(m: Machine, op: Op, source: Tensor, *given: Data) -> Tensor:
    refuse_unsigned(op)
    require_rank(op, 4, source)
    if len(given) not in (0, 3):
        raise op.invalid("needs a scale, an offset and a border")
    lists = zip(("scale", "offset", "border"), given or (None,) * 3, (4, 2, 2), strict=True)
    scale, offset, border = (parameter(m, op, *each) for each in lists)
    axes = list(map(_Axis, source.shape[1:3], scale[::2], scale[1::2], offset, border))
    type, is_linear = (
        result_type(op),
        word(op, "mode", "BILINEAR", "NEAREST_NEIGHBOR") == "BILINEAR",
    )

    def element(at: Index) -> Scalar:
        def read(y: Term, x: Term) -> Scalar:
            return converted(m, source.at((at[0], y, x, at[3])), type)

        pairs = list(zip(axes, at[1:3], strict=True))
        ys, xs = (axis.neighbours(i) for axis, i in pairs)
        if not is_linear:
            y, x = (2 * axis.rest(i) < axis.unit for axis, i in pairs)
            return read(ite(y, *ys), ite(x, *xs))
        corners = [read(y, x) for y in ys for x in xs]
        if isinstance(type, FloatType):
            return _blended(m, corners, axes, at[1:3])
        (down, across), (a, b, c, d) = pairs, (corner.signed for corner in corners)

        def between(first: Term, second: Term, axis: _Axis, i: Term) -> Term:
            share = axis.position(i) - axis.position(i) // axis.unit * axis.unit
            return wrap(first * wrap(axis.unit - share, type.width) + second * share, type.width)

        exact = between(between(a, b, *across), between(c, d, *across), *down)
        return Scalar.wrapping(type, exact, any_of(corner.poison for corner in corners))

    shape = source.shape[0], *(axis.output_size(m) for axis in axes), source.shape[3]
    return m.tabulate(shaped(m, op, shape, source), type, element)
