"""Branches and loops."""

from collections.abc import Sequence

from mlir_encodings.dialects.tosa.operands import only_element
from mlir_encodings.errors import Malformed
from mlir_encodings.ir import Op, TensorType, Value
from mlir_encodings.ir.traits import Forwards, Loop, RunsOnce, Terminator
from mlir_encodings.machine import Machine
from mlir_encodings.machine.control_flow import while_loop
from mlir_encodings.registry import declare, encodes
from mlir_encodings.terms import Term, integer
from mlir_encodings.values import Data, Tensor
from mlir_encodings.values.windows import same_index

declare("tosa.yield", traits={Terminator})


def _truth(m: Machine, values: Sequence[Data]) -> Term:
    if len(values) != 1 or not isinstance(values[0], Tensor):
        raise Malformed("expected one tensor as the condition")
    return m.condition(only_element(m, values[0]))


def _passed(m: Machine, values: Sequence[Data], names: Sequence[Value]) -> list[Data]:
    """The types on the two sides of a region need only be compatible."""

    def fitted(value: Data, name: Value) -> Data:
        type = name.type
        if not (isinstance(value, Tensor) and isinstance(type, TensorType)):
            raise Malformed("expected tensors")
        sizes = zip(type.shape, value.shape, strict=False)
        shape = [size if static is None else integer(static) for static, size in sizes]
        if len(type.shape) != value.rank:
            raise Malformed(f"{name.name} cannot have the type {type}")
        m.require(same_index(shape, value.shape), "the shape {} does not fit {}", value.shape, type)
        return value.with_shape(shape)

    if len(values) != len(names):
        raise Malformed(f"{len(values)} values for {len(names)} names")
    return list(map(fitted, values, names))


def _run(m: Machine, op: Op, region: int, values: Sequence[Data]) -> list[Data]:
    """A region without arguments uses the values around it."""
    block = op.body(region)
    return m.run_block(block, _passed(m, values, block.arguments) if block.arguments else ())


@encodes("tosa.cond_if", traits={RunsOnce, Forwards})
def cond_if(m: Machine, op: Op, condition: Tensor, *inputs: Data) -> list[Data]:
    return m.branch(
        _truth(m, [condition]),
        lambda: _passed(m, _run(m, op, 0, inputs), op.results),
        lambda: _passed(m, _run(m, op, 1, inputs), op.results),
    )


@encodes("tosa.while_loop", traits={Loop})
def while_(m: Machine, op: Op, *carried: Data) -> list[Data]:
    def test(values: Sequence[Data]) -> tuple[Term, Sequence[Data]]:
        return _truth(m, _run(m, op, 0, values)), values

    def body(values: Sequence[Data]) -> Sequence[Data]:
        return _run(m, op, 1, values)

    counted = m.counted_loop(carried, test, body)
    return _passed(
        m, while_loop(m, carried, test, body) if counted is None else counted, op.results
    )
