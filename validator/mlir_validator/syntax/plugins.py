"""Dialects that other packages add through the `mlir_validator.dialects` entry point group.

An entry point is named after the prefix of its ops and refers to a module. Importing that module
registers the encodings. It may also define `XDSL_DIALECTS`, a list of xDSL dialects that read its
custom syntax, and `XDSL_PASSES`, a list of xDSL passes for the embedded compiler.
"""

from collections.abc import Set
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING

from mlir_encodings.errors import InvalidInput

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    from xdsl.ir import Dialect

GROUP = "mlir_validator.dialects"
# Naming these spares the usual text a scan of the installed packages.
UPSTREAM = {
    "affine", "arith", "async", "bufferization", "builtin", "cf", "complex", "dlti", "emitc",
    "func", "gpu", "index", "linalg", "llvm", "math", "memref", "ml_program", "pdl", "quant",
    "scf", "shape", "sparse_tensor", "spirv", "tensor", "test", "tosa", "transform", "ub", "vector",
}  # fmt: skip


@cache
def _entry_points() -> dict[str, "EntryPoint"]:
    # Scanning installed packages is slow, so only an unknown dialect pays for it.
    from importlib.metadata import entry_points

    return {entry.name: entry for entry in entry_points(group=GROUP)}


def plugin_names() -> list[str]:
    return sorted(_entry_points())


def load_plugin(dialect: str) -> ModuleType | None:
    """The module that an installed package offers for `dialect`, if there is one."""
    entry = _entry_points().get(dialect)
    if entry is None:
        return None
    try:
        module = entry.load()
    except Exception as error:
        raise InvalidInput(
            f"the plug-in for '{dialect}' ({entry.value}) failed: {error}"
        ) from error
    if not isinstance(module, ModuleType):
        raise InvalidInput(f"the entry point for '{dialect}' ({entry.value}) must name a module")
    return module


def plugin_dialects(prefixes: Set[str]) -> list["Dialect"]:
    """Loads the plug-ins for the dialects that a text names, and gives their xDSL dialects."""
    plugins = map(load_plugin, sorted(prefixes - UPSTREAM))
    offered = [dialect for plugin in plugins for dialect in getattr(plugin, "XDSL_DIALECTS", ())]
    return list({dialect.name: dialect for dialect in offered}.values())
