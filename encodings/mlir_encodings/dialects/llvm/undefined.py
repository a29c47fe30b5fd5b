"""`undef` and `freeze`."""

from functools import lru_cache

from mlir_encodings.dialects.llvm.constants import filled
from mlir_encodings.ir import (
    FloatType,
    IntegerType,
    Op,
    PointerType,
    ScalarType,
    Type,
    Value,
    VectorType,
)
from mlir_encodings.ir.traits import Chooses, Converts, Rearranges, Returns, Undefined
from mlir_encodings.ir.uses import users
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import FALSE, boolean, ite
from mlir_encodings.values import Data, Scalar, Tensor, choose
from mlir_encodings.values.aggregates import assembled, built, leaves
from mlir_encodings.values.typing_rules import scalar_type


def any_value(m: Machine, kind: str, type: ScalarType) -> Scalar:
    """One that is not poison."""
    usual, other = Scalar.constant(type, 0), Scalar.constant(type, 1)
    return Scalar(type, m.choices.one_of(kind, usual, (), other).value)


@lru_cache(maxsize=4)
def _freezes(module: Op) -> bool:
    return any(op.name == "llvm.freeze" for op in module.walk())


def _is_only_returned(function: Op, value: Value) -> bool:
    """Whether nothing looks at it, nor at anything that it is put into."""
    pending, seen = [value], {value}
    while pending:
        for user in users(function, part := pending.pop()):
            is_moved = user.has(Rearranges) and part not in user.operands[2:]
            if not (is_moved or user.has(Converts) or user.has(Returns)):
                return False
            pending += set(user.results) - seen
            seen.update(user.results)
    return True


def _is_one_value(m: Machine, op: Op) -> bool:
    """Whether one value can stand for all that the uses of an `undef` see.

    In a source that is one of its choices. In a target it does if the value is only returned: a
    source that never freezes can match it only with an `undef` of its own, which varies as much.
    """
    if m.is_source:
        return True
    is_frozen = _freezes(m.semantics.source_module or m.module)
    return not is_frozen and len(m.calls) == 1 and _is_only_returned(m.calls[0], op.results[0])


@encodes("llvm.mlir.undef", traits={Undefined})
def undef(m: Machine, op: Op) -> Data:
    """Where uses may see different values, a target has to be right even if it is poison."""
    is_one_value = _is_one_value(m, op)

    def element(type: ScalarType) -> Scalar:
        value = any_value(m, "undef", type)
        if is_one_value:
            return value
        varies = m.choose("uses of undef")
        m.doubt_if(varies, "the uses of an undefined value may differ")
        return choose(varies, Scalar.poisoned(type), value)

    def leaf(type: Type) -> Data:
        if isinstance(type, VectorType):
            return m.tabulate(
                m.shape_of(type), scalar_type(type), lambda _: element(scalar_type(type))
            )
        if isinstance(type, PointerType):
            is_alone = m.is_source and type is op.results[0].type
            m.doubt_if(boolean(is_alone), "an undefined pointer may point anywhere")
            return filled(m, type, element)
        if not isinstance(type, ScalarType):
            raise op.unsupported(f"of the type {type}")
        return element(type)

    return built(op.results[0].type, leaf)


def _frozen(m: Machine, op: Op, value: Scalar) -> Scalar:
    if value.poison is FALSE:
        return value
    if not isinstance(value.type, FloatType) and value.type.__class__ is not IntegerType:
        raise op.unsupported(f"of the type {value.type}")
    picked = any_value(m, "freeze", value.type)
    return Scalar(value.type, ite(value.poison, picked.value, value.value))


@encodes("llvm.freeze", traits={Chooses})
def freeze(m: Machine, op: Op, whole: Data) -> Data:
    def leaf(part: Data) -> Data:
        if isinstance(part, Tensor):
            return m.tabulate(part.shape, part.element_type, lambda at: _frozen(m, op, part.at(at)))
        assert isinstance(part, Scalar)
        return _frozen(m, op, part)

    return assembled(op.results[0].type, [leaf(part) for part in leaves(whole)])
