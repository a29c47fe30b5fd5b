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


def normalisers(preferred: Sequence[str] | None = None) -> Iterator[list[str]]:
    """The commands to try, best first. Older ones know ops that newer ones have renamed."""
    seen: set[str] = set()
    if preferred and not os.path.basename(preferred[0]).startswith("xdsl"):
        seen.add(os.path.realpath(shutil.which(preferred[0]) or preferred[0]))
        yield list(preferred)
    for path in _installed():
        if os.path.realpath(path) not in seen:
            seen.add(os.path.realpath(path))
            yield [path]


def _installed() -> Iterator[str]:
    yield from find_mlir_opts()
    beside_python = os.path.dirname(sys.executable)
    if iree := shutil.which("iree-opt") or shutil.which("iree-opt", path=beside_python):
        yield iree
