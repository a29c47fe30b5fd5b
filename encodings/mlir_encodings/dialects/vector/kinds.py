"""The combining kinds of vector reductions, as scalar ops with their neutral elements."""

from mlir_encodings.dialects.shared.composing import neutral_elements, scalar_op
from mlir_encodings.ir import DialectAttribute, FloatType, Op, ScalarType
from mlir_encodings.machine import Machine
from mlir_encodings.values import Scalar


class Kind:
    def __init__(self, m: Machine, op: Op, type: ScalarType, word: str | None = None) -> None:
        word = word or op.keyword("kind", "add")
        suffix, neutrals = "f" if isinstance(type, FloatType) else "i", neutral_elements(type)
        self.name = word if word in neutrals else word + suffix
        if self.name not in neutrals:
            raise op.invalid(f"cannot combine {type} with the kind '{word}'")
        self.neutral = Scalar.constant(type, neutrals[self.name])
        self._m = m
        has_flags = suffix == "f" and "fastmath" in op.attributes
        self._flags = {"fastmath": op.attributes["fastmath"]} if has_flags else {}

    def allow_fusing(self) -> None:
        if isinstance(self.neutral.type, FloatType):
            self._flags = {"fastmath": DialectAttribute("arith.fastmath", "contract")}

    def __call__(self, accumulator: Scalar, term: Scalar) -> Scalar:
        return scalar_op(self._m, f"arith.{self.name}", accumulator, term, attributes=self._flags)
