"""`construct_memory_view`, which ktdp and ktdp_lowering both have."""

from collections.abc import Sequence
from typing import Self

from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    AffineSetAttr,
    DenseArrayBase,
    IndexType,
    MemRefType,
    StridedLayoutAttr,
    i64,
)
from xdsl.dialects.utils import print_dynamic_index_list, split_dynamic_index_list
from xdsl.ir import Attribute, SSAValue
from xdsl.ir.affine import AffineSet
from xdsl.irdl import (
    AttrSizedOperandSegments,
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.parser import Parser
from xdsl.printer import Printer
from xdsl.traits import Pure

from mlir_ktdp.dialects.attributes import MemorySpace, require
from mlir_ktdp.dialects.syntax import Dictionary, print_dictionary

Size = int | SSAValue


def row_major_strides(shape: Sequence[int]) -> list[int]:
    """A stride outside a dynamic extent is dynamic."""
    strides, stride = [], 1
    for extent in reversed(shape):
        strides.append(stride)
        stride = DYNAMIC_INDEX if DYNAMIC_INDEX in (extent, stride) else extent * stride
    return strides[::-1]


class ViewOp(IRDLOperation):
    """Coordinate `c` lives at `offset + Σ c[d]·strides[d]`, counted in elements."""

    offset = operand_def(IndexType)
    dynamic_sizes = var_operand_def(IndexType)
    dynamic_strides = var_operand_def(IndexType)
    static_sizes = prop_def(DenseArrayBase.constr(i64))
    static_strides = prop_def(DenseArrayBase.constr(i64))
    coordinate_set = prop_def(AffineSetAttr)
    memory_space = prop_def()
    result = result_def(MemRefType[Attribute])

    irdl_options = (AttrSizedOperandSegments(as_property=True),)
    traits = traits_def(Pure())

    def __init__(
        self,
        offset: SSAValue,
        sizes: Sequence[Size],
        strides: Sequence[Size],
        coordinate_set: AffineSet,
        memory_space: Attribute,
        result_type: Attribute,
    ) -> None:
        static_sizes, dynamic_sizes = split_dynamic_index_list(sizes, DYNAMIC_INDEX)
        static_strides, dynamic_strides = split_dynamic_index_list(strides, DYNAMIC_INDEX)
        super().__init__(
            operands=[offset, dynamic_sizes, dynamic_strides],
            properties={
                "static_sizes": DenseArrayBase.from_list(i64, static_sizes),
                "static_strides": DenseArrayBase.from_list(i64, static_strides),
                "coordinate_set": AffineSetAttr(coordinate_set),
                "memory_space": memory_space,
            },
            result_types=[result_type],
        )

    @property
    def sizes(self) -> list[Size]:
        return _merge(self.static_sizes.get_values(), self.dynamic_sizes)

    @property
    def strides(self) -> list[Size]:
        return _merge(self.static_strides.get_values(), self.dynamic_strides)

    def _verify_lists(self) -> None:
        for what, static, dynamic in (
            ("size", self.static_sizes.get_values(), self.dynamic_sizes),
            ("stride", self.static_strides.get_values(), self.dynamic_strides),
        ):
            require(
                len(static) == self.result.type.get_num_dims(),
                "result memref rank does not match sizes/strides length",
            )
            require(
                static.count(DYNAMIC_INDEX) == len(dynamic),
                f"expected one operand per dynamic {what}",
            )

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        offset = parser.parse_operand(IndexType())
        sizes, strides = _parse_list(parser, "sizes"), _parse_list(parser, "strides")
        dictionary = Dictionary(parser)
        coordinates = dictionary.take_a(AffineSetAttr, "coordinate_set").data
        space = dictionary.take("memory_space")
        parser.parse_punctuation(":")
        op = cls(offset, sizes, strides, coordinates, space, parser.parse_type())
        op.attributes |= dictionary.rest
        return op

    def print(self, printer: Printer) -> None:
        printer.print_string(" ")
        printer.print_operand(self.offset)
        for keyword, static, dynamic in (
            ("sizes", self.static_sizes, self.dynamic_sizes),
            ("strides", self.static_strides, self.dynamic_strides),
        ):
            printer.print_string(f", {keyword}: ")
            print_dynamic_index_list(printer, DYNAMIC_INDEX, dynamic, static.get_values())
        print_dictionary(printer, self, ("coordinate_set", "memory_space"))
        printer.print_string(" : ")
        printer.print_attribute(self.result.type)


@irdl_op_definition
class MemoryViewOp(ViewOp):
    name = "ktdp.construct_memory_view"

    def verify_(self) -> None:
        self._verify_lists()
        require(
            isinstance(self.memory_space, MemorySpace), "memory_space must be a ktdp memory space"
        )


@irdl_op_definition
class LoweredViewOp(ViewOp):
    """A view of any space, such as the IAB. Its type repeats the space and the strides."""

    name = "ktdp_lowering.construct_memory_view"

    def verify_(self) -> None:
        self._verify_lists()
        type = self.result.type
        require(
            type.memory_space == self.memory_space,
            "the result type must carry the op's memory_space",
        )
        expected: Sequence[int | None] = row_major_strides(type.get_shape())
        if isinstance(type.layout, StridedLayoutAttr):
            expected = type.layout.get_strides()
        require(
            len(expected) == len(self.strides)
            and all(
                not isinstance(stride, int) or wanted in (stride, None, DYNAMIC_INDEX)
                for stride, wanted in zip(self.strides, expected, strict=True)
            ),
            "static strides must match the result's strided layout, or else be row-major",
        )


def _merge(static: Sequence[int], dynamic: Sequence[SSAValue]) -> list[Size]:
    operands = iter(dynamic)
    return [next(operands) if entry == DYNAMIC_INDEX else entry for entry in static]


def _parse_list(parser: Parser, keyword: str) -> list[Size]:
    def entry() -> Size:
        if operand := parser.parse_optional_unresolved_operand():
            return parser.resolve_operand(operand, IndexType())
        start = parser.pos
        number = parser.parse_integer(allow_boolean=False)
        if abs(number) >= 2**63:
            parser.raise_error("the constant is too large for an index", start)
        return number

    parser.parse_punctuation(",")
    parser.parse_keyword(keyword)
    parser.parse_punctuation(":")
    return parser.parse_comma_separated_list(Parser.Delimiter.SQUARE, entry)
