"""Modules in xDSL's own dialects, for its passes to work on."""

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp

from mlir_encodings.errors import InvalidInput
from mlir_validator.syntax import limits
from mlir_validator.syntax.plugins import plugin_dialects
from mlir_validator.syntax.source import Source
from mlir_validator.syntax.texts import Text
from mlir_validator.syntax.tools import normalisers
from mlir_validator.syntax.xdsl_bridge.forms import ModuleParser
from mlir_validator.syntax.xdsl_bridge.mended import context_with, located_errors
from mlir_validator.system.processes import run_process


def parse_module(text: Text) -> tuple[Context, ModuleOp]:
    source = Source(text)
    try:
        return _parsed(source)
    except InvalidInput as error:
        for tool in normalisers():
            argv = [*tool, "--mlir-print-op-generic", "--allow-unregistered-dialect"]
            generic = run_process(argv, source.without_schedules(), limits.NORMALISER_SECONDS)
            if generic.returncode == 0:
                return _parsed(Source(Text(f"{text.name} (in generic form)", generic.stdout)))
        if "does not have a custom format" not in error.message:
            raise
        problem = "xDSL cannot read this op's custom form: write it in generic form"
        raise InvalidInput(problem, error.location) from None


def _parsed(source: Source) -> tuple[Context, ModuleOp]:
    context = context_with(plugin_dialects(source.prefixes()))
    with located_errors(source.location, lambda: 0):
        parser = ModuleParser(context, source)
    with located_errors(source.location, lambda: parser.pos):
        return context, parser.parse_module()
