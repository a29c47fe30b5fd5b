"""Fitting what tests hold, and what lowerings make of it, to a check of two functions."""

from mlir_encodings.errors import Unsupported
from mlir_encodings.ir.symbols import definitions, is_definition, is_private
from mlir_encodings.ir.traits import FunctionLike
from mlir_validator.checking.modules.outlines import same_module
from mlir_validator.syntax import Program
from mlir_validator.workflows.lit.skips import Skip, Why
from mlir_validator.workflows.lit.top_level import is_script, wrapped


def comparable(source: Program, target: Program, only: str | None) -> tuple[Program, Program]:
    """Ops outside any function become the body of one. Raises if there is nothing to compare."""
    if is_script(source.module):
        source, target = wrapped(source), wrapped(target)
    functions = {path: op for path, op in definitions(source.module) if is_definition(op)}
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
    if not any(op.has(FunctionLike) for op in kept.values()):
        names = {path[-1] for path in functions}
        for op in target.module.walk():
            if not op.has(FunctionLike) and op.attributes.get("sym_name") in names:
                message = f"the passes turn its functions into '{op.name}', which is not supported"
                raise Unsupported(message, op.location, op.name)
    return source, target
