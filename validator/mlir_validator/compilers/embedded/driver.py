"""From text to text: read, carry out the schedule, run the passes, print."""

from mlir_validator.compilers.embedded.interpreter import (
    interpret,
    marking_rewrites,
    tiling_rewrites,
)
from mlir_validator.compilers.embedded.passes import passes_named
from mlir_validator.compilers.embedded.printing import printed
from mlir_validator.compilers.embedded.schedule import read_schedule
from mlir_validator.compilers.interface import Transform
from mlir_validator.syntax import Text, parse_xdsl, text_of_xdsl_module
from mlir_validator.syntax.dialects.transform import has_schedule


def transformed(text: Text, transform: Transform, overflow_flags: str) -> str:
    passes = passes_named(transform.arguments, overflow_flags)
    scheduled = transform.schedule or has_schedule(text.content)
    schedule = read_schedule(transform.schedule or text) if scheduled else None
    context, module = parse_xdsl(text)
    if schedule:
        interpret(schedule, module, tiling_rewrites(overflow_flags))
    for each in passes:
        each.apply(context, module)
    return printed(module)


def marked_for_xdsl_opt(text: Text, schedule: Text | None) -> str:
    """The program, with the schedule's tile sizes on the ops that it would tile."""
    _, module = parse_xdsl(text)
    interpret(read_schedule(schedule or text), module, marking_rewrites())
    return text_of_xdsl_module(module).content
