"""Branches, loops, and calls. Collectives and `rng` have no model, and so get stand-ins."""

from collections.abc import Sequence

from mlir_encodings.dialects.func import call
from mlir_encodings.dialects.shared.effects import perform
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Call, Forwards, Loop, Pure, RunsOnce
from mlir_encodings.machine import Machine
from mlir_encodings.machine.control_flow import run_either, while_loop
from mlir_encodings.registry import encodes
from mlir_encodings.terms import Term
from mlir_encodings.values import Data, Scalar, Tensor

encodes(
    "stablehlo.composite",
    attributes={"name", "composite_attributes", "decomposition", "version"},
    traits={Call("decomposition")},
)(call)


@encodes("stablehlo.optimization_barrier", traits={Pure, Forwards})
def optimization_barrier(m: Machine, op: Op, *operands: Data) -> Sequence[Data]:
    return operands


@encodes("stablehlo.if", traits={RunsOnce, Forwards})
def if_(m: Machine, op: Op, condition: Tensor) -> list[Data]:
    return run_either(m, op, m.condition(condition.at(())))


@encodes("stablehlo.case", traits={RunsOnce, Forwards})
def case(m: Machine, op: Op, selector: Tensor) -> list[Data]:
    """An index that is out of range takes the last branch."""
    index = m.index(selector.at(()), "a branch condition")

    def from_branch(at: int) -> list[Data]:
        if at == len(op.regions) - 1:
            return m.run_block(op.body(at))
        return m.branch(index.eq(at), lambda: m.run_block(op.body(at)), lambda: from_branch(at + 1))

    return from_branch(0)


def _as_scalars(values: Sequence[Data]) -> list[Data]:
    """The engines look for a loop's counter among its scalars."""
    return [x.at(()) if isinstance(x, Tensor) and not x.rank else x for x in values]


def _as_tensors(values: Sequence[Data]) -> list[Data]:
    return [Tensor.splat((), x) if isinstance(x, Scalar) else x for x in values]


@encodes("stablehlo.while", traits={Loop})
def while_(m: Machine, op: Op, *operands: Data) -> list[Data]:
    def test(values: Sequence[Data]) -> tuple[Term, Sequence[Data]]:
        [condition] = _as_scalars(m.run_block(op.body(0), _as_tensors(values)))
        return m.condition(condition), values

    def body(values: Sequence[Data]) -> Sequence[Data]:
        return _as_scalars(m.run_block(op.body(1), _as_tensors(values)))

    carried = _as_scalars(operands)
    counted = m.counted_loop(carried, test, body)
    return _as_tensors(while_loop(m, carried, test, body) if counted is None else counted)


@encodes("stablehlo.custom_call", attributes=None)
def custom_call(m: Machine, op: Op, *operands: Tensor) -> Sequence[Data]:
    """JAX's checks of dynamic shapes are assertions. Any other target is outside the program."""
    target = op.attribute("call_target_name", str)
    if target == "shape_assertion":
        m.require(m.condition(operands[0].at(())), "an assertion about shapes fails")
        return ()
    if op.attributes.get("called_computations") or not op.attributes.get("has_side_effect"):
        raise op.unsupported(f"of @{target}")
    config = op.attributes.get("backend_config") or ""
    return perform(
        m, op, f"a custom call of @{target}" + f" with {config!r}" * bool(config), operands
    )
