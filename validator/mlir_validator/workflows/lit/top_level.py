"""Generates a function around the ops that a test writes outside any."""

from dataclasses import replace

from mlir_encodings.ir import Block, FunctionType, Op
from mlir_encodings.ir.symbols import members
from mlir_encodings.ir.traits import Module
from mlir_validator.syntax import Program

TOP_LEVEL = "<top level>"


def _is_loose(op: Op) -> bool:
    return not op.has(Module) and "sym_name" not in op.attributes


def is_script(module: Op) -> bool:
    """Whether its loose ops can be read as a sequence: a module may also be a graph."""
    loose = [op for op in members(module) if _is_loose(op)]
    undefined = {result for op in loose for result in op.results}
    for op in loose:
        if any(undefined.intersection(inner.operands) for inner in op.walk()):
            return False
        undefined.difference_update(op.results)
    return bool(loose)


def wrapped(program: Program) -> Program:
    module, ops = program.module, members(program.module)
    loose = [op for op in ops if _is_loose(op)]
    place = loose[0].location if loose else module.location
    function = Op(
        "func.func",
        attributes={"sym_name": TOP_LEVEL, "function_type": FunctionType((), ())},
        regions=((Block((), [*loose, Op("func.return", location=place)]),),),
        location=place,
    )
    body = Block((), [*(op for op in ops if not _is_loose(op)), function])
    return replace(program, module=replace(module, regions=((body,),)))
