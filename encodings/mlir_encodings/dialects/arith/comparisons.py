"""Comparisons and `select`."""

from collections.abc import Callable, Sequence

from mlir_encodings.dialects.arith.fastmath import FASTMATH, float_poison
from mlir_encodings.dialects.arith.integers import reading
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import PassesPoisonSizes, Selects
from mlir_encodings.machine import Machine
from mlir_encodings.registry import Encoding, encodes, encodes_elementwise
from mlir_encodings.terms import FALSE, Term, floats
from mlir_encodings.values import Data, MemRef, Scalar, Tensor, choose
from mlir_encodings.values.pointers import Pointer, as_pointer

INTEGER_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
FLOAT_PREDICATES = (
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
    "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true",
)  # fmt: skip

Relation = Callable[[Term, Term], Term]
_INTEGER_RELATIONS: dict[str, Relation] = {
    "eq": Term.eq,
    "ne": Term.ne,
    "lt": Term.__lt__,
    "le": Term.__le__,
    "gt": Term.__gt__,
    "ge": Term.__ge__,
}
_ORDERED_RELATIONS: dict[str, Relation] = {
    "false": lambda a, b: FALSE,
    "oeq": floats.fequal,
    "ogt": lambda a, b: floats.fless(b, a),
    "oge": lambda a, b: floats.fless(b, a) | floats.fequal(a, b),
    "olt": floats.fless,
    "ole": lambda a, b: floats.fless(a, b) | floats.fequal(a, b),
    "one": lambda a, b: floats.fless(a, b) | floats.fless(b, a),
    "ord": lambda a, b: ~floats.is_nan(a) & ~floats.is_nan(b),
}
_OPPOSITES = {
    "ueq": "one", "ugt": "ole", "uge": "olt", "ult": "oge",
    "ule": "ogt", "une": "oeq", "uno": "ord", "true": "false",
}  # fmt: skip


def _predicate(op: Op, names: Sequence[str]) -> str:
    number = op.attribute("predicate", int)
    if not 0 <= number < len(names):
        raise op.invalid(f"has no predicate {number}")
    return names[number]


def compare_integers(predicate: str, a: Scalar, b: Scalar) -> Scalar:
    signed, relation = not predicate.startswith("u"), _INTEGER_RELATIONS[predicate[-2:]]
    return Scalar.boolean(relation(reading(a, signed), reading(b, signed)), a.poison | b.poison)


@encodes_elementwise("arith.cmpi", attributes={"predicate"})
def cmpi(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    return compare_integers(_predicate(op, INTEGER_PREDICATES), a, b)


@encodes_elementwise("arith.cmpf", attributes={"predicate", *FASTMATH})
def cmpf(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    predicate = _predicate(op, FLOAT_PREDICATES)
    holds = _ORDERED_RELATIONS[_OPPOSITES.get(predicate, predicate)](a.value, b.value)
    return Scalar.boolean(~holds if predicate in _OPPOSITES else holds, float_poison(m, op, (a, b)))


def _with_poison(scalar: Scalar, poison: Term) -> Scalar:
    return scalar if poison is FALSE else Scalar(scalar.type, scalar.value, scalar.poison | poison)


def _select_element(m: Machine, op: Op, condition: Scalar, a: Scalar, b: Scalar) -> Scalar:
    return _with_poison(choose(condition.truth, a, b), condition.poison)


_SELECT_ELEMENT = Encoding(_select_element, True, frozenset())


@encodes("arith.select", traits={Selects, PassesPoisonSizes})
def select(m: Machine, op: Op, condition: Data, a: Data, b: Data) -> Data | Sequence[Data]:
    if not isinstance(condition, Scalar):
        return m.apply_pointwise(op, _SELECT_ELEMENT, (condition, a, b))
    if isinstance(a, Scalar) and isinstance(b, Scalar):
        return m.apply_to_scalars(op, _SELECT_ELEMENT, (condition, a, b))
    # One condition picks a whole value, so the two shapes need not agree.
    if isinstance(a, Tensor) and isinstance(b, Tensor):
        picked, poison = choose(condition.truth, a, b), condition.poison
        result = Tensor(
            picked.shape, a.element_type, lambda at: _with_poison(picked.at(at), poison)
        )
        result.poison = picked.poison | (FALSE if a.shape == b.shape else poison)
        m.has_poison_sizes |= result.poison is not FALSE
        return result
    if isinstance(a, MemRef) and isinstance(b, MemRef):
        return m.memory.poisoned(choose(condition.truth, a, b), condition.poison)
    if isinstance(a, Pointer):
        return choose(
            condition.poison, Pointer.poisoned(), choose(condition.truth, a, as_pointer(b))
        )
    return choose(m.condition(condition, "the choice between two values"), a, b)
