"""Arithmetic, comparisons, casts and `select`."""

from collections.abc import Sequence
from functools import partial

from mlir_encodings.dialects.arith import comparisons
from mlir_encodings.dialects.arith.fastmath import float_poison, float_result
from mlir_encodings.dialects.llvm.memory.addresses import compared
from mlir_encodings.dialects.llvm.twins import FASTMATH, as_twin, twin, twins
from mlir_encodings.ir import FloatType, Op
from mlir_encodings.ir.traits import Operator, Selects, traits_of
from mlir_encodings.machine import Machine
from mlir_encodings.registry import Encoding, encodes, encodes_elementwise
from mlir_encodings.terms import FALSE, Term, bit_and
from mlir_encodings.values import Data, Scalar, Tensor, choose
from mlir_encodings.values.aggregates import assembled, leaves
from mlir_encodings.values.pointers import Pointer, as_pointer


def _in_arith(**names: str) -> dict[str, str]:
    return {ours.rstrip("_"): f"arith.{theirs}" for ours, theirs in names.items()}


twins(_in_arith(add="addi", sub="subi", mul="muli", shl="shli", trunc="trunci"), "overflowFlags")
twins(_in_arith(sdiv="divsi", udiv="divui", ashr="shrsi", lshr="shrui"), "isExact")
twins(_in_arith(srem="remsi", urem="remui", and_="andi", xor="xori", sext="extsi"))
twins(_in_arith(fadd="addf", fsub="subf", fmul="mulf", fdiv="divf", frem="remf"), *FASTMATH)
twins(_in_arith(fneg="negf"), *FASTMATH)
twins(_in_arith(fpext="extf", fptrunc="truncf", sitofp="sitofp", fptosi="fptosi", fptoui="fptoui"))
twins(_in_arith(fcmp="cmpf"), "predicate", *FASTMATH)


_OF_INTEGERS = Encoding(partial(as_twin, "arith.cmpi"), True, frozenset())


@encodes("llvm.icmp", attributes={"predicate"}, traits=traits_of("arith.cmpi"))
def icmp(m: Machine, op: Op, a: Data, b: Data) -> Sequence[Data]:
    if isinstance(a, Pointer):
        a, b = compared(m, a, as_pointer(b), is_equality=op.attribute("predicate", int) < 2)
    if isinstance(a, Scalar) and isinstance(b, Scalar):
        return m.apply_to_scalars(op, _OF_INTEGERS, (a, b))
    return m.apply_pointwise(op, _OF_INTEGERS, (a, b))


def poisoned_if(condition: Term, value: Scalar) -> Scalar:
    return (
        value if condition is FALSE else Scalar(value.type, value.value, value.poison | condition)
    )


@encodes_elementwise("llvm.or", attributes={"isDisjoint"}, traits={Operator("|")})
def or_(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    [result] = as_twin("arith.ori", m, op, a, b)
    if "isDisjoint" not in op.attributes:
        return result
    reason = "{} and {} have a bit in common: disjoint broken"
    return poisoned_if(
        m.poisons(bit_and(a.signed, b.signed).ne(0), reason, a.signed, b.signed), result
    )


@encodes_elementwise("llvm.zext", "llvm.uitofp", attributes={"nonNeg"})
def from_unsigned(m: Machine, op: Op, a: Scalar) -> Scalar:
    [result] = as_twin("arith.extui" if op.name == "llvm.zext" else "arith.uitofp", m, op, a)
    if "nonNeg" not in op.attributes:
        return result
    return poisoned_if(m.poisons(a.signed < 0, "{} is negative: nneg broken", a.signed), result)


def _select_with_flags(m: Machine, op: Op, condition: Scalar, a: Scalar, b: Scalar) -> Scalar:
    flagged = twin(op, "arith.select")
    picked, other = choose(condition.truth, a, b), choose(condition.truth, b, a)
    is_broken = ~other.poison & float_poison(m, flagged, [Scalar(other.type, other.value)])
    result = poisoned_if(condition.poison, float_result(m, flagged, picked.value, picked))
    m.open_if(is_broken & ~result.poison, "a flag may speak of the operand that is not picked")
    return result


_SELECT_WITH_FLAGS = Encoding(_select_with_flags, True, FASTMATH)


@encodes("llvm.select", attributes=FASTMATH, traits={Selects})
def select(m: Machine, op: Op, condition: Data, a: Data, b: Data) -> Data | Sequence[Data]:
    if (
        op.flags("fastmathFlags")
        and isinstance(a, Tensor)
        and isinstance(a.element_type, FloatType)
    ):
        return m.apply_pointwise(op, _SELECT_WITH_FLAGS, (condition, a, b))
    if op.flags("fastmathFlags") and isinstance(a, Scalar) and isinstance(a.type, FloatType):
        assert isinstance(condition, Scalar) and isinstance(b, Scalar)
        return m.apply_to_scalars(op, _SELECT_WITH_FLAGS, (condition, a, b))
    if isinstance(a, Scalar | Tensor):
        return comparisons.select(m, op, condition, a, b)
    if op.flags("fastmathFlags"):
        raise op.unsupported("of aggregates, with fastmath flags,")
    pairs = zip(leaves(a), leaves(b), strict=True)
    picks = [comparisons.select(m, op, condition, ours, theirs) for ours, theirs in pairs]
    return assembled(op.results[0].type, [x[0] if isinstance(x, Sequence) else x for x in picks])
