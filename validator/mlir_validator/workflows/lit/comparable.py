"""Fitting what tests hold, and what lowerings make of it, to a check of two functions."""

from dataclasses import replace

from mlir_encodings.errors import Unsupported
from mlir_encodings.ir import Block, FunctionType, Op
from mlir_encodings.ir.symbols import definitions, has_body, is_private, members
from mlir_validator.checking.modules.outlines import same_module
from mlir_validator.syntax import Program
from mlir_validator.workflows.lit.skips import Skip, Why

TOP_LEVEL = "<top level>"


def comparable(source: Program, target: Program, only: str | None) -> tuple[Program, Program]:
    """Ops outside any function become the body of one. Raises if there is nothing to compare."""
    if _is_script(source.module):
        source, target = _wrapped(source), _wrapped(target)
    functions = {path: op for path, op in definitions(source.module) if _is_function(op)}
    if not functions:
        for op in source.module.walk():
            if "function_type" in op.attributes and any(op.regions):
                message = f"its functions are '{op.name}', which is not supported"
                raise Unsupported(message, op.location, op.name)
        public = [op for _, op in definitions(source.module) if not is_private(op)]
        if public and only is None and not same_module(source.module, target.module):
            message = "the passes change its symbols, and it has no function to check them by"
            raise Unsupported(message, public[0].location, public[0].name)
        raise Skip(Why.NO_CODE, "it has no function with a body")
    if only is not None and not any(
        only.removeprefix("@") in (path[-1], "::".join(path)) for path in functions
    ):
        raise Skip(Why.NO_CODE, f"it has no function @{only.removeprefix('@')}")
    kept = {path: op for path, op in definitions(target.module) if path in functions}
    if not kept and all(map(is_private, functions.values())):
        raise Skip(Why.NO_CODE, "its functions are private, and the passes removed them")
    if not any(op.name == "func.func" for op in kept.values()):
        names = {path[-1] for path in functions}
        for op in target.module.walk():
            if op.name != "func.func" and op.attributes.get("sym_name") in names:
                message = f"the passes turn its functions into '{op.name}', which is not supported"
                raise Unsupported(message, op.location, op.name)
    return source, target


def _is_function(op: Op) -> bool:
    return op.name == "func.func" and has_body(op)


def _is_loose(op: Op) -> bool:
    return op.name != "builtin.module" and "sym_name" not in op.attributes


def _is_script(module: Op) -> bool:
    """Whether its loose ops can be read as a sequence: a module may also be a graph."""
    loose = [op for op in members(module) if _is_loose(op)]
    undefined = {result for op in loose for result in op.results}
    for op in loose:
        if any(undefined.intersection(inner.operands) for inner in op.walk()):
            return False
        undefined.difference_update(op.results)
    return bool(loose)


def _wrapped(program: Program) -> Program:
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
    return Program(program.text, replace(module, regions=((body,),)))
