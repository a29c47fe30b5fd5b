"""Ops that mean what an op of another dialect does, and so give the very same terms."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from mlir_encodings.ir import Op, StructType, Value
from mlir_encodings.ir.traits import Twin, traits_of
from mlir_encodings.machine import Machine
from mlir_encodings.registry import Encoding, encodes_elementwise, encoding_of
from mlir_encodings.values import Data, Scalar
from mlir_encodings.values.aggregates import Aggregate

FASTMATH = frozenset({"fastmathFlags"})
_RENAMED = {"fastmathFlags": "fastmath"}


@lru_cache(maxsize=4096)
def twin(op: Op, name: str) -> Op:
    """The op `name`, with the operands, the results and the flags of `op`."""
    # An attribute that `op` does not define means nothing, whatever it would mean to the twin.
    own = ((encoding := encoding_of(op.name)) and encoding.attributes) or ()
    attributes = {_RENAMED.get(key, key): x for key, x in op.attributes.items() if key in own}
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
            f"llvm.{ours}", attributes=attributes, traits=(*traits_of(theirs), Twin(theirs))
        )
        register(partial(as_twin, theirs))


def pointwise_pair(
    m: Machine, op: Op, function: Callable[..., Sequence[Scalar]], *operands: Data
) -> Aggregate:
    """The struct of what `function` gives, on scalars or at each lane of vectors."""
    encoding = Encoding(function, True, None)
    if scalars := [operand for operand in operands if isinstance(operand, Scalar)]:
        return Aggregate(tuple(m.apply_to_scalars(op, encoding, scalars)))
    return Aggregate(tuple(m.apply_pointwise(by_fields(op), encoding, operands)))


def by_fields(op: Op) -> Op:
    """The op, with a result for each field of the struct that it gives."""
    [whole] = op.results
    if not isinstance(whole.type, StructType):
        raise op.invalid("must give a struct")
    return replace(op, results=tuple(Value(whole.name, type) for type in whole.type.fields))
