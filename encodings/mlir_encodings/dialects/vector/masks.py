"""Making masks, and running an op under one."""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar

from mlir_encodings.errors import Malformed
from mlir_encodings.ir import I1, Op, Scalable
from mlir_encodings.ir.traits import Constant, Pure, Terminator, Traits
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.registry import declare, encodes
from mlir_encodings.terms import FALSE, ONE, ZERO, Term, all_of, any_of
from mlir_encodings.values import Data, Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import shaped_type
from mlir_encodings.values.windows import Index

declare("vector.yield", traits={Terminator})


@dataclass(frozen=True)
class Lanes:
    """The lanes that all of `masks` leave on."""

    masks: tuple[Tensor, ...] = ()

    def narrowed(self, m: Machine, *masks: Data) -> "Lanes":
        """These lanes under further masks. A mask steers like a branch, so poison in it is UB."""
        lanes = self
        for mask in masks:
            if not isinstance(mask, Tensor):
                raise Malformed("expected a vector as the mask")
            _require_defined(m, mask)
            lanes = Lanes((*lanes.masks, mask))
        return lanes

    def require_shape(self, m: Machine, shape: Index) -> None:
        for mask in self.masks if shape else ():
            m.require_lanes(mask.shape, shape)

    def on(self, lane: Index) -> Term:
        # A transfer that only broadcasts has no axis to mask, and takes a `vector<1xi1>`.
        return all_of(mask.at(lane or (ZERO,) * mask.rank).truth for mask in self.masks)


def _require_defined(m: Machine, mask: Tensor) -> None:
    m.for_each(mask.shape, lambda at: m.require(~mask.at(at).poison, "poison is used as a mask"))


Maskable = Callable[..., Data | None]
Function = TypeVar("Function", bound=Maskable)
_MASKABLE: dict[str, Maskable] = {}


def encodes_maskable(
    name: str, attributes: Collection[str], traits: Traits = (Pure,)
) -> Callable[[Function], Function]:
    """As `encodes`, for `function(machine, op, lanes, *operands)`."""

    def register(function: Function) -> Function:
        _MASKABLE[name] = function
        unmasked = encodes(name, attributes=attributes, traits=traits)
        unmasked(lambda m, op, *rest: function(m, op, Lanes(), *rest))
        return function

    return register


@encodes("vector.mask")
def masked(m: Machine, op: Op, mask: Tensor, passthru: Tensor | None = None) -> Sequence[Data]:
    lanes = Lanes().narrowed(m, mask)
    *inside, ending = op.body().ops
    for inner in inside:
        if inner.name not in _MASKABLE:
            raise op.unsupported(f"around '{inner.name}'")
        if passthru is not None and inner.name != "vector.gather":
            raise op.unsupported(f"with a passthru around '{inner.name}'")
        result = _MASKABLE[inner.name](m, inner, lanes, *m.operands(inner))
        m.bind(inner.results, [] if result is None else [result])
    if passthru is None:
        return m.operands(ending)
    [value] = m.operands(ending)
    if not isinstance(value, Tensor):
        raise Malformed("expected a vector to go with the passthru")
    m.require_lanes(passthru.shape, value.shape)

    def element(at: Index) -> Scalar:
        return choose(lanes.on(at), value.at(at), passthru.at(at))

    return [Tensor(value.shape, value.element_type, element)]


def _corner(m: Machine, op: Op, bounds: Sequence[Term], poison: Term) -> Tensor:
    def element(at: Index) -> Scalar:
        inside = all_of(part < bound for part, bound in zip(at or (ZERO,), bounds, strict=True))
        return Scalar.boolean(inside, poison)

    return Tensor(m.shape_of(op.results[0].type), I1, element)


@encodes("vector.create_mask", traits={Pure})
def create_mask(m: Machine, op: Op, *bounds: Scalar) -> Tensor:
    return _corner(
        m, op, [bound.signed for bound in bounds], any_of(bound.poison for bound in bounds)
    )


@encodes("vector.constant_mask", attributes={"mask_dim_sizes"}, traits={Constant})
def constant_mask(m: Machine, op: Op) -> Tensor:
    """The bound of a scalable axis is scaled too."""
    sizes = zip(
        op.integers("mask_dim_sizes"), shaped_type(op.results[0].type).shape or (1,), strict=True
    )
    bounds = [bound * (m.vscale if isinstance(size, Scalable) else ONE) for bound, size in sizes]
    return _corner(m, op, bounds, FALSE)
