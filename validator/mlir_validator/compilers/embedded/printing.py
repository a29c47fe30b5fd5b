"""Printing for people and for MLIR alike: custom form where xDSL's is faithful, else generic."""

from io import StringIO

from xdsl.dialects.builtin import ModuleOp
from xdsl.dialects.linalg.ops import ReduceOp
from xdsl.ir import Operation
from xdsl.irdl import IRDLOperation
from xdsl.printer import Printer

_ARITH = """addf addi andi cmpi constant divf maximumf maxnumf maxsi maxui minimumf minnumf minsi
    minui mulf muli ori subf subi xori"""
_FAITHFUL = {
    *(f"arith.{name}" for name in _ARITH.split()),
    *("affine.apply", "affine.min", "builtin.module", "func.func", "func.return"),
    *("linalg.fill", "linalg.generic", "linalg.index", "linalg.reduce", "linalg.yield"),
    *("memref.dim", "memref.subview", "scf.for", "scf.yield"),
    *("tensor.dim", "tensor.empty", "tensor.extract_slice", "tensor.insert_slice"),
}


class _Printer(Printer):
    def print_op(self, op: Operation) -> None:
        outer, self.print_generic_format = self.print_generic_format, not _is_faithful(op)
        super().print_op(op)
        self.print_generic_format = outer


def printed(module: ModuleOp) -> str:
    stream = StringIO()
    _Printer(stream).print_op(module)
    return stream.getvalue()


def _is_faithful(op: Operation) -> bool:
    if op.name not in _FAITHFUL or op.attributes or not isinstance(op, IRDLOperation):
        return False
    known = {"operandSegmentSizes", *op.get_irdl_definition().properties}
    return op.properties.keys() <= known and (op.name != ReduceOp.name or len(op.operands) == 2)
