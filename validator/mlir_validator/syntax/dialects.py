"""Finds the plug-ins whose dialects a text uses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mlir_validator.syntax.plugins import load_plugin
from mlir_validator.syntax.source import Source

if TYPE_CHECKING:
    from xdsl.ir import Dialect

# Naming these spares the usual text a scan of the installed packages.
_UPSTREAM = {
    "affine", "arith", "async", "bufferization", "builtin", "cf", "complex", "dlti", "emitc",
    "func", "gpu", "index", "linalg", "llvm", "math", "memref", "ml_program", "pdl", "quant",
    "scf", "shape", "sparse_tensor", "spirv", "tensor", "test", "tosa", "transform", "ub", "vector",
}  # fmt: skip


def plugin_dialects(source: Source) -> list[Dialect]:
    plugins = map(load_plugin, sorted(source.prefixes() - _UPSTREAM))
    offered = [dialect for plugin in plugins for dialect in getattr(plugin, "XDSL_DIALECTS", ())]
    return list({dialect.name: dialect for dialect in offered}.values())
