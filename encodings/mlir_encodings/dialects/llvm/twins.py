"""Ops that mean what an op of another dialect does, and so give the very same terms."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial

from mlir_encodings.ir import Attribute, Op
from mlir_encodings.ir.traits import traits_of
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes_elementwise, encoding_of
from mlir_encodings.values import Scalar

FASTMATH = frozenset({"fastmathFlags"})
_RENAMED = {"fastmathFlags": "fastmath"}


@lru_cache(maxsize=4096)
def twin(op: Op, name: str) -> Op:
    """The op `name`, with the operands, the results and the flags of `op`."""
    attributes: dict[str, Attribute] = {
        _RENAMED.get(key, key): value for key, value in op.attributes.items() if key != "fastmath"
    }
    return Op(name, op.operands, op.results, attributes, location=op.location)


def as_twin(name: str, m: Machine, op: Op, *operands: Scalar) -> Sequence[Scalar]:
    """What the elementwise op `name` gives. A story still blames `op`."""
    encoding = encoding_of(name)
    assert encoding is not None
    return m.computed(twin(op, name), encoding, operands)


def twins(names: Mapping[str, str], *attributes: str) -> None:
    """Register each op, without its prefix, as its twin."""
    for ours, theirs in names.items():
        register = encodes_elementwise(
            f"llvm.{ours}", attributes=attributes, traits=traits_of(theirs)
        )
        register(partial(as_twin, theirs))
