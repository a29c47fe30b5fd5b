"""The ops that feed MLIR's integer range analysis, and that show what it found."""

from mlir_encodings.dialects.shared.constants import constant_tensor
from mlir_encodings.ir import Elements, FloatBits, IntegerType, Op, ShapedType, Type
from mlir_encodings.ir.traits import Constant, Pure
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes, encodes_elementwise
from mlir_encodings.terms import Term, boolean, elements, ite
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.typing_rules import result_type, scalar_type

_LIMITS = ("umin", "umax", "smin", "smax")


@dataclass(frozen=True)
class _Range:
    """The integers that lie within both pairs of limits."""

    type: IntegerType
    unsigned: tuple[int, int]
    signed: tuple[int, int]

    @staticmethod
    def of(op: Op, of_values: Type) -> "_Range":
        """A limit that `op` lacks rules out nothing."""
        if not isinstance(type := scalar_type(of_values), IntegerType):
            raise op.invalid("needs integers")
        defaults = (0, -1, type.minimum, type.maximum)
        given = [op.attribute(name, int, x) for name, x in zip(_LIMITS, defaults, strict=True)]
        if any(getattr(limit, "type", type).width < type.width for limit in given):
            raise op.unsupported("with limits that are narrower than its values")
        umin, umax, smin, smax = (Scalar.constant(type, limit) for limit in given)
        unsigned = umin.unsigned.low, umax.unsigned.low
        return _Range(type, unsigned, (smin.signed.low, smax.signed.low))

    def holds(self, value: Scalar) -> Term:
        (umin, umax), (smin, smax) = self.unsigned, self.signed
        inside = (value.unsigned >= umin) & (value.unsigned <= umax)
        return inside & (value.signed >= smin) & (value.signed <= smax)

    @property
    def members(self) -> list[Scalar]:
        """Some of them, unless there is none."""
        ends = (Scalar.constant(self.type, end) for end in (*self.unsigned, *self.signed))
        return [end for end in ends if self.holds(end) is boolean(True)]

    def __str__(self) -> str:
        return f"{list(self.signed)} as signed and {list(self.unsigned)} as unsigned"


@encodes("test.with_bounds", attributes=_LIMITS, traits={Pure})
def with_bounds(m: Machine, op: Op) -> Scalar | Tensor:
    """An input within the range. MLIR merges and copies like ops, so those have one value."""
    type = op.results[0].type
    limits = _Range.of(op, type)
    m.require(boolean(bool(limits.members)), "no value is in {}", str(limits))
    fallback = (*limits.members, Scalar.poisoned(limits.type))[0]

    def inside(given: Scalar) -> Scalar:
        holds = limits.holds(given)
        if m.is_source:  # So that a counterexample shows the value that was used.
            m.require(holds & ~given.poison, "a value is outside {}", str(limits))
        return Scalar(limits.type, ite(holds, given.value, fallback.value))

    name = f"the {type} in {limits}"
    if not isinstance(type, ShapedType):
        return inside(m.inputs.element(name, limits.type, ()))
    return m.tabulate(
        m.shape_of(type), limits.type, lambda at: inside(m.inputs.element(name, limits.type, at))
    )


@encodes_elementwise("test.reflect_bounds", attributes=_LIMITS)
def reflect_bounds(m: Machine, op: Op, value: Scalar) -> Scalar:
    """The analysis writes its range into the attributes, so a wrong range is UB."""
    limits = _Range.of(op, value.type)
    reason = "{} is outside the range that is claimed, {}"
    m.require(value.poison | limits.holds(value), reason, value.signed, str(limits))
    return value


@encodes_elementwise("test.increment")
def increment(m: Machine, op: Op, value: Scalar) -> Scalar:
    """Its range saturates both as signed and as unsigned, which only poison can do."""
    more = Scalar.wrapping(value.type, value.signed + 1)
    wraps = (more.signed < value.signed) | more.signed.eq(0)
    return Scalar(value.type, more.value, value.poison | m.poisons(wraps, "the increment wraps"))


@encodes("test.constant", attributes={"value"}, traits={Constant})
def constant(m: Machine, op: Op) -> Scalar | Tensor:
    value, type = op.attributes.get("value"), result_type(op)
    if isinstance(value, Elements) and value.type == op.results[0].type:
        return constant_tensor(value)
    if isinstance(value, FloatBits) and value.type == op.results[0].type:
        return Scalar.constant(type, elements.decode(type, value.bits))
    if isinstance(value, int) and isinstance(op.results[0].type, IntegerType):
        return Scalar.constant(type, value)
    raise op.unsupported("with this kind of value")
