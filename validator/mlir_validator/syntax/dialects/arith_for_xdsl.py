"""xDSL's arith dialect, with the op that it lacks."""

from xdsl.dialects.arith import Arith, ArithConstantMaterializationInterface
from xdsl.ir import Dialect
from xdsl.irdl import IRDLOperation, irdl_op_definition, operand_def, result_def, traits_def
from xdsl.traits import Pure


@irdl_op_definition
class IndexCastUIOp(IRDLOperation):
    name = "arith.index_castui"

    input = operand_def()
    result = result_def()

    traits = traits_def(Pure())
    assembly_format = "$input attr-dict `:` type($input) `to` type($result)"


ARITH = Dialect(
    Arith.name,
    [*Arith.operations, IndexCastUIOp],
    [*Arith.attributes],
    [ArithConstantMaterializationInterface()],
)
