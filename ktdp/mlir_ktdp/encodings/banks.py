"""Memory: one array for each space and element width."""

from collections.abc import Hashable
from dataclasses import field

from mlir_encodings.ir import (
    INDEX,
    Attribute,
    DialectAttribute,
    FloatType,
    IntegerType,
    MemRefType,
    Op,
    ScalarType,
    Value,
)
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.terms import TRUE, Term, any_of, floats, integer
from mlir_encodings.values import Buffer, MemRef, Scalar, Tensor
from mlir_encodings.values.typing_rules import result_type
from mlir_encodings.values.windows import Index
from mlir_ktdp.encodings import programs
from mlir_ktdp.records import ENTRY_BYTES, Span

VIEW_OPS = ("ktdp.construct_memory_view", "ktdp_lowering.construct_memory_view")
GLOBAL = "global"
ADDRESSES = 2**62
_ENTRY = IntegerType(8 * ENTRY_BYTES)
_SPACES = ("ktdp.memory_space", "ktdp.spyre_memory_space")
_KINDS = {"HBM": GLOBAL, "LX": "ct_local"}


@dataclass(frozen=True)
class Footprint:
    """The memory that one access may touch, in bits."""

    width: int
    writes: bool
    guard: Term
    start: Term
    end: Term
    """With `start`, the range of the whole view."""
    offset: Term
    roots: frozenset[Value]
    """The run-time values that the view's offset depends on."""
    fixed: Span | None
    """The range of the tile, if the view is at a constant place."""


@dataclass(eq=False)
class Bank(Buffer):
    space: str = GLOBAL
    footprints: dict[Footprint, Op] = field(default_factory=dict)
    """The accesses to the space so far. Its banks share them."""
    views: dict[Hashable, MemRef] = field(default_factory=dict)
    """Equal views are one object, so that a loop which makes one anew carries nothing."""

    @property
    def type(self) -> ScalarType:
        return self.initial.element_type

    @property
    def is_address_buffer(self) -> bool:
        return self.observed is None


def _space(attribute: Attribute | None) -> str | None:
    if isinstance(attribute, str):
        return f'"{attribute}"'
    if not isinstance(attribute, DialectAttribute) or attribute.name not in _SPACES:
        return None
    kind, _, core = attribute.body.partition(",")
    kind = _KINDS.get(kind.strip(), kind.strip())
    return f"{kind} {int(core.partition('=')[2])}" if core else kind


def _may_be_one(first: str, second: str) -> bool:
    """This core's scratchpad may be core N's, and an unspecified space may be any."""
    is_core = second.startswith(f"{first} ") and not first.startswith('"')
    return is_core or first == "unspecified" != second


def _stored_type(types: set[ScalarType], width: int) -> ScalarType:
    """Floats stay floats unless some view reads their bits as another type."""
    only = next(iter(types))
    plain = len(types) == 1 and (isinstance(only, FloatType) or only == INDEX)
    return only if plain else IntegerType(width)


def scratch_bits(m: Machine, space: str) -> list[Span]:
    spans = programs.scratch(m) if space == GLOBAL else []
    return [Span(start * _ENTRY.width, end * _ENTRY.width) for start, end in spans]


def _new_bank(m: Machine, name: str, space: str, width: int) -> Bank:
    views = [op for module in programs.modules(m) for op in programs.ops_named(module, *VIEW_OPS)]
    types: set[ScalarType] = set()
    for view in views:
        other, type = _space(view.attributes.get("memory_space")), view.results[0].type
        if other and (_may_be_one(space, other) or _may_be_one(other, space)):
            raise m.op.unsupported(f"in the space {space}, which may overlap {other},")
        element = type.element if isinstance(type, MemRefType) else None
        if other == space and isinstance(element, ScalarType) and element.width == width:
            types.add(element)
    type, shape = _stored_type(types or {_ENTRY}, width), (integer(ADDRESSES),)
    siblings = [b for b in m.memory.externals.values() if isinstance(b, Bank) and b.space == space]
    footprints = siblings[0].footprints if siblings else {}
    if space.startswith('"'):
        unwritten = Tensor.splat(shape, Scalar.poisoned(type))
        return Bank(name, unwritten, space=space, footprints=footprints)
    scratch = scratch_bits(m, space)

    def observed(index: Index) -> Term:
        """Scratch is the target's, except where the source has data at a constant place."""
        start, end = index[0] * width, (index[0] + 1) * width
        spans = dict.fromkeys(each.fixed for each in footprints if each.fixed and m.is_source)
        live = [span for span in spans if any(map(span.overlaps, scratch))]
        free = any_of((start >= span.start) & (end <= span.end) for span in scratch)
        return ~free | any_of((start < span.end) & (end > span.start) for span in live)

    contents = m.inputs.tensor(name, type, shape)
    seen = observed if scratch else lambda _: TRUE
    return Bank(name, contents, seen, space=space, footprints=footprints)


def _bank(m: Machine, space: str, width: int) -> Bank:
    name = f"{space} memory ({width}-bit)"
    bank = m.memory.external(name, lambda: _new_bank(m, name, space, width))
    assert isinstance(bank, Bank)
    return bank


def bank_of(m: Machine, view: Op) -> Bank:
    space = _space(view.attributes.get("memory_space"))
    if space is None:
        raise view.unsupported(f"in the space {view.attributes.get('memory_space')}")
    if scratch_bits(m, space):
        # The source's bank says which scratch entries are live, so the source must have one.
        _bank(m, space, _ENTRY.width)
    return _bank(m, space, result_type(view).width)


def reinterpreted(scalar: Scalar, type: ScalarType) -> Scalar:
    """The same bits as another type. A wider type gets zeros in front."""
    if scalar.type == type:
        return scalar
    is_float = isinstance(scalar.type, FloatType)
    bits = (
        Scalar.wrapping(IntegerType(scalar.width), floats.float_bits(scalar.value))
        if is_float
        else scalar
    )
    if isinstance(type, FloatType):
        result = Scalar(type, floats.float_from_bits(bits.signed, type), scalar.poison)
    else:
        value = bits.signed if type.width == scalar.width else bits.unsigned
        result = Scalar(type, value, scalar.poison)
    result.origin = scalar.origin
    return result
