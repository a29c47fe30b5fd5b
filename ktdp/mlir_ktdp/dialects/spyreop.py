"""The one op of the spyreop dialect that the lowering needs."""

from xdsl.dialects.builtin import i32
from xdsl.ir import SSAValue
from xdsl.irdl import IRDLOperation, irdl_op_definition, operand_def, result_def, traits_def
from xdsl.traits import Pure


@irdl_op_definition
class IndexToAddressOp(IRDLOperation):
    """`base + stride·index`, wrapping."""

    name = "spyreop.idx32toaddr"

    index = operand_def(i32)
    base = operand_def(i32)
    stride = operand_def(i32)
    result = result_def(i32)

    assembly_format = "$index `base` $base `stride` $stride attr-dict"
    traits = traits_def(Pure())

    def __init__(self, index: SSAValue, base: SSAValue, stride: SSAValue) -> None:
        super().__init__(operands=[index, base, stride], result_types=[i32])
