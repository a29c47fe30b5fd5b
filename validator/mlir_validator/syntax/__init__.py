"""Turns the user's MLIR into our IR: through an mlir-opt if there is one, else on its own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mlir_validator.syntax.programs import Program, read_program, read_programs
from mlir_validator.syntax.texts import Text, load_text, split_chunks

if TYPE_CHECKING:
    from xdsl.context import Context
    from xdsl.dialects.builtin import ModuleOp

__all__ = [
    "Program", "Text", "load_text", "parse_xdsl", "read_program", "read_programs",
    "split_chunks", "text_of_xdsl_module",
]  # fmt: skip


def parse_xdsl(text: Text) -> tuple[Context, ModuleOp]:
    """The context for xDSL's passes, and `text` in its dialects. Schedules are left out."""
    from mlir_validator.syntax.xdsl_bridge.modules import parse_module

    return parse_module(text)


def text_of_xdsl_module(module: ModuleOp, name: str = "<xdsl>") -> Text:
    from mlir_validator.syntax.xdsl_bridge.printing import print_module

    return Text(name, print_module(module))
