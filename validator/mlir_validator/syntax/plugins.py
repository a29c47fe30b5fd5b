"""Dialects that other packages add through the `mlir_validator.dialects` entry point group.

An entry point is named after the prefix of its ops and refers to a module. Importing that module
registers the encodings. It may also define `XDSL_DIALECTS`, a list of xDSL dialects that read its
custom syntax, and `XDSL_PASSES`, a list of xDSL passes for the embedded compiler.
"""

from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING

from mlir_encodings.errors import InvalidInput

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "mlir_validator.dialects"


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
