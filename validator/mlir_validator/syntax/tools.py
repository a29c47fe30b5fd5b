"""The programs that can print custom syntax in generic form."""

import os
import shutil
import sys
from collections.abc import Iterator, Sequence

from mlir_validator.system.processes import find_mlir_opts

HOW_TO_GET_A_READER = (
    "install an mlir-opt, or the 'iree' extra (pip install 'mlir-validator[iree]'), "
    "or print the file with --mlir-print-op-generic"
)
ONLY_IN_FRONT_ENDS = frozenset({"chlo", "iree_linalg_ext", "stablehlo"})
"""Dialects that no mlir-opt has."""
_FRONT_ENDS = ("iree-opt", "stablehlo-opt")
HOW_TO_GET_A_FRONT_END = (
    "to read StableHLO, install the 'iree' extra (pip install 'mlir-validator[iree]'), "
    "or put iree-opt or stablehlo-opt on PATH, or print the file with --mlir-print-op-generic"
)


def normalisers(
    preferred: Sequence[str] | None = None, needs_front_end: bool = False
) -> Iterator[list[str]]:
    """The commands to try, best first. Older ones know ops that newer ones have renamed."""
    seen: set[str] = set()
    if preferred and not os.path.basename(preferred[0]).startswith("xdsl"):
        seen.add(os.path.realpath(shutil.which(preferred[0]) or preferred[0]))
        yield list(preferred)
    finders = (front_ends, find_mlir_opts) if needs_front_end else (find_mlir_opts, front_ends)
    for path in (path for find in finders for path in find()):
        if os.path.realpath(path) not in seen:
            seen.add(os.path.realpath(path))
            yield [path]


def front_ends() -> Iterator[str]:
    beside_python = os.path.dirname(sys.executable)
    for name in _FRONT_ENDS:
        if path := shutil.which(name) or shutil.which(name, path=beside_python):
            yield path
