"""How a reduction folds values into its accumulator, and how its partial results are merged."""

import math
import sys
from collections.abc import Callable

from xdsl.dialects import arith
from xdsl.dialects.builtin import AnyFloat, FloatAttr, IndexType, IntegerAttr, IntegerType
from xdsl.dialects.utils import FastMathFlag
from xdsl.ir import Block, BlockArgument, Operation, SSAValue
from xdsl.utils.exceptions import PassFailedException

from mlir_encodings.lazy_dataclasses import dataclass

_INTEGER_NEUTRALS: dict[str, Callable[[int], int]] = {
    "arith.addi": lambda width: 0,
    "arith.subi": lambda width: 0,
    "arith.muli": lambda width: 1,
    "arith.andi": lambda width: -1,
    "arith.ori": lambda width: 0,
    "arith.xori": lambda width: 0,
    "arith.maxsi": lambda width: -(1 << (width - 1)),
    "arith.minsi": lambda width: (1 << (width - 1)) - 1,
    "arith.maxui": lambda width: 0,
    "arith.minui": lambda width: -1,
}
_FLOAT_NEUTRALS = {
    "arith.addf": 0.0,
    "arith.subf": 0.0,
    "arith.mulf": 1.0,
    "arith.maximumf": -math.inf,
    "arith.minimumf": math.inf,
    "arith.maxnumf": math.nan,
    "arith.minnumf": math.nan,
}
_LARGEST_FINITE = {
    "f16": 65504.0,
    "bf16": (2 - 2.0**-7) * 2.0**127,
    "f32": (2 - 2.0**-23) * 2.0**127,
    "f64": sys.float_info.max,
}
# Partials of `acc - x` subtract from zero, so the merge adds them.
_MERGED_BY: dict[str, type[Operation]] = {"arith.subi": arith.AddiOp, "arith.subf": arith.AddfOp}


@dataclass(frozen=True)
class Combiner:
    """The one op of a reduction's body that reads an accumulator and gives its next value."""

    op: Operation

    @staticmethod
    def find(accumulator: BlockArgument, yielded: SSAValue) -> "Combiner":
        uses = list(accumulator.uses)
        if len(uses) != 1:
            raise PassFailedException(f"its accumulator is used {len(uses)} times, not once")
        op = uses[0].operation
        if list(op.results) != [yielded]:
            raise PassFailedException(
                f"it does not yield the result of '{op.name}', which reads its accumulator"
            )
        if not yielded.has_one_use():
            raise PassFailedException("the running value of its accumulator has other uses")
        if op.name not in _INTEGER_NEUTRALS | _FLOAT_NEUTRALS:
            raise PassFailedException(f"'{op.name}' has no neutral element to start partials from")
        if op.name in _MERGED_BY and uses[0].index != 0:
            raise PassFailedException("'x - acc' flips the sign at each step, so order matters")
        if not isinstance(yielded.type, IntegerType | IndexType | AnyFloat):
            raise PassFailedException(f"it accumulates {yielded.type}, not an integer or a float")
        return Combiner(op)

    def neutral(self) -> arith.ConstantOp:
        element = self.op.results[0].type
        if isinstance(element, AnyFloat):
            value = _FLOAT_NEUTRALS[self.op.name]
            if math.isinf(value) and FastMathFlag.NO_INFS in self._fastmath():
                value = math.copysign(_LARGEST_FINITE.get(str(element), math.inf), value)
            return arith.ConstantOp(FloatAttr(value, element))
        assert isinstance(element, IntegerType | IndexType)
        width = element.width.data if isinstance(element, IntegerType) else 64
        return arith.ConstantOp(IntegerAttr(_INTEGER_NEUTRALS[self.op.name](width), element))

    def drop_unjustified_flags(self) -> None:
        """Keep only what still holds once the terms are regrouped and start from the neutral."""
        properties = self.op.properties
        overflow = properties.get("overflowFlags")
        if isinstance(overflow, arith.IntegerOverflowAttr):
            # An unsigned sum only grows, so no part of it wraps unless the whole does.
            honoured = {arith.IntegerOverflowFlag.NUW} if self.op.name == "arith.addi" else set()
            properties["overflowFlags"] = arith.IntegerOverflowAttr(
                [flag for flag in overflow.data if flag in honoured]
            )
        if flags := self._fastmath():
            # A partial may reach an infinity or a NaN that the whole never does, or start as one.
            broken = {FastMathFlag.NO_NANS, FastMathFlag.NO_INFS}
            properties["fastmath"] = arith.FastMathFlagsAttr(list(flags - broken))

    def merge(self, block: Block) -> Operation:
        """The op that folds a partial into the result, on the two arguments of `block`."""
        return _MERGED_BY.get(self.op.name, type(self.op)).create(
            operands=block.args,
            result_types=self.op.result_types,
            properties=dict(self.op.properties),
            attributes=dict(self.op.attributes),
        )

    def _fastmath(self) -> set[FastMathFlag]:
        flags = self.op.properties.get("fastmath")
        return set(flags.data) if isinstance(flags, arith.FastMathFlagsAttr) else set()
